"""What is computed once for an image, however many methods, splits and folds use it."""

import random
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.exceptions import NotFittedError

from euler_bench.experiments.methods.watching import watcher
from euler_bench.features.resize import downsampled_shape, resize
from euler_bench.numerics.stopwatch import timed

KEPT_BYTES = 1_000_000_000
_BATCH = 64  # images that go to a user's features at once
_ROUNDING = 0.01  # of a row's length, which allows for a network in half precision


@dataclass(frozen=True)
class Stage:
    """A step that is made only when it is needed. Equal keys mean equal results."""

    key: str
    make: Callable[[], Any] = field(compare=False)


class Recent:
    """Keeps the results that were used last, up to KEPT_BYTES. Each is a tuple that holds arrays."""

    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[Any, dict[str, str], int]] = {}

    def get(self, key: Hashable, compute: Callable[[], Any], *, is_users: bool) -> Any:
        """`is_users` says that a user's code went into it. Then so did the files that the code has used."""
        if key in self._results:
            result, files, size = self._results.pop(key)
            watcher.add(files)
        else:
            result = compute()
            files = watcher.files() if is_users else {}
            size = sum(getattr(part, "nbytes", 0) for part in result)
        while self._results and size + sum(each[2] for each in self._results.values()) > KEPT_BYTES:
            del self._results[next(iter(self._results))]
        self._results[key] = result, files, size
        return result


class Values(NamedTuple):
    array: np.ndarray  # with an entry for each image
    seconds_each: float


@dataclass(frozen=True)
class ImageSet:
    """Samples, which are downsampled to about `pixels` if that is given."""

    samples: np.ndarray
    pixels: int | None
    name: str = ""  # which tells it from the other sets in `kept`
    kept: Recent = field(default_factory=Recent)

    def others(self, samples: np.ndarray) -> Self:
        """Return a set of other samples, to be treated in the same way."""
        return replace(self, samples=samples, kept=Recent())

    @property
    def pixels_left(self) -> int | None:
        return self._downsampled().array[0].size if self.pixels else None

    def values(self, features: Stage | None) -> Values:
        """Return the images after any downsampling, or their features."""
        if features is None:
            return self._downsampled()
        return self.kept.get(
            (self.name, self.pixels, features.key), lambda: self._features(features), is_users=True
        )

    def _downsampled(self) -> Values:
        def shrink() -> Values:
            assert self.pixels
            _, height, width = self.samples.shape
            images, seconds = timed(resize, self.samples, downsampled_shape((height, width), self.pixels))
            return Values(images, seconds / len(images))

        return (
            self.kept.get((self.name, self.pixels), shrink, is_users=False)
            if self.pixels
            else Values(self.samples, 0)
        )

    def _features(self, features: Stage) -> Values:
        """Every worker makes the same batches, since a network's rounding depends on them."""
        images, shrinking = self._downsampled()
        with seeded(0):
            transform = features.make()
            alone = _rows(transform, images[:1])  # first, so that loading a network is not timed
            batches = (images[start : start + _BATCH] for start in range(0, len(images), _BATCH))
            rows, seconds = timed(lambda: np.concatenate([_rows(transform, batch) for batch in batches]))
        if alone[0].shape != rows[0].shape or _differ(alone[0], rows[0]):
            raise ValueError(
                "features gave an image another row alone than in a batch, so test images could shape the "
                "training rows. Put a network in eval mode, and move whatever learns from data to `before`"
            )
        return Values(rows, shrinking + seconds / len(images))


def _rows(transform: Callable[[np.ndarray], Any], images: np.ndarray) -> np.ndarray:
    try:
        given = transform(np.array(images, float))
    except NotFittedError:
        raise ValueError("features are never fitted. Move what needs fitting to `before`") from None
    rows = np.array(given.toarray() if hasattr(given, "toarray") else given)
    if len(images) == 1 and rows.ndim == 1:  # as `squeeze` leaves one row
        rows = rows[None]
    if rows.ndim < 2 or len(rows) != len(images) or not rows.size or rows.dtype.kind not in "buifc":
        raise ValueError(
            f"features must give a row of numbers for each image, but gave {type(given).__name__} of shape "
            f"{rows.shape} for images of shape {images.shape}"
        )
    if not np.isfinite(rows).all():
        raise ValueError("features gave NaN or infinity")
    return rows.reshape(len(rows), -1)


def _differ(one: np.ndarray, other: np.ndarray) -> bool:
    one, other = as_floats(one), as_floats(other)
    return bool(np.linalg.norm(one - other) > _ROUNDING * np.linalg.norm(other))


def as_floats(values: np.ndarray) -> np.ndarray:
    """Return them in double precision, real or complex."""
    return np.asarray(values, complex if np.iscomplexobj(values) else float)


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """A stage draws from generators of its own, so that sharing it changes no estimator's draws."""
    pythons, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002
    seed_generators(seed)
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002

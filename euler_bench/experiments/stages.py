"""The one pipeline from a split's images to an estimator's input. Only training samples are fitted on.

    images → corruption → downsample → features → pca or random → before → estimator

Methods and candidates that agree up to a stage share that stage.
"""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.classifiers.declarations import Takes
from euler_bench.data.dataset import Dataset
from euler_bench.experiments.image_sets import ImageSet, Recent, Stage, as_floats, seeded
from euler_bench.features.corruption import corrupt
from euler_bench.features.pca import Projector
from euler_bench.numerics.stopwatch import timed
from euler_bench.numerics.threads import map_blocks
from euler_bench.protocols.cell import Corruption


class Front(NamedTuple):
    """What a method asks of the stages before its estimator."""

    features: Stage | None = None  # a user's, which are kept for each image
    maps: tuple[Stage, ...] = ()  # Euler maps, which are as quick to compute as to keep
    is_reduced: bool = True  # whether it takes the protocol's PCA or random projection
    takes: Takes = "features"
    before: Stage | None = None


class Prepared(NamedTuple):
    samples: np.ndarray
    seconds: float  # of every stage, shared or not
    dimensions: int | None  # the axes or the pixels that the protocol leaves
    fitted: Any = None  # the last stage, as it was fitted on them


class Selection(NamedTuple):
    images: ImageSet
    indices: np.ndarray


def tested_samples(
    dataset: Dataset, test: np.ndarray, corruption: Corruption | None, seed: int
) -> np.ndarray:
    if corruption is None:
        return dataset.samples[test]
    kind, level, occluder = corruption
    return corrupt(dataset.samples[test], kind, level, seed, occluder.pixels if occluder else None)


@dataclass(frozen=True)
class Inputs:
    """One split under one preprocessing. Each method gets a copy, so that none can spoil the next one's."""

    train: Selection
    test: Selection
    preprocess: str
    parameters: Mapping[str, Any]  # of the preprocessing
    seed: int
    _fitted: Recent = field(default_factory=Recent)
    _tested: Recent = field(default_factory=Recent)

    @classmethod
    def of(
        cls,
        train: np.ndarray,
        test: np.ndarray,
        preprocess: str,
        parameters: Mapping[str, Any],
        seed: int = 0,
    ) -> Self:
        """From the training and test samples themselves."""
        sets = (ImageSet(samples, parameters.get("pixels")) for samples in (train, test))
        first, second = (Selection(each, np.arange(len(each.samples))) for each in sets)
        return cls(first, second, preprocess, parameters, seed)

    def take(self, takes: Takes = "features") -> tuple[np.ndarray, np.ndarray]:
        """Return the training and test samples of a method that has no stage of its own."""
        front = Front(takes=takes, is_reduced=takes != "images")
        return self.training(front, None).samples, self.tested(front, None).samples

    def testing(self, samples: np.ndarray) -> Self:
        """Return the inputs with other test samples, and all that has been fitted."""
        images = self.train.images.others(samples)
        return replace(self, test=Selection(images, np.arange(len(samples))), _tested=Recent())

    def holding_out(self, held: np.ndarray) -> Self:
        """Return the training samples alone, with those that the mask picks in the place of test samples."""
        train, test = (self.train._replace(indices=self.train.indices[mask]) for mask in (~held, held))
        return replace(self, train=train, test=test, _fitted=Recent(), _tested=Recent())

    def training(self, front: Front, labels: np.ndarray | None) -> Prepared:
        if front.before:
            return _copied(self._fit_before(front, labels))
        return _copied(self._fit_reduction(front)) if self._reduces(front) else self._whole(self.train, front)

    def tested(self, front: Front, labels: np.ndarray | None) -> Prepared:
        """`labels` are the training samples'."""
        if front.before:
            return _copied(_shared(self._tested, front, lambda: self._test_before(front, labels)))
        if self._reduces(front):
            return _copied(_shared(self._tested, front, lambda: self._test_reduction(front)))
        return self._whole(self.test, front)

    def _reduces(self, front: Front) -> bool:
        return front.is_reduced and "dimensions" in self.parameters

    def _whole(
        self,
        selection: Selection,
        front: Front,
        reduce: Callable[[np.ndarray], np.ndarray] = lambda rows: rows,
    ) -> Prepared:
        """Return the samples after the features and `reduce`, which sees a block of them at a time."""
        images, indices = selection
        values, seconds_each = images.values(front.features)
        maps = [stage.make() for stage in front.maps]

        def work(block: slice) -> tuple[np.ndarray]:
            samples = as_floats(values[indices[block]])
            for transform in maps:
                samples = transform(samples)
            return (reduce(samples.reshape(len(samples), -1) if front.takes == "features" else samples),)

        (samples,), seconds = timed(map_blocks, work, len(indices))
        return Prepared(samples, seconds + seconds_each * len(indices), images.pixels_left)

    def _fit_reduction(self, front: Front) -> Prepared:
        def fit(samples: np.ndarray) -> tuple[Projector, np.ndarray]:
            rows, count = samples.reshape(len(samples), -1), self.parameters["dimensions"]
            is_pca = self.preprocess == "pca"
            projector = Projector.fit(rows, count) if is_pca else Projector.random(rows, count, self.seed)
            return projector, self._reduce(samples, projector, front.takes)

        def prepare() -> Prepared:
            whole = self._whole(self.train, front)
            (projector, samples), seconds = timed(fit, whole.samples)
            return Prepared(samples, whole.seconds + seconds, len(projector.axes), projector)

        return _shared(self._fitted, front, prepare)

    def _test_reduction(self, front: Front) -> Prepared:
        trained = self._fit_reduction(front)
        tested = self._whole(self.test, front, lambda block: self._reduce(block, trained.fitted, front.takes))
        return tested._replace(dimensions=trained.dimensions)

    def _reduce(self, samples: np.ndarray, projector: Projector, takes: Takes) -> np.ndarray:
        if takes == "features":
            return projector.project(samples, centre=self.parameters.get("centre", False))
        if self.preprocess != "pca":
            raise ValueError("images can be rebuilt from principal axes, but not from a random projection")
        return projector.rebuild(samples.reshape(len(samples), -1)).reshape(samples.shape)

    def _fit_before(self, front: Front, labels: np.ndarray | None) -> Prepared:
        def prepare() -> Prepared:
            assert front.before and labels is not None
            given = self.training(front._replace(before=None), labels)
            with seeded(self.seed):
                steps = front.before.make()
                samples, seconds = timed(_fit_steps, steps, given.samples, labels)
            return Prepared(samples, given.seconds + seconds, given.dimensions, steps)

        return _shared(self._fitted, front, prepare)

    def _test_before(self, front: Front, labels: np.ndarray | None) -> Prepared:
        steps, given = (
            self._fit_before(front, labels).fitted,
            self.tested(front._replace(before=None), labels),
        )
        with seeded(self.seed):
            samples, seconds = timed(transformed, steps, given.samples)
        return given._replace(samples=samples, seconds=given.seconds + seconds)


def transformed(steps: list[Any], samples: Any) -> Any:
    for step in steps:
        samples = step.transform(samples)
    return samples


def _fit_steps(steps: list[Any], samples: Any, labels: np.ndarray) -> Any:
    for step in steps:
        if hasattr(step, "fit_transform"):
            samples = step.fit_transform(samples, labels.copy())
            continue
        if hasattr(step, "fit"):
            step.fit(samples, labels.copy())
        samples = step.transform(samples)
    return samples


def _shared(recent: Recent, front: Front, prepare: Callable[[], Prepared]) -> Prepared:
    return recent.get(front, prepare, is_users=bool(front.features or front.before))


def _copied(prepared: Prepared) -> Prepared:
    return prepared._replace(samples=copy.deepcopy(prepared.samples))

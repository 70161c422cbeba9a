"""Checking what the estimators are given."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from euler_bench.features.scaling import PixelScale
from euler_bench.numerics.threads import Arrays, BlockSizes, map_blocks


class ImageClassifier(ClassifierMixin, BaseEstimator, ABC):
    """Takes (n, height, width) images or (n, d) rows. They keep their type until a block is needed.

    A subclass with a `name` is one of the command's methods. `declarations.py` lists what else it may say.
    """

    _takes_complex = False
    _needs_many_dimensions = False  # and so scores poorly on the two features of scikit-learn's checks

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.classifier_tags.poor_score = self._needs_many_dimensions
        return tags

    def predict(self, X: Any) -> np.ndarray:
        costs = self._class_costs(X)
        return self.classes_[costs.argmin(axis=1)]

    def decision_function(self, X: Any) -> np.ndarray:
        """Each class's score: minus its cost. For two classes, the second's minus the first's."""
        scores = -self._class_costs(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    @abstractmethod
    def _class_costs(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`. The least wins."""

    def _check_training_set(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """The rows, and each one's index into `classes_`."""
        X, shape = flatten(X)
        self.is_complex_ = self._takes_complex and _is_complex(X)
        rows, y = validate_data(self, _checkable(X) if self.is_complex_ else X, y)
        rows = X if self.is_complex_ else rows
        with warnings.catch_warnings():
            allow_one_sample_a_class()
            check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        self.sample_shape_ = shape or rows.shape[1:]
        guessed = self._needs_pixel_scale and not PixelScale.of_type(rows)
        self.pixel_scale_ = PixelScale.of_values(rows) if guessed else None
        return rows, indices

    def _check_test_set(self, X: Any) -> np.ndarray:
        if self._is_plain_sample(X):
            return X.reshape(1, -1)
        check_is_fitted(self)
        X, shape = flatten(X)
        if shape and len(self.sample_shape_) > 1 and shape != self.sample_shape_:
            raise ValueError(
                f"X holds images of shape {shape}, but those in training were {self.sample_shape_}"
            )
        if not shape and getattr(X, "shape", None) == self.sample_shape_ and len(self.sample_shape_) > 1:
            raise ValueError(
                f"X has the shape of one image, {self.sample_shape_}; pass a batch of one, as X[None]"
            )
        if not self.is_complex_:
            return validate_data(self, X, reset=False)
        if not _is_complex(X):
            raise ValueError("X is real, but the training samples were complex. Map both alike.")
        validate_data(self, _checkable(X), reset=False)
        return X

    @property
    def _needs_pixel_scale(self) -> bool:
        """Whether the result depends on where black and white are."""
        return False

    def _scale_of(self, rows: np.ndarray) -> PixelScale:
        """One for all of the rows: that of their type, or else the training set's."""
        if scale := PixelScale.of_type(rows):
            return scale
        if not self._needs_pixel_scale:
            return PixelScale()
        if self.pixel_scale_ is None:  # integers in training say nothing of floats
            return PixelScale.of_values(rows)
        self.pixel_scale_.check(rows)
        return self.pixel_scale_

    def _as_floats(self, rows: np.ndarray) -> np.ndarray:
        return self._scale_of(rows).apply(rows)

    def _blocks(self) -> BlockSizes:
        return BlockSizes()

    def _map_test_set(self, X: Any, work: Callable[[np.ndarray], Arrays]) -> list[np.ndarray]:
        """Floats exist for one block at a time, so working memory does not grow with X."""
        rows = self._check_test_set(X)
        scale = self._scale_of(rows)
        return map_blocks(lambda block: work(scale.apply(rows[block])), len(rows), self._blocks())

    def _is_plain_sample(self, X: Any) -> bool:
        """One faultless sample, which scikit-learn's checks would take longer to pass than we to classify."""
        return (
            type(X) is np.ndarray
            and X.shape == (1, *getattr(self, "sample_shape_", (-1,)))
            and X.dtype.kind in ("c" if self.is_complex_ else "fiu")
            and not hasattr(self, "feature_names_in_")
            and bool(np.isfinite(X).all())
        )

    def _find_image_shape(self, stated: tuple[int, int] | None) -> tuple[int, ...]:
        """The training images' (height, width). Flat rows have the `stated` one, or else are square."""
        name, pixels = type(self).__name__, math.prod(self.sample_shape_)
        if len(self.sample_shape_) > 2:
            raise ValueError(f"{name} takes grey images, not samples of shape {self.sample_shape_}")
        if len(self.sample_shape_) == 2:
            return self.sample_shape_
        height, width = stated or (math.isqrt(pixels),) * 2
        height, width = (
            (pixels // width if height == -1 else height),
            (pixels // height if width == -1 else width),
        )
        if height * width != pixels or height < 1:
            wanted = f"images of shape {stated}" if stated else "square images"
            raise ValueError(
                f"rows of {pixels} values are not {wanted}: "
                f"pass {name} an (n, height, width) array, or give their true image_shape"
            )
        return height, width


def allow_one_sample_a_class() -> None:
    """That is usual for faces, but scikit-learn warns that it looks like regression."""
    warnings.filterwarnings("ignore", "The number of unique classes is greater than")


def check_flags(**settings: Any) -> None:
    """Any word would count as true, "no" and "off" included."""
    for name, value in settings.items():
        if not isinstance(value, bool | np.bool_):
            raise ValueError(f"{name} must be true or false, not {value!r}")


def check_count(**settings: Any) -> None:
    for name, value in settings.items():
        if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
            raise ValueError(f"{name} must be a whole number from 1 up, not {value!r}")


def _is_complex(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.dtype.kind == "c"


def _checkable(X: np.ndarray) -> np.ndarray:
    """Return real numbers with the same shape and faults, since scikit-learn's checks refuse complex ones."""
    return X.real + X.imag


def flatten(X: Any) -> tuple[Any, tuple[int, ...]]:
    """One row a sample, and the samples' shape if they were not rows already."""
    if isinstance(X, list | tuple):
        X = np.asarray(X)
    if len(getattr(X, "shape", ())) <= 2:
        return X, ()
    X = np.asarray(X)
    return X.reshape(len(X), np.prod(X.shape[1:])), X.shape[1:]

"""The Euler map as a transformer, and what the classifiers that begin with it share."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np

from euler_bench.classifiers.inputs import ImageClassifier, check_flags
from euler_bench.classifiers.projecting import ProjectingClassifier
from euler_bench.classifiers.steps import ImageTransformer
from euler_bench.features.euler import euler_map, stretch
from euler_bench.numerics.threads import map_blocks
from euler_bench.solvers.coder import check_positive

GAMMAS = [1.9, 1.3, 0.7, 0.3, 0.1]  # to tune among


class EulerMap(ImageTransformer):
    """Turn (n, height, width) images or (n, d) rows into complex rows, by e^{iγπx}/√2 for each pixel x.

    It treats each image alone, and needs no fitting.

    Parameters
    ----------
    gamma : the map's frequency. At 2, black and white would meet.
    stretch : whether to first stretch each image to [0, 1] by its own minimum and maximum. Without that,
        floats are mapped as they are, and uint8 and uint16 are scaled to [0, 1].
    """

    def __init__(self, gamma: float = 1.9, *, stretch: bool = True) -> None:
        self.gamma = gamma
        self.stretch = stretch

    def transform(self, X: Any) -> np.ndarray:
        return self.map_rows(self._rows(X))

    def map_rows(self, rows: np.ndarray) -> np.ndarray:
        """Map rows of floats that have been checked already."""
        check_positive(gamma=self.gamma)
        check_flags(stretch=self.stretch)
        return euler_map(stretch(rows) if self.stretch else rows, self.gamma)


class EulerClassifier(ProjectingClassifier):
    """The Euler map, then a complex PCA, then a classifier."""

    takes, vectors = "images", True

    gamma: float
    stretch: bool

    _needs_many_dimensions = True

    def around_pca(self) -> tuple[Any, Any] | None:
        # Without the stretch, the pixels' scale is learnt in `fit`, so the map cannot stand alone.
        return (EulerMap(self.gamma), self._after_pca()) if self.stretch is True else None

    @abstractmethod
    def _after_pca(self) -> ImageClassifier:
        """Return the classifier of the mapped and projected samples."""

    @property
    def _needs_pixel_scale(self) -> bool:
        return not self.stretch

    def _map(self, rows: np.ndarray) -> np.ndarray:
        return EulerMap(self.gamma, stretch=self.stretch).map_rows(rows)

    def _fit_features(self, rows: np.ndarray) -> np.ndarray:
        """Fit the PCA, and return the training rows after the map and the PCA."""
        (mapped,) = map_blocks(lambda block: (self._map(rows[block]),), len(rows))
        self._fit_projector(mapped)
        return self._project(mapped)


class EulerBaseline(EulerClassifier):
    """Euler SRC with another classifier in the place of the sparse code."""

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._check_training_set(X, y)
        self.classifier_ = self._after_pca().fit(self._fit_features(self._as_floats(rows)), classes)
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        (features,) = self._map_test_set(X, lambda rows: (self._project(self._map(rows)),))
        return self.classifier_._class_costs(features)

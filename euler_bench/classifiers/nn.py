"""The nearest-neighbour baseline."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from euler_bench.classifiers.inputs import ImageClassifier, allow_one_sample_a_class
from euler_bench.features.scaling import unit_length


class NN(ImageClassifier):
    """The nearest neighbours among unit-length samples, real or complex.

    Parameters
    ----------
    n_neighbors, weights, metric, p : as in scikit-learn's `KNeighborsClassifier`, to which a complex number
        is its real and imaginary parts.
    """

    name = "nn"
    label = "NN"
    description = "Nearest neighbour among unit-length samples"
    candidates = {"n_neighbors": [1, 2, 3, 5, 9], "weights": ["distance"]}

    _takes_complex = True

    def __init__(
        self, n_neighbors: int = 1, *, weights: str = "uniform", metric: str = "minkowski", p: float = 2
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.p = p

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._check_training_set(X, y)
        search = KNeighborsClassifier(self.n_neighbors, weights=self.weights, metric=self.metric, p=self.p)
        with warnings.catch_warnings():
            allow_one_sample_a_class()
            self.search_ = search.fit(self._points(rows), classes)
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        points = self._points(self._check_test_set(X))
        return -self.search_.predict_proba(points)

    def _points(self, rows: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(unit_length(self._as_floats(rows))).view(float)

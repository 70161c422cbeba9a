"""The linear SVM baseline."""

from typing import Any, Self

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from euler_bench.classifiers.inputs import ImageClassifier, check_flags
from euler_bench.features.scaling import unit_length


class LinearSVM(ImageClassifier):
    """One against the rest, on unit-length samples.

    Parameters
    ----------
    C : above scikit-learn's 1, since unit-length samples lie close together.
    standardise : first give each feature mean 0 and deviation 1. Otherwise the first few principal axes,
        which on faces hold mostly the lighting, swamp the rest. Coding methods do not need this.
    """

    name = "linear-svm"
    label = "Linear SVM"
    description = "One-against-the-rest linear SVM on unit-length samples"
    candidates = {"C": [100, 10, 1000, 1, 10000, 0.1, 0.01, 0.001], "standardise": [False, True]}

    _needs_many_dimensions = True

    def __init__(self, C: float = 100, *, standardise: bool = False) -> None:
        self.C = C
        self.standardise = standardise

    def fit(self, X: Any, y: Any) -> Self:
        check_flags(standardise=self.standardise)
        rows, classes = self._check_training_set(X, y)
        rows = self._as_floats(rows)
        self.scaler_ = StandardScaler(with_mean=self.standardise, with_std=self.standardise).fit(rows)
        self.svm_ = LinearSVC(C=self.C, dual=False).fit(unit_length(self.scaler_.transform(rows)), classes)
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        rows = self._as_floats(self._check_test_set(X))
        margins = self.svm_.decision_function(unit_length(self.scaler_.transform(rows)))
        return -margins if margins.ndim == 2 else np.column_stack([margins, -margins]) / 2

"""A method of your own is any scikit-learn classifier. From the project's root:

euler-bench run digits --add-method examples/nearest_subspace.py:NearestSubspace
"""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin


class NearestSubspace(ClassifierMixin, BaseEstimator):
    """Each class is the span of its `rank` strongest axes. A sample goes to the nearest span."""

    def __init__(self, rank: int = 5) -> None:
        self.rank = rank

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        self.axes_ = [np.linalg.svd(X[y == c], full_matrices=False).Vh[: self.rank] for c in self.classes_]
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        # The nearest span is the one that keeps most of the sample's length.
        kept = [np.linalg.norm(X @ axes.T, axis=1) for axes in self.axes_]
        return self.classes_[np.argmax(kept, axis=0)]

"""Classifiers whose every label comes with the duality gap of its code."""

import warnings
from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import unique_labels
from sklearn.utils.validation import check_consistent_length, column_or_1d

from euler_bench.classifiers.inputs import ImageClassifier, allow_one_sample_a_class


class Classification(NamedTuple):
    """One entry a sample.

    Where the code is all zero, `abstained` is true and the label, that of the most similar training
    sample, must not be scored as correct.
    """

    labels: np.ndarray
    abstained: np.ndarray
    gap: np.ndarray
    converged: np.ndarray


class CertifiedClassifier(ImageClassifier):
    has_classify = True

    @abstractmethod
    def classify(self, X: Any) -> Classification:
        """Return labels, with each code's duality gap and whether it was all zero."""

    def predict(self, X: Any) -> np.ndarray:
        """Labels alone, with one warning if any code is all zero or short of `tol`."""
        return _warn_of_doubts(self.classify(X)).labels

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, in which an all-zero code counts as a miss."""
        result = _warn_of_doubts(self.classify(X))
        check_consistent_length(result.labels, y, sample_weight)
        with warnings.catch_warnings():
            allow_one_sample_a_class()
            unique_labels(result.labels, y)  # refuses text against numbers, which would score 0
        return float(
            np.average((result.labels == column_or_1d(y)) & ~result.abstained, weights=sample_weight)
        )


def _warn_of_doubts(result: Classification) -> Classification:
    count = len(result.labels)
    if result.abstained.any():
        message = f"{result.abstained.sum()} of {count} codes are all zero, so their labels are guesses"
        warnings.warn(message, UserWarning, stacklevel=3)
    if not result.converged.all():
        message = f"{(~result.converged).sum()} of {count} codes missed tol (gap {result.gap.max():.1e})"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return result

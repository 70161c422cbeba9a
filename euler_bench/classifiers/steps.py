"""Transformers for a method's `before:` list that keep images as images."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from euler_bench.features.scaling import unit_length


class UnitLength(TransformerMixin, BaseEstimator):
    """Scale each sample to length 1. scikit-learn's `Normalizer` takes only flat rows."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> np.ndarray:
        samples = np.asarray(X, float)
        return unit_length(samples.reshape(len(samples), -1)).reshape(samples.shape)

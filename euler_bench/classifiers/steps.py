"""Transformers that treat each image alone, and so need no fitting."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array

from euler_bench.classifiers.inputs import flatten
from euler_bench.features.scaling import PixelScale, unit_length


class ImageTransformer(TransformerMixin, BaseEstimator):
    """Takes (n, height, width) images or (n, d) rows."""

    takes, vectors = "images", True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.three_d_array = False, True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def _rows(self, X: Any) -> np.ndarray:
        """Return a row of floats for each sample."""
        rows = check_array(flatten(X)[0])
        return (PixelScale.of_type(rows) or PixelScale()).apply(rows)


class UnitLength(ImageTransformer):
    """Scale each sample to length 1, and keep its shape. scikit-learn's `Normalizer` takes only flat rows."""

    def transform(self, X: Any) -> np.ndarray:
        return unit_length(self._rows(X)).reshape(np.shape(X))

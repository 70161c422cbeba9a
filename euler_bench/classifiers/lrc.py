"""Linear regression classification."""

import warnings

import numpy as np
from scipy.linalg import pinv

from euler_bench.classifiers.dense import DenseClassifier


class LRC(DenseClassifier):
    """Linear regression classification (Naseem et al. 2010): least squares on each class alone."""

    name = "lrc"
    label = "LRC"
    description = "Least squares on each class alone, also called nearest subspace or NSC"

    def _fit_coding(self) -> np.ndarray:
        largest = self.class_sizes_.max()
        if largest > 0.8 * self.n_features_in_:
            warnings.warn(
                f"a class of {largest} samples spans most of the {self.n_features_in_} dimensions, so it "
                "fits any sample; LRC needs far more dimensions than samples a class",
                stacklevel=3,
            )
        rounding = np.maximum(self.class_sizes_, self.atoms_.shape[1]) * np.finfo(float).eps
        return np.hstack([pinv(self.atoms_[each], rtol=rounding[c]) for c, each in enumerate(self.members_)])

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Of classes that fit exactly, the one with the shortest code wins, or rounding would choose."""
        return super()._costs(signals, outside, codes) + 1e-22 * self._squared_lengths(codes)

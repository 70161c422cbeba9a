"""Collaborative representation."""

import numpy as np

from euler_bench.classifiers.dense import DenseClassifier
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.ridge import RidgeInverse


class CRC(DenseClassifier):
    """Collaborative representation (Zhang et al. 2011): ridge codes, and the class whose residual is
    smallest beside the length of its coefficients. The samples may be complex."""

    name = "crc"
    label = "CRC"
    description = "Collaborative representation, by ridge coding"
    candidates = {"alpha": [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 1e-6, 10, 1e-7]}

    _takes_complex = True

    def __init__(self, alpha: float = 0.001) -> None:
        self.alpha = alpha

    def _fit_coding(self) -> np.ndarray:
        check_positive(alpha=self.alpha)
        return RidgeInverse(self.atoms_, self.members_, 1, 0, self.alpha).coding

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return super()._costs(signals, outside, codes) / np.maximum(self._squared_lengths(codes), 1e-300)

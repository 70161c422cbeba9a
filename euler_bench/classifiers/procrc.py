"""Probabilistic collaborative representation."""

import numpy as np

from euler_bench.classifiers.dense import DenseClassifier
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.ridge import RidgeInverse


class ProCRC(DenseClassifier):
    """Probabilistic collaborative representation (Cai et al. 2016): `gamma` pulls each class's part of a
    ridge code towards the whole, and the class whose part is nearest wins."""

    name = "procrc"
    label = "ProCRC"
    description = "Probabilistic collaborative representation"
    candidates = {
        "alpha": [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 1e-6, 10, 1e-7],
        "gamma": [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 10, 100, 1000],
    }

    def __init__(self, alpha: float = 0.001, *, gamma: float = 0.001) -> None:
        self.alpha = alpha
        self.gamma = gamma

    def _fit_coding(self) -> np.ndarray:
        check_positive(alpha=self.alpha, gamma=self.gamma)
        joint = self.gamma * max(len(self.classes_) - 2, 0) + 1
        return RidgeInverse(self.atoms_, self.members_, joint, self.gamma, self.alpha).coding

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return self._distances(codes @ self.atoms_, codes)

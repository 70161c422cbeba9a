"""Non-negative representation."""

import numpy as np

from euler_bench.classifiers.dense import DenseClassifier
from euler_bench.classifiers.inputs import check_count
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.ridge import RidgeInverse


class NRC(DenseClassifier):
    """Non-negative representation (Xu et al. 2019): a few steps of ADMM with penalty `mu`.

    The early stop is its regulariser, so it has no duality gap. The exact solution classifies worse.
    """

    name = "nrc"
    label = "NRC"
    description = "Non-negative representation, by five steps of ADMM"
    candidates = {"mu": [0.1, 1, 0.01, 10, 0.001, 100, 1e-4]}

    weight = 0.0

    def __init__(self, *, mu: float = 0.1, steps: int = 5) -> None:
        self.mu = mu
        self.steps = steps

    def _class_atoms(self, samples: np.ndarray) -> np.ndarray:
        return samples  # a rotation would change the codes' signs

    def _fit_coding(self) -> np.ndarray:
        check_positive(mu=self.mu)
        check_count(steps=self.steps)
        self.inverse_ = RidgeInverse(self.atoms_, self.members_, 1, self.weight, self.mu / 2)
        return (1 + self.weight) * self.inverse_.coding

    def _code(self, signals: np.ndarray) -> np.ndarray:
        codes = ridge = signals @ self.coding_
        multipliers = np.zeros_like(codes)
        for _ in range(self.steps - 1):
            clipped = np.maximum(codes - multipliers / self.mu, 0)
            multipliers += self.mu * (clipped - codes)
            codes = ridge + self.inverse_((self.mu * clipped + multipliers) / 2)
        return codes

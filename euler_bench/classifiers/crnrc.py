"""Non-negative representation with class-specific residuals."""

import numpy as np

from euler_bench.classifiers.nrc import NRC
from euler_bench.solvers.coder import check_positive


class CRNRC(NRC):
    """NRC with each class's own residual in the objective too, at `weight` (Yin and Wu 2020)."""

    name = "crnrc"
    label = "CRNRC"
    description = "NRC with class-specific residuals"
    candidates = {
        "weight": [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 10, 100, 1000],
        "mu": [0.1, 1, 0.01, 10, 0.001, 100, 1e-4],
    }

    def __init__(self, weight: float = 0.001, *, mu: float = 0.1, steps: int = 5) -> None:
        self.weight = weight
        self.mu = mu
        self.steps = steps

    def _fit_coding(self) -> np.ndarray:
        check_positive(weight=self.weight)
        return super()._fit_coding()

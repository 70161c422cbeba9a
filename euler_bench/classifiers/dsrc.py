"""Discriminative sparse representation."""

import numpy as np

from euler_bench.classifiers.dense import DenseClassifier
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.ridge import RidgeInverse

_RIDGE = 1e-7  # of the weight within classes. The method has none, but equal samples need some.


class DSRC(DenseClassifier):
    """Discriminative sparse representation (Xu et al. 2017): `gamma` keeps the classes' parts of a
    least-squares code unlike each other, and the class with the smallest residual wins."""

    name = "dsrc"
    label = "DSRC"
    description = "Discriminative sparse representation, by ridge coding"
    candidates = {"gamma": [0.001, 0.01, 1e-4, 0.1, 1e-5, 1]}

    def __init__(self, *, gamma: float = 0.001) -> None:
        self.gamma = gamma

    def _fit_coding(self) -> np.ndarray:
        check_positive(gamma=self.gamma)
        within = 2 * self.gamma * len(self.classes_)
        return RidgeInverse(self.atoms_, self.members_, 1 + 2 * self.gamma, within, _RIDGE * within).coding

"""Riemannian sparse representation (Harandi et al. 2012) of vectors."""

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.projecting import ProjectingClassifier
from euler_bench.features.scaling import unit_length
from euler_bench.features.stein import rank_one_kernel
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary, check_kernel_size
from euler_bench.solvers.problems import Problems


class VectorRSR(ProjectingClassifier, SparseClassifier):
    """RSR as Tables 3–6 have it: SRC's unit-length sample x stands for the matrix xxᵀ + I.

    Parameters
    ----------
    alpha : near x = y the kernel falls σ/4 as fast as x·y does, so the default is SRC's times σ/4.
    sigma : the kernel's width: any positive number.
    n_components, centre, tol, solver : as in `SRC`.
    """

    name = "rsr"
    label = "RSR"
    description = "Sparse coding of unit-length samples in the Stein kernel's space"
    note = (
        "The paper names no descriptor for RSR. Here a preprocessed sample x stands for the matrix xx' + I."
    )
    candidates = {"alpha": [0.000625, 2e-4, 0.002, 6e-5, 0.006, 2e-5, 0.02, 6e-6, 6e-7]}

    _needs_many_dimensions = True

    def __init__(
        self,
        alpha: float = 0.000625,
        *,
        sigma: float = 0.5,
        n_components: int | None = 200,
        centre: bool = False,
        tol: float = 1e-4,
        solver: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.sigma = sigma
        self.n_components = n_components
        self.centre = centre
        self.tol = tol
        self.solver = solver

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_kernel_size(len(rows))
        check_positive(sigma=self.sigma)
        self._fit_projector(rows)
        self.samples_ = unit_length(self._project(rows))
        return Dictionary.of_kernel(rank_one_kernel(self.samples_, self.samples_, self.sigma))

    def _pose(self, rows: np.ndarray) -> Problems:
        values = rank_one_kernel(unit_length(self._project(rows)), self.samples_, self.sigma)
        return self.coder_.pose_kernel(values, np.ones(len(rows)))

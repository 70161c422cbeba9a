"""Sparse representation-based classification (Wright et al. 2009)."""

from typing import Any

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.projecting import ProjectingClassifier
from euler_bench.features.scaling import lengths, unit_length
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Problems


class SRC(ProjectingClassifier, SparseClassifier):
    """Project on the training set's principal axes, scale to unit length, and code with a lasso.

    The samples may be complex, and then so are the axes and the codes.

    Parameters
    ----------
    alpha : the weight of ‖z‖₁ beside ½‖zA − b‖². The default is the paper's 0.5, on samples as long as a
        200-pixel Euler sample.
    n_components : principal axes, or None for no PCA.
    centre : whether to subtract the training mean before projecting.
    tol : the largest relative duality gap of a code.
    solver : "auto", "active-set", "admm" or "algorithm1".
    """

    name = "src"
    label = "SRC"
    description = "Sparse representation of unit-length samples"
    candidates = {"alpha": [0.005, 0.0015, 0.015, 5e-4, 0.05, 1.5e-4, 0.15, 5e-5, 5e-6]}

    _takes_complex = True

    def __init__(
        self,
        alpha: float = 0.005,
        *,
        n_components: int | None = 200,
        centre: bool = False,
        tol: float = 1e-4,
        solver: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.n_components = n_components
        self.centre = centre
        self.tol = tol
        self.solver = solver

    def reconstruct(self, X: Any) -> np.ndarray:
        """Each sample as its code rebuilds it from the training samples."""
        scales = lengths(self._project(self._as_floats(self._check_test_set(X))))
        return self._project_back(self._rebuilt_signals(self.encode(X).codes) * scales).reshape(
            -1, *self.sample_shape_
        )

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        self._fit_projector(rows)
        return Dictionary.of_atoms(unit_length(self._project(rows)))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(unit_length(self._project(rows)))

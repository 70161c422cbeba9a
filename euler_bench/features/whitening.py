"""Shrinking the directions in which samples of one class differ."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular

_NO_SCATTER = 1e-12  # beside the rows' own energy, this much is rounding


@dataclass(frozen=True)
class Whitener:
    """`factor` is L in LLᵀ = S/trace(S) + shrinkage·I, for the within-class scatter S."""

    factor: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, classes: np.ndarray, shrinkage: float) -> Self:
        """With one sample a class S is 0, and every direction is treated alike."""
        deviations = rows.copy()
        for members in (np.flatnonzero(classes == label) for label in np.unique(classes)):
            deviations[members] -= rows[members].mean(axis=0)
        scatter = deviations.T @ deviations
        total = scatter.trace()
        scatter /= total if total > _NO_SCATTER * np.vdot(rows, rows) else np.inf
        scatter[np.diag_indices_from(scatter)] += shrinkage
        return cls(cholesky(scatter.T, lower=True, overwrite_a=True, check_finite=False))

    def whiten(self, rows: np.ndarray) -> np.ndarray:
        return solve_triangular(self.factor, rows.T, lower=True, check_finite=False).T

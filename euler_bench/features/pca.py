"""Exact principal axes of real or complex rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import blas, eigh

from euler_bench.threads import one_blas_thread


@dataclass(frozen=True)
class Projector:
    """The training `mean` (m,) and orthonormal `axes` (k, m), strongest first."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    @one_blas_thread()
    def fit(cls, rows: np.ndarray, n_components: int) -> Self:
        """The top `n_components` axes of the centred rows, or fewer where their rank is lower."""
        mean = rows.mean(axis=0, dtype=np.result_type(rows, np.float64))
        centred = rows - mean
        wide = len(rows) < rows.shape[1]
        # One triangle of the smaller of the two Gram matrices: both have the same eigenvalues.
        if np.iscomplexobj(centred):
            gram = blas.zherk(1.0, centred.T, trans=2 * wide, lower=True)
        else:
            gram = blas.dsyrk(1.0, centred.T, trans=wide, lower=True)
        top = (max(0, len(gram) - n_components), len(gram) - 1)
        values, vectors = eigh(gram, subset_by_index=top, overwrite_a=True)
        rounding = max(1e-12 * values[-1], 1e-28 * len(rows) * np.vdot(mean, mean).real)
        keep = np.flatnonzero(values > rounding)[::-1]
        values, vectors = values[keep], vectors[:, keep]
        return cls(mean, (vectors / np.sqrt(values)).T @ centred if wide else vectors.T)

    @one_blas_thread()
    def project(self, rows: np.ndarray, *, centre: bool = False) -> np.ndarray:
        """Coordinates along the axes. The SRC literature's convention is to leave the mean in."""
        return ((rows - self.mean if centre else rows).conj() @ self.axes.T).conj()

    @one_blas_thread()
    def project_back(self, coordinates: np.ndarray, *, centre: bool = False) -> np.ndarray:
        return coordinates @ self.axes + (self.mean if centre else 0)

    def rebuild(self, rows: np.ndarray) -> np.ndarray:
        """μ + VVᴴ(x − μ): the rows as the axes can express them."""
        return self.project_back(self.project(rows, centre=True), centre=True)

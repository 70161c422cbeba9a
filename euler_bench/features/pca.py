"""Exact principal axes of real or complex rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import eigh


@dataclass(frozen=True)
class Projector:
    """The training `mean` (m,) and orthonormal `axes` (k, m), strongest first."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, n_components: int) -> Self:
        mean = rows.mean(axis=0, dtype=np.result_type(rows, np.float64))
        centred = rows - mean
        wide = len(rows) < rows.shape[1]
        gram = centred @ centred.conj().T if wide else centred.T @ centred.conj()
        size = len(gram)
        values, vectors = eigh(gram, subset_by_index=(max(0, size - n_components), size - 1))
        keep = np.flatnonzero(values > values[-1] * 1e-12)[::-1]
        values, vectors = values[keep], vectors[:, keep]
        return cls(mean, (vectors / np.sqrt(values)).conj().T @ centred if wide else vectors.T)

    def project(self, rows: np.ndarray, *, centre: bool = False) -> np.ndarray:
        """Coordinates along the axes. The SRC literature's convention is to leave the mean in."""
        return (rows - self.mean if centre else rows) @ self.axes.conj().T

    def rebuild(self, rows: np.ndarray) -> np.ndarray:
        """μ + VVᴴ(x − μ): the rows as the axes can express them."""
        return self.mean + self.project(rows, centre=True) @ self.axes

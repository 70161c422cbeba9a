"""Exact principal axes of real or complex rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import blas, eigh

from euler_bench.devices import CPU, Device
from euler_bench.threads import one_blas_thread


@dataclass(frozen=True)
class Projector:
    """The training `mean` (m,) and orthonormal `axes` (k, m), strongest first."""

    mean: np.ndarray
    axes: np.ndarray
    device: Device = CPU

    @classmethod
    @one_blas_thread()
    def fit(cls, rows: np.ndarray, n_components: int, device: Device = CPU) -> Self:
        """The top `n_components` axes of the centred rows, or fewer where their rank is lower."""
        mean = rows.mean(axis=0, dtype=np.result_type(rows, np.float64))
        centred = rows - mean
        wide = len(rows) < rows.shape[1]
        values, vectors = _top_eigenpairs(centred, wide, n_components, device)
        rounding = max(1e-12 * values[-1], 1e-28 * len(rows) * np.vdot(mean, mean).real)
        keep = np.flatnonzero(values > rounding)[::-1]
        values, vectors = values[keep], vectors[:, keep]
        axes = device.product((vectors / np.sqrt(values)).T, centred) if wide else vectors.T
        return cls(mean, axes, device)

    @one_blas_thread()
    def project(self, rows: np.ndarray, *, centre: bool = False) -> np.ndarray:
        """Coordinates along the axes. The SRC literature's convention is to leave the mean in."""
        return self.device.product(rows - self.mean if centre else rows, self._adjoint)

    @one_blas_thread()
    def project_back(self, coordinates: np.ndarray, *, centre: bool = False) -> np.ndarray:
        return self.device.product(coordinates, self.axes) + (self.mean if centre else 0)

    def rebuild(self, rows: np.ndarray) -> np.ndarray:
        """μ + VVᴴ(x − μ): the rows as the axes can express them."""
        return self.project_back(self.project(rows, centre=True), centre=True)

    @cached_property
    def _adjoint(self) -> np.ndarray:
        return self.axes.conj().T


def _top_eigenpairs(
    centred: np.ndarray, wide: bool, count: int, device: Device
) -> tuple[np.ndarray, np.ndarray]:
    """In rising order, of the smaller of the two Gram matrices: both have the same eigenvalues."""
    size = min(centred.shape)
    first = max(0, size - count)
    if not device.is_host:
        pair = (centred.conj(), centred.T) if wide else (centred.T, centred.conj())
        values, vectors = device.eigh(device.product(*pair))
        return values[first:], vectors[:, first:]
    if np.iscomplexobj(centred):
        triangle = blas.zherk(1.0, centred.T, trans=2 * wide, lower=True)
    else:
        triangle = blas.dsyrk(1.0, centred.T, trans=wide, lower=True)
    return eigh(triangle, subset_by_index=(first, size - 1), overwrite_a=True)

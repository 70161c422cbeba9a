"""Exact principal axes of real or complex rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import blas, eigh, svd

from euler_bench.numerics.devices import CPU, Device
from euler_bench.numerics.threads import one_blas_thread

_ROUNDING = 1e-13  # of a length, relative to the data's
_RESOLVED = 1e-10  # the smallest eigenvalue, relative to the largest, for which a Gram matrix will do


@dataclass(frozen=True)
class Projector:
    """The training `mean` (m,) and orthonormal `axes` (k, m), strongest first."""

    mean: np.ndarray
    axes: np.ndarray
    device: Device = CPU

    @classmethod
    @one_blas_thread()
    def fit(cls, rows: np.ndarray, n_components: int, device: Device = CPU) -> Self:
        """The top `n_components` axes of the centred rows. Where they have fewer, the axes span the rows."""
        mean = rows.mean(axis=0, dtype=np.result_type(rows, np.float64))
        centred = rows - mean
        noise = _ROUNDING * np.sqrt(len(rows)) * np.linalg.norm(mean)  # what centring leaves in equal rows
        axes = _strongest_axes(centred, min(n_components, len(rows) - 1, rows.shape[1]), noise, device)
        if len(axes) < min(n_components, rows.shape[1]):
            axes = _with_direction(axes, mean, _ROUNDING * np.linalg.norm(rows))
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


def _strongest_axes(centred: np.ndarray, count: int, noise: float, device: Device) -> np.ndarray:
    """`count` of them, or as many as have a singular value above rounding."""
    if not count:
        return centred[:0]
    wide = len(centred) < centred.shape[1]
    values, vectors = _top_eigenpairs(centred, wide, count, device)
    if values[0] > max(_RESOLVED * values[-1], noise**2):
        values, vectors = values[::-1], np.ascontiguousarray(vectors[:, ::-1])
        return device.product((vectors / np.sqrt(values)).T, centred) if wide else vectors.T
    # A Gram matrix squares the spread of scales, and would lose a feature whose unit is small.
    _, lengths, axes = svd(centred, full_matrices=False, check_finite=False)
    return axes[: min(count, np.sum(lengths > max(_ROUNDING * lengths[0], noise)))].copy()


def _with_direction(axes: np.ndarray, vector: np.ndarray, noise: float) -> np.ndarray:
    """The axes, then the part of `vector` that they leave, if there is any."""
    for _ in range(2):  # once leaves a small remainder far from orthogonal
        vector = vector - (axes.conj() @ vector) @ axes
    length = np.linalg.norm(vector)
    return np.vstack([axes, vector / length]) if length > noise else axes


def _top_eigenpairs(
    centred: np.ndarray, wide: bool, count: int, device: Device
) -> tuple[np.ndarray, np.ndarray]:
    """In rising order, of the smaller of the two Gram matrices: both have the same eigenvalues."""
    size = min(centred.shape)
    first = size - count
    if not device.is_host:
        pair = (centred.conj(), centred.T) if wide else (centred.T, centred.conj())
        values, vectors = device.eigh(device.product(*pair))
        return values[first:], vectors[:, first:]
    if np.iscomplexobj(centred):
        triangle = blas.zherk(1.0, centred.T, trans=2 * wide, lower=True)
    else:
        triangle = blas.dsyrk(1.0, centred.T, trans=wide, lower=True)
    return eigh(triangle, subset_by_index=(first, size - 1), overwrite_a=True)

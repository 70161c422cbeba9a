"""Exact principal axes of real or complex rows, and random axes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import blas, qr, svd

from euler_bench.features.eigenpairs import top_eigenpairs
from euler_bench.numerics.threads import one_blas_thread

_CHUNK = 4096  # rows that are centred at once
_ROUNDING = 1e-13  # of a length, relative to the data's
_RESOLVED = 1e-10  # the smallest eigenvalue, relative to the largest, for which a Gram matrix will do


@dataclass(frozen=True)
class Projector:
    """The training `mean` (m,) and orthonormal `axes` (k, m), strongest first."""

    mean: np.ndarray
    axes: np.ndarray
    adjoint: np.ndarray  # of the axes

    @classmethod
    @one_blas_thread()
    def fit(cls, rows: np.ndarray, n_components: int) -> Self:
        """The top `n_components` axes of the centred rows. Where they have fewer, the axes span the rows."""
        count, length = rows.shape
        rows = np.asarray(rows, np.result_type(rows, float))
        mean = rows.mean(axis=0)
        noise = _ROUNDING * np.sqrt(count) * np.linalg.norm(mean)  # what centring leaves in equal rows
        axes = _strongest_axes(rows, mean, min(n_components, count - 1, length), noise)
        # Make each largest entry positive: a solver's signs are arbitrary, and not every method ignores them.
        axes = axes / np.sign(np.take_along_axis(axes, abs(axes).argmax(axis=1, keepdims=True), axis=1))
        if len(axes) < min(n_components, length):
            axes = _with_direction(axes, mean, _ROUNDING * np.linalg.norm(rows))
        return cls(mean, axes, axes.conj().T)

    @classmethod
    def random(cls, rows: np.ndarray, n_components: int, seed: int) -> Self:
        """Gaussian axes for rows of this length, which keep distances on average. They are not orthogonal."""
        # RandomState's stream is frozen across NumPy releases. The second number keeps it from other draws.
        axes = np.random.RandomState([seed, 2**31]).standard_normal((n_components, rows.shape[1]))
        axes /= np.sqrt(n_components)
        return cls(np.zeros(rows.shape[1]), axes, axes.T)

    @property
    def nbytes(self) -> int:
        return self.axes.nbytes + self.adjoint.nbytes

    @one_blas_thread()
    def project(self, rows: np.ndarray, *, centre: bool = False) -> np.ndarray:
        """Coordinates along the axes. The SRC literature's convention is to leave the mean in."""
        rows = np.asarray(rows - self.mean if centre else rows, np.result_type(rows, self.axes))
        return rows @ self.adjoint

    @one_blas_thread()
    def project_back(self, coordinates: np.ndarray, *, centre: bool = False) -> np.ndarray:
        return coordinates @ self.axes + (self.mean if centre else 0)

    def rebuild(self, rows: np.ndarray) -> np.ndarray:
        """μ + VVᴴ(x − μ): the rows as the axes can express them."""
        return self.project_back(self.project(rows, centre=True), centre=True)


def _strongest_axes(rows: np.ndarray, mean: np.ndarray, count: int, noise: float) -> np.ndarray:
    """`count` of them, or as many as have a singular value above rounding."""
    if not count:
        return rows[:0]
    # The smaller of the two Gram matrices has the same eigenvalues as the other.
    if wide := len(rows) < rows.shape[1]:
        centred = rows - mean
        gram = _scatter(centred.T)
    else:
        gram = _scatter(rows[:_CHUNK] - mean)
        for start in range(_CHUNK, len(rows), _CHUNK):
            gram += _scatter(rows[start : start + _CHUNK] - mean)
    values, vectors = top_eigenpairs(gram, count)
    if values[0] > max(_RESOLVED * values[-1], noise**2):
        values, vectors = values[::-1], np.ascontiguousarray(vectors[:, ::-1].conj().T)
        return vectors.conj() / np.sqrt(values)[:, None] @ centred if wide else vectors
    # A Gram matrix squares the spread of scales, and would lose a feature whose unit is small.
    triangle = rows[:0]
    for start in range(0, len(rows), _CHUNK):
        triangle = np.vstack([triangle, rows[start : start + _CHUNK] - mean])
        triangle = triangle if wide else qr(triangle, mode="r", check_finite=False)[0][: rows.shape[1]]
    # Repeated rows leave ever smaller remainders, and the denormal ones are slow.
    sizes = abs(triangle).max(axis=1)
    _, lengths, axes = svd(
        triangle[sizes >= _ROUNDING**2 * sizes.max()], full_matrices=False, check_finite=False
    )
    return axes[: min(count, np.sum(lengths > max(_ROUNDING * lengths[0], noise)))].copy()


def _with_direction(axes: np.ndarray, vector: np.ndarray, noise: float) -> np.ndarray:
    """The axes, then the part of `vector` that they leave, if there is any."""
    for _ in range(2):  # once leaves a small remainder far from orthogonal
        vector = vector - (axes.conj() @ vector) @ axes
    length = np.linalg.norm(vector)
    return np.vstack([axes, vector / length]) if length > noise else axes


def _scatter(rows: np.ndarray) -> np.ndarray:
    """The lower triangle of rowsᴴ · rows."""
    product = blas.zherk if np.iscomplexobj(rows) else blas.dsyrk
    if rows.flags.f_contiguous:
        return product(1.0, rows, trans=2, lower=True)
    return product(1.0, rows.T).T  # BLAS would copy rows that are in C's order

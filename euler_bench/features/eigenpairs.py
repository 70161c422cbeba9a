"""The largest eigenvalues of a positive semi-definite matrix, with their vectors, to rounding."""

import numpy as np
from scipy.linalg import eigh, qr

_BLOCK = 16
_LEAST_SIZE = 1200  # a smaller matrix stays in the cache, where LAPACK is as quick
_ROUNDING = 1e-14  # of the largest eigenvalue
_INDISTINCT = 1e-9  # likewise

Eigenpairs = tuple[np.ndarray, np.ndarray]  # rising values, and a column for each


def top_eigenpairs(lower: np.ndarray, count: int) -> Eigenpairs:
    """Of the Hermitian matrix that has this lower triangle, with zeros above it. It is overwritten."""
    # Both methods square its entries, which could underflow.
    scale = max(lower.diagonal().real.max(), np.finfo(float).tiny)
    lower /= scale
    values, vectors = _by_lanczos(lower, count) or _by_lapack(lower, count)
    return values * scale, vectors


def _by_lapack(lower: np.ndarray, count: int) -> Eigenpairs:
    values, vectors = eigh(lower, subset_by_index=(len(lower) - count, len(lower) - 1))
    if len(values) < count:  # its bisection can lose pairs among equal eigenvalues
        values, vectors = eigh(lower, driver="evd", overwrite_a=True)
    return values[-count:], vectors[:, -count:]


def _by_lanczos(lower: np.ndarray, count: int) -> Eigenpairs | None:
    """Block Lanczos, whose time is quadratic in the size and not cubic. None where it does not serve.

    SciPy's iterative solvers either take one vector at a time, and wait on memory, or need far more products.
    """
    size, most, trial = len(lower), len(lower) // (2 * _BLOCK) * _BLOCK, 3 * (count + _BLOCK)
    if size < _LEAST_SIZE or trial > most:
        return None
    matrix = np.conjugate(lower.T, order="C")
    np.fill_diagonal(matrix, 0)
    matrix += lower
    # Orthonormal rows V, and the lower triangle of V·matrix·Vᴴ.
    basis, small = np.empty((most + _BLOCK, size), lower.dtype), np.zeros((most + _BLOCK, most), lower.dtype)
    basis[:_BLOCK] = qr(np.random.default_rng(0).normal(size=(size, _BLOCK)), mode="economic")[0].T
    for end in range(_BLOCK, most + 1, _BLOCK):
        latest, following = slice(end - _BLOCK, end), slice(end, end + _BLOCK)
        rest = basis[latest] @ matrix
        small[latest, latest] = rest @ basis[latest].conj().T
        # But for rounding, only the last two blocks have a part in it.
        for known in (basis[max(0, end - 2 * _BLOCK) : end], basis[:end]):
            rest -= (rest.conj() @ known.T).conj() @ known
        columns, coupling = qr(rest.T, mode="economic")
        if abs(coupling.diagonal()).min() <= _INDISTINCT * abs(small[latest, latest]).max():
            return None  # the rank has run out
        basis[following], small[following, latest] = columns.T, coupling.conj()
        if end >= trial:
            values, vectors = _by_lapack(small[:end, :end].copy(), count)
            residuals = np.linalg.norm(small[following, latest] @ vectors[latest], axis=0)
            if residuals.max() <= _ROUNDING * values[-1]:
                return None if _may_lack_copies(values) else (values, basis[:end].conj().T @ vectors)
            trial = min(end * 6 // 5, most)
    return None


def _may_lack_copies(values: np.ndarray) -> bool:
    """A block finds no more copies of an eigenvalue than it has rows."""
    return bool((values[_BLOCK - 1 :] - values[: 1 - _BLOCK] <= _INDISTINCT * values[_BLOCK - 1 :]).any())

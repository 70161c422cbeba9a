"""The same problems, solved by other libraries. Samples are rows throughout."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import spams
from celer import GroupLasso as CelerGroupLasso
from celer import Lasso as CelerLasso
from pyriemann.geometry.distance import pairwise_distance
from skglm import GroupLasso as SkglmGroupLasso
from sklearn.decomposition import sparse_encode

from euler_bench.solvers.problems import Problems

_SAMPLE_SECONDS = 2.0


class Sampled(NamedTuple):
    seconds: float  # a signal
    gap: float  # the median


def gaps(atoms: np.ndarray, signals: np.ndarray, codes: np.ndarray, alpha: float) -> np.ndarray:
    problems = Problems(signals @ atoms.conj().T, np.vecdot(signals, signals).real, alpha)
    return problems.gaps(codes.astype(atoms.dtype), (signals - codes @ atoms) @ atoms.conj().T)


def spams_lasso(atoms: np.ndarray, signals: np.ndarray, alpha: float) -> np.ndarray:
    return spams.lasso(signals.T, D=atoms.T, lambda1=alpha, mode=2, numThreads=1).T


def spams_gram_lasso(gram: np.ndarray, correlations: np.ndarray, alpha: float) -> np.ndarray:
    # SPAMS takes only the signals' lengths from X, but caps the support at X's number of rows.
    lengths = np.full(correlations.shape, len(gram) ** -0.5)
    return spams.lasso(lengths.T, Q=gram.T, q=correlations.T, lambda1=alpha, mode=2, numThreads=1).T


def scikit_learn_lasso(atoms: np.ndarray, signals: np.ndarray, alpha: float) -> np.ndarray:
    return sparse_encode(signals, atoms, algorithm="lasso_lars", alpha=alpha)


def celer_model(alpha: float, accuracy: float) -> CelerGroupLasso:
    return CelerGroupLasso(2, alpha, tol=accuracy * 1e-2, max_epochs=10**6, fit_intercept=False)


def skglm_model(alpha: float, accuracy: float) -> SkglmGroupLasso:
    return SkglmGroupLasso(2, alpha, tol=accuracy * alpha, max_epochs=10**6, fit_intercept=False)


def group_lasso(model: Callable, atoms: np.ndarray, signals: np.ndarray, alpha: float, tol: float) -> Sampled:
    """A complex lasso as a real one with groups of two."""
    design = np.stack([atoms, 1j * atoms], axis=1).view(float).reshape(2 * len(atoms), -1).T
    return _sampled(model, design, atoms, signals, alpha, tol)


def celer_lasso(atoms: np.ndarray, signals: np.ndarray, alpha: float, tol: float) -> Sampled:
    def model(alpha: float, accuracy: float) -> CelerLasso:
        return CelerLasso(alpha, tol=accuracy * 1e-2, max_epochs=10**6, fit_intercept=False)

    return _sampled(model, atoms.T, atoms, signals, alpha, tol)


def _sampled(
    model: Callable, design: np.ndarray, atoms: np.ndarray, signals: np.ndarray, alpha: float, tol: float
) -> Sampled:
    """On a sample of the signals. The library's stopping rule is loosened until the gap is at least `tol`."""
    accuracy = 3 * tol
    while True:
        codes, start = [], time.perf_counter()
        while len(codes) < len(signals) and time.perf_counter() - start < _SAMPLE_SECONDS:
            codes.append(
                model(alpha / len(design), accuracy).fit(design, signals[len(codes)].view(float)).coef_
            )
        seconds = (time.perf_counter() - start) / len(codes)
        gap = float(np.median(gaps(atoms, signals[: len(codes)], np.array(codes).view(atoms.dtype), alpha)))
        if gap >= tol:
            return Sampled(seconds, gap)
        accuracy *= 4


def plain_admm(atoms: np.ndarray, signals: np.ndarray, alpha: float, rho: float, tol: float) -> tuple:
    """Textbook over-relaxed ADMM in single precision. Returns the codes, and whether all reached `tol`."""
    values, vectors = np.linalg.eigh(atoms.conj().T @ atoms)
    forward = (atoms @ vectors / np.sqrt(values + rho)).astype(np.complex64)
    backward = np.ascontiguousarray(forward.conj().T)
    ridge = ((signals @ vectors / np.sqrt(values + rho)) @ backward).astype(np.complex64)
    codes, rows = np.zeros_like(ridge), np.arange(len(signals))
    z, u, threshold = np.zeros_like(ridge), np.zeros_like(ridge), np.float32(alpha / rho)
    for step in range(1, 1501):
        v = z - u
        t = 1.8 * (ridge + v - (v @ forward) @ backward) - 0.8 * z + u
        z = t * (1 - threshold / np.maximum(abs(t), threshold))
        u = t - z
        if step % 20 == 0:
            codes[rows] = z
            going = gaps(atoms, signals[rows], z, alpha) > tol
            rows, z, u, ridge = rows[going], z[going], u[going], ridge[going]
            if not len(rows):
                break
    return codes, not len(rows)


def pyriemann_kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    cells = [
        pairwise_distance(first[:, c], second[:, c], "logdet", squared=True) for c in range(first.shape[1])
    ]
    return np.exp(-np.array(cells) / 2).mean(axis=0)


def numpy_kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    own = np.linalg.det(second) ** 0.25
    rows = [own * np.linalg.det(x) ** 0.25 / np.sqrt(np.linalg.det((x + second) / 2)) for x in first]
    return np.mean(rows, axis=2)

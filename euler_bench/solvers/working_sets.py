"""Steps on a few atoms at a time, for coders whose Hessian differs from signal to signal."""

import numpy as np

from euler_bench.numerics.compiled import compiled
from euler_bench.solvers import exact
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Attempt, Problems


@compiled
def gather(atoms: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return atoms[rows][:, columns], without the first copy."""
    out = np.empty((len(rows), len(columns)))
    for i, row in enumerate(rows):
        for k in range(len(columns)):
            out[i, k] = atoms[row, np.uintp(columns[k])]
    return out


@compiled
def combine(atoms: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return weights @ atoms[rows], without the copy."""
    out = np.zeros(atoms.shape[1])
    for i in np.flatnonzero(weights):
        weight, atom = weights[i], atoms[rows[i]]
        for k in range(len(out)):
            out[k] += weight * atom[k]
    return out


def lasso(dictionary: Dictionary, correlations: np.ndarray, alpha: float) -> np.ndarray:
    """Return the minimisers of ½zGzᵀ − zcᵀ + α‖z‖₁."""
    count = len(correlations)
    from_zero = Attempt(np.zeros(correlations.shape), np.full(count, 1e-6), range(dictionary.size + 1))
    return exact.solve(dictionary, Problems(correlations, np.ones(count), alpha), from_zero).codes


def lasso_step(hessian: np.ndarray, code: np.ndarray, slope: np.ndarray, alpha: float) -> np.ndarray:
    """Return the move from `code` to the minimum of α‖z‖₁ plus the quadratic with this slope and Hessian."""
    local, pull = Dictionary.of_kernel(hessian), code @ hessian + slope
    return local.restore(lasso(local, pull[None, local.kept], alpha))[0] - code


@compiled
def scaled_rows(
    atoms: np.ndarray, rows: np.ndarray, columns: np.ndarray, scales: np.ndarray, out: np.ndarray
) -> None:
    """Fill `out` with atoms[rows][:, columns] * scales."""
    for i, row in enumerate(rows):
        for k in range(len(columns)):
            out[i, k] = atoms[row, np.uintp(columns[k])] * scales[k]

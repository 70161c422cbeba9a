"""Non-negative weighted least squares on a few atoms."""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import nnls

from euler_bench.numerics.compiled import compiled
from euler_bench.solvers.duplicates import ROUNDING
from euler_bench.solvers.working_sets import combine


def weighted_fit(
    atoms: np.ndarray, used: np.ndarray, signal: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Minimise Σ w·(b − zA)² over z ≥ 0 on the `used` atoms. Return z, b − zA and the duality gap."""
    scaled = _scaled(atoms, used, signal, np.sqrt(weights))
    gram = scaled @ scaled.T
    # The factor of the atoms with the signal holds the whole problem, in as many dimensions as atoms.
    factor, _ = lapack.dpotrf(gram + ROUNDING * gram.trace() * np.eye(len(gram)))
    code, _ = nnls(factor[:-1, :-1], factor[:-1, -1])
    misfit, slopes = signal - combine(atoms, used, code), gram[-1, :-1] - code @ gram[:-1, :-1]
    # The residual is a dual point. A slope above zero would make it infeasible, and so counts in full.
    excess = abs(code @ slopes) + max(slopes.max(), 0) * code.sum()
    return code, misfit, 2 * excess / max(weights @ misfit**2, 1e-6 * gram[-1, -1], 1e-300)


@compiled
def _scaled(atoms: np.ndarray, used: np.ndarray, signal: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Return the used atoms and then the signal, times the scales."""
    out = np.empty((len(used) + 1, len(signal)))
    for i in range(len(out)):
        row = atoms[used[i]] if i < len(used) else signal
        for k in range(len(signal)):
            out[i, k] = row[k] * scales[k]
    return out

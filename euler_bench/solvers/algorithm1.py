"""Algorithm 1 of the paper: a fixed-point iteration with a linear solve at each step."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Attempt, Problems, Solution

STOPPING_CHANGE = 1e-6
MAX_STEPS = 20_000
_NEGLIGIBLE = 1e-100  # beside the largest modulus; left alone it would decay into slow denormal numbers


def iterates(
    dictionary: Dictionary, correlations: np.ndarray, signal: np.ndarray | None, alpha: float
) -> Iterator[np.ndarray]:
    """One signal's code after each step from z = 1, until ‖Δz‖₁ < 1e-6. A kernel has no `signal`."""
    atoms = dictionary.atoms
    code = np.ones(dictionary.size, correlations.dtype)
    for _ in range(MAX_STEPS):
        previous, moduli = code, abs(code)
        moduli[moduli < _NEGLIGIBLE * moduli.max()] = 0
        if atoms is None or signal is None or (atoms.shape[1] > len(atoms) and dictionary.has_gram):  # Eq. 14
            code = moduli * _ridge_solve(dictionary.gram.T * moduli, alpha, correlations)
        else:  # Eq. 16
            adjoint = atoms.conj()
            code = moduli * (adjoint @ _ridge_solve((atoms.T * moduli) @ adjoint, alpha, signal))
        yield code
        if abs(code - previous).sum() < STOPPING_CHANGE:
            return


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁, real or complex, with the paper's own start and stopping rule."""
    codes, signals = np.zeros_like(attempt.start), problems.signals
    for n, correlations in enumerate(problems.correlations):
        steps = iterates(dictionary, correlations, None if signals is None else signals[n], problems.alpha)
        codes[n] = deque(steps, maxlen=1).pop()
    return Solution(codes, problems.gaps(codes, problems.slopes(codes, dictionary)))


def _ridge_solve(matrix: np.ndarray, alpha: float, target: np.ndarray) -> np.ndarray:
    matrix[np.diag_indices_from(matrix)] += alpha
    return lu_solve(lu_factor(matrix, overwrite_a=True, check_finite=False), target, check_finite=False)

"""Codes over [A I] without the identity: Newton's method on a working set.

For a given z the best error e is b − zA shrunk by α, which leaves Huber's loss of b − zA. Its Hessian is the
Gram matrix of the pixels that fit within α. That is roughly their share times G, so a lasso with G proposes
the atoms, and a small lasso with the true Hessian on those atoms gives the step.
"""

import numpy as np
from scipy.optimize import brentq

from euler_bench.solvers.dictionary import Dictionary, sparse_product
from euler_bench.solvers.problems import Attempt, Problems, Solution
from euler_bench.solvers.working_sets import combine, gather, lasso, lasso_step

_MOST_ROUNDS = 500  # images take about five
_FIRST_SHARE = 0.1
_FIRST_DAMPING, _LEAST_DAMPING = 1e-3, 1e-10  # times G: too few pixels may fit to make the Hessian regular


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA + e − b‖² + α(‖z‖₁ + ‖e‖₁) over real z and e, and return z."""
    atoms, alpha = dictionary.atoms, problems.alpha
    assert atoms is not None
    # Where a share μ of the pixels fits, the plain lasso at α/μ is near.
    codes = lasso(dictionary, _FIRST_SHARE * problems.signals @ atoms.T, alpha) / _FIRST_SHARE
    gaps, damping = np.empty(len(codes)), np.full(len(codes), _FIRST_DAMPING)
    rows = np.arange(len(codes))
    for rounds_left in range(_MOST_ROUNDS, -1, -1):
        misfits = problems.signals[rows] - sparse_product(codes[rows], atoms)
        slopes = misfits.clip(-alpha, alpha) @ atoms.T
        gaps[rows] = problems.take(rows).gaps_with_errors(codes[rows], misfits, slopes)
        going = gaps[rows] > attempt.goals[rows]
        if not going.any() or not rounds_left:
            break
        rows, misfits, slopes = rows[going], misfits[going], slopes[going]
        shares = np.maximum(np.mean(abs(misfits) < alpha, axis=1, keepdims=True), 0.01)
        proposed = lasso(dictionary, shares * dictionary.times_gram(codes[rows]) + slopes, alpha)
        for row, misfit, slope, proposal in zip(rows, misfits, slopes, proposed, strict=True):
            working = np.flatnonzero((codes[row] != 0) | (proposal != 0))
            code, fitting = codes[row, working], gather(atoms, working, np.flatnonzero(abs(misfit) < alpha))
            hessian = fitting @ fitting.T + damping[row] * dictionary.gram_of(working)
            move = lasso_step(hessian, code, slope[working], alpha)
            step = _best_step(misfit, combine(atoms, working, move), code, move, alpha)
            codes[row, working] = code + step * move
            damping[row] = np.clip(damping[row] / (4 if step > 0.9 else max(step, 0.25)), _LEAST_DAMPING, 1)
    return Solution(codes, gaps)


def _best_step(
    misfit: np.ndarray, image: np.ndarray, code: np.ndarray, move: np.ndarray, alpha: float
) -> float:
    """Along `move`, whose `image` is move·A. It is 1 if it can be, since that step ends on exact zeros."""

    def derivative(step: float) -> float:
        return (
            alpha * np.sign(code + step * move) @ move - (misfit - step * image).clip(-alpha, alpha) @ image
        )

    short, long = 1e-12, 1 - 1e-9
    if derivative(long) <= 0:
        return 1.0
    return brentq(derivative, short, long, rtol=1e-3) if derivative(short) < 0 else 0.0

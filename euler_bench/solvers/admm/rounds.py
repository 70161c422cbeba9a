"""ADMM for codes that use many atoms, real or complex: rounds of cheap sweeps between certificates."""

from collections.abc import Iterable

import numpy as np

from euler_bench.solvers.admm.factor import Factor, factor_of
from euler_bench.solvers.admm.sweeps import State, review
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Attempt, Problems, Solution

# Each review's sweeps, and how near to α an unused atom's slope must be. Choices go stale fastest at first.
_OPENING = ((3, 0.0), (4, 0.8), (7, 0.9))
_ROUND = ((12, 0.93), (20, 0.95), *[(28, 0.95)] * 20)
_MOST_ROUNDS, _MOST_STALLS = 40, 3
_GAP_PER_ERROR = 1.8  # usually less
_RESOLVED = 2e-5  # the least error that single precision reaches, beside the anchor's worst violation


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁, real or complex, from zero.

    A signal stops at its goal, when rounds no longer halve its gap, or if it uses too few atoms.
    """
    factor, goals, few = factor_of(dictionary), attempt.goals, attempt.atoms[0]
    # In these units α = 1, which keeps single precision in range whatever the data's scale.
    slope_unit, code_unit = problems.alpha, problems.alpha / factor.scale
    state = State.start(factor, problems.correlations / slope_unit)
    codes, gaps = np.zeros(state.codes.shape, state.codes.dtype), np.full(len(goals), np.inf)
    rows, stalls, wanted = np.arange(len(goals)), np.zeros(len(goals), int), goals / _GAP_PER_ERROR
    _run_round(factor, state, rows, _OPENING, 0)
    for number in range(_MOST_ROUNDS):
        violations = abs(abs(state.slopes[rows]).max(axis=1) - 1)
        state.target[rows] = np.maximum(wanted[rows], _RESOLVED * violations)
        _run_round(factor, state, rows, _ROUND[2 if number else 0 :], few)
        latest, open_problems = state.codes[rows] * code_unit, problems.take(rows)
        slopes = open_problems.slopes(latest, dictionary)
        gap = open_problems.gaps(latest, slopes)
        stalls[rows] += ~(gap < gaps[rows] / 2)
        better = gap < gaps[rows]
        codes[rows[better]], gaps[rows[better]] = latest[better], gap[better]
        wanted[rows] /= np.where(state.error[rows] <= wanted[rows], 2, 1)
        going = (gap > goals[rows]) & (stalls[rows] <= _MOST_STALLS) & (state.used[rows] >= few)
        if not len(rows := rows[going]):
            break
        slopes /= slope_unit
        state.anchor(factor, rows, slopes if going.all() else slopes[going])
    return Solution(codes, gaps)


def _run_round(
    factor: Factor, state: State, rows: np.ndarray, reviews: Iterable[tuple[int, float]], few: int
) -> None:
    for sweeps, near in reviews:
        review(factor, state, rows, sweeps, near)
        if not len(rows := rows[(state.error[rows] > state.target[rows]) & (state.used[rows] >= few)]):
            break

"""Exact codes over any dictionary. One with no Gram matrix is solved on working sets that have theirs."""

import numpy as np

from euler_bench.solvers import active_set, newton
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.duplicates import ROUNDING
from euler_bench.solvers.problems import Attempt, Problems, Solution

_CANDIDATES = 200  # unused atoms in a working set
_MOST_ROUNDS = 1000  # images take under ten


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁, real or complex, exactly.

    A working set has the atoms in use and the steepest of the others. Each round lowers the objective, and
    one matrix product then gives the slopes of all the atoms for all the signals.
    """
    if dictionary.has_gram:
        return (newton if dictionary.is_complex else active_set).solve(dictionary, problems, attempt)
    codes, gaps, rows = attempt.start.copy(), np.empty(len(problems)), np.arange(len(problems))
    slopes = problems.slopes(codes, dictionary) if codes.any() else problems.correlations
    bars = problems.alpha + ROUNDING * abs(problems.correlations).max(axis=1)
    for rounds_left in range(_MOST_ROUNDS, -1, -1):
        going = np.array(
            [
                rounds_left > 0
                and _improve(dictionary, problems, attempt, row, codes[row], abs(slope), bars[row])
                for row, slope in zip(rows.tolist(), slopes, strict=True)
            ]
        )
        if not going.all():
            done = rows[~going]
            gaps[done] = problems.take(done).gaps(codes[done], slopes[~going])
        if not len(rows := rows[going]):
            break
        slopes = problems.take(rows).slopes(codes[rows], dictionary)
    return Solution(codes, gaps)


def _improve(
    dictionary: Dictionary,
    problems: Problems,
    attempt: Attempt,
    row: int,
    code: np.ndarray,
    steepness: np.ndarray,
    bar: float,
) -> bool:
    """Solve one signal on a new working set, in place. False, with the code as it was, if that is no use."""
    used = np.flatnonzero(code != 0)
    settled = np.allclose(
        steepness[used], problems.alpha, rtol=attempt.goals[row] / 2, atol=bar - problems.alpha
    )
    steepness[used] = 0
    if len(used) > attempt.atoms[-1] or (settled and steepness.max() <= bar):
        return False
    count = min(_CANDIDATES + len(used) // 2, len(code))
    working = np.union1d(used, np.argpartition(steepness, -count)[-count:])
    part = dictionary.part(working)
    working = working[part.kept]
    here = slice(row, row + 1)
    local = Problems(problems.correlations[here, working], problems.energies[here], problems.alpha)
    limit = range(min(attempt.atoms.stop + 1, len(working) + 1))
    (values,) = solve(part, local, Attempt(code[None, working], attempt.goals[here], limit)).codes
    if settled and np.isin(working[values != 0], used).all():  # the violation was rounding
        return False
    code[used] = 0
    code[working] = values
    return True

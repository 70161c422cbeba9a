"""ADMM for codes that use many atoms, real or complex: rounds of cheap steps between certificates."""

from typing import Any

from euler_bench.numerics.devices import namespace
from euler_bench.solvers.admm import batched, cpu
from euler_bench.solvers.admm.factor import Factor, factor_of, image_of
from euler_bench.solvers.admm.step import State
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Attempt, Problems, Solution

_ROUNDS = (30, *[600] * 15)  # the most steps in each; the first only finds the code's size and scale
_TYPICAL_MODULUS = 0.03  # of a coefficient, as a share of the largest that one atom alone would get


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁, real or complex, from zero.

    A signal stops at its goal, when a round no longer halves its error, or if it uses too few atoms.
    """
    device, few = attempt.device, attempt.atoms[0]
    factor, problems, goals = factor_of(dictionary, device), problems.on(device), device.put(attempt.goals)
    run_round = cpu.run_round if device.is_host else batched.run_round
    xp = namespace(problems.correlations)
    # In these units α = 1, which keeps single precision in range whatever the data's scale.
    slope_unit, code_unit = problems.alpha, problems.alpha / factor.scale
    state = _start(factor, problems.correlations / slope_unit)
    codes, gaps = xp.zeros_like(problems.correlations), xp.full_like(problems.energies, xp.inf)
    rows, last_error = xp.arange(len(problems), device=gaps.device), xp.full_like(gaps, xp.inf)
    for steps in _ROUNDS:
        run_round(factor, state, steps)
        latest = state.codes * code_unit
        slopes = problems.slopes(latest, factor.gram_chain)
        gap = problems.gaps(latest, slopes)
        better = gap < gaps[rows]
        codes[rows[better]], gaps[rows[better]] = latest[better], gap[better]
        going = (gap > goals[rows]) & (state.error < last_error / 2) & (xp.sum(latest != 0, axis=1) >= few)
        if not xp.any(going):
            break
        rows, problems, last_error = rows[going], problems.take(going), state.error[going]
        # Near the solution the gap is proportional to the error.
        target = last_error * 0.6 * goals[rows] / gap[going]
        state = State(*(part[going] for part in state))._replace(
            slopes=slopes[going] / slope_unit, error=target
        )
    return Solution(device.get(codes), device.get(gaps))


def _start(factor: Factor, correlations: Any) -> State:
    """A zero anchor, with the residual of ridge regression as the dual."""
    xp = namespace(correlations)
    rho = factor.weight / (_TYPICAL_MODULUS * xp.max(xp.abs(correlations), axis=1))
    dual = -image_of(correlations, factor) / (rho[:, None] + factor.spectrum)
    codes, no_target = xp.zeros_like(correlations), xp.zeros_like(rho)
    return State(codes, correlations, xp.zeros_like(codes), xp.zeros_like(dual), dual, rho, no_target)

"""ADMM for codes that use many atoms, real or complex: rounds of cheap steps between certificates."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.devices import namespace
from euler_bench.solvers.admm_step import State
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.gap import Problems
from euler_bench.solvers.rows import padded

_MAX_ROUNDS = 16
_TYPICAL_MODULUS = 0.03  # of a coefficient, as a share of the largest that one atom alone would get


class Factor(NamedTuple):
    """F in single precision, and Λ. Both are scaled so that the atoms' mean squared length is 1."""

    rows: Any
    spectrum: Any
    scale: float

    @classmethod
    def of(cls, dictionary: Dictionary) -> Self:
        factor, spectrum = dictionary.orthogonal_factor()
        scale = float(spectrum.sum()) / dictionary.size
        rows = padded(*factor.shape, np.complex64 if dictionary.is_complex else np.float32)
        rows[:, : len(spectrum)] = factor / np.sqrt(scale)
        return cls(rows, np.pad(spectrum / scale, (0, rows.shape[1] - len(spectrum))), scale)


# (factor, state, the weight in `next_rho`): run each signal until it is settled, in place.
Round = Callable[[Factor, State, float], None]


def solve(
    dictionary: Any, factor: Factor, problems: Problems, goals: Any, run_round: Round
) -> tuple[Any, Any]:
    """Codes and their gaps. A signal stops at its goal, or when a round no longer halves its error."""
    xp = namespace(problems.correlations)
    # In these units α = 1, which keeps single precision in range whatever the data's scale.
    slope_unit, code_unit = problems.alpha, problems.alpha / factor.scale
    weight = 0.8 if xp.isdtype(factor.rows.dtype, "complex floating") else 1.8
    state = _start(factor, problems.correlations / slope_unit, weight)
    codes, gaps = xp.zeros_like(problems.correlations), xp.full_like(problems.energies, xp.inf)
    rows, last_error = xp.arange(len(problems), device=gaps.device), xp.full_like(gaps, xp.inf)
    for _ in range(_MAX_ROUNDS):
        run_round(factor, state, weight)
        latest = state.codes * code_unit
        slopes = dictionary.slopes(problems.correlations, latest)
        gap = problems.gaps(latest, slopes)
        better = gap < gaps[rows]
        codes[rows[better]], gaps[rows[better]] = latest[better], gap[better]
        going = (gap > goals[rows]) & (state.error < last_error / 2)
        if not xp.any(going):
            break
        rows, problems, last_error = rows[going], problems.take(going), state.error[going]
        # Near the solution the gap is proportional to the error.
        target = last_error * 0.6 * goals[rows] / gap[going]
        state = State(*(part[going] for part in state))._replace(
            slopes=slopes[going] / slope_unit, error=target
        )
    return codes, gaps


def _start(factor: Factor, correlations: Any, weight: float) -> State:
    """A zero anchor, with the residual of ridge regression as the dual."""
    xp = namespace(correlations)
    rho = weight / (_TYPICAL_MODULUS * xp.clip(xp.max(xp.abs(correlations), axis=1), min=1.0))
    image = xp.astype(xp.astype(correlations, factor.rows.dtype) @ factor.rows, correlations.dtype)
    dual = -image / (rho[:, None] + factor.spectrum)
    codes = xp.zeros_like(correlations)
    first_target = xp.full_like(rho, 0.003 * correlations.shape[1] ** 0.5)
    return State(codes, correlations, xp.zeros_like(codes), xp.zeros_like(dual), dual, rho, first_target)

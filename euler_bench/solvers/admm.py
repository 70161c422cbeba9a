"""ADMM for codes that use many atoms, real or complex: rounds of cheap steps between certificates."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.devices import Device, namespace
from euler_bench.solvers.admm_step import State
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.gap import Problems
from euler_bench.solvers.rows import padded

_ROUNDS = (30, *[600] * 15)  # the most steps in each; the first only finds the code's size and scale
_TYPICAL_MODULUS = 0.03  # of a coefficient, as a share of the largest that one atom alone would get


class Factor(NamedTuple):
    """All that ADMM needs of a dictionary, on the device that runs it."""

    rows: Any  # F ÷ √scale, in single precision
    spectrum: Any  # Λ ÷ scale
    scale: float  # the atoms' mean squared length
    weight: float  # in `next_rho`
    gram_chain: tuple[Any, ...]

    @classmethod
    def of(cls, dictionary: Dictionary, device: Device) -> Self:
        factor, spectrum = dictionary.orthogonal_factor(device)
        scale = float(spectrum.sum()) / dictionary.size
        rows = padded(len(factor), len(spectrum), np.complex64 if dictionary.is_complex else np.float32)
        rows[:, : len(spectrum)] = factor / scale**0.5
        spectrum = np.pad(spectrum / scale, (0, rows.shape[1] - len(spectrum)))
        # Measured: the best ρ is higher for real codes, and where the atoms are nearly independent.
        independence = dictionary.dimensions / dictionary.size
        weight = 0.75 + 0.65 * independence**2 if dictionary.is_complex else 1.8
        return cls(
            device.put(rows),
            device.put(spectrum),
            scale,
            weight,
            tuple(map(device.put, dictionary.gram_chain)),
        )


# Run each signal until it is settled, or for the given number of steps, in place.
Round = Callable[[Factor, State, int], None]


def solve(factor: Factor, problems: Problems, goals: Any, run_round: Round, few: int) -> tuple[Any, Any]:
    """Codes and their gaps.

    A signal stops at its goal, when a round no longer halves its error, or if it uses `few` atoms or fewer.
    """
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
        going = (gap > goals[rows]) & (state.error < last_error / 2) & (xp.sum(latest != 0, axis=1) > few)
        if not xp.any(going):
            break
        rows, problems, last_error = rows[going], problems.take(going), state.error[going]
        # Near the solution the gap is proportional to the error.
        target = last_error * 0.6 * goals[rows] / gap[going]
        state = State(*(part[going] for part in state))._replace(
            slopes=slopes[going] / slope_unit, error=target
        )
    return codes, gaps


def image_of(codes: Any, factor: Factor) -> Any:
    """codes · F, multiplied in single precision."""
    xp = namespace(codes)
    return xp.astype(xp.astype(codes, factor.rows.dtype) @ factor.rows, codes.dtype)


def _start(factor: Factor, correlations: Any) -> State:
    """A zero anchor, with the residual of ridge regression as the dual."""
    xp = namespace(correlations)
    rho = factor.weight / (_TYPICAL_MODULUS * xp.max(xp.abs(correlations), axis=1))
    dual = -image_of(correlations, factor) / (rho[:, None] + factor.spectrum)
    codes, no_target = xp.zeros_like(correlations), xp.zeros_like(rho)
    return State(codes, correlations, xp.zeros_like(codes), xp.zeros_like(dual), dual, rho, no_target)

"""Over-relaxed ADMM on all signals and all atoms at once, through the array API: the form for a GPU.

With G = FFᴴ and FᴴF = Λ diagonal, each signal can have a penalty ρ of its own at no cost.
"""

from typing import Any

from euler_bench.numerics.devices import namespace, to_device, to_host
from euler_bench.solvers.admm.factor import once_a_dictionary
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Attempt, Problems, Solution

_RELAXATION = 1.8
_ROUNDS, _STEPS = 400, 25
_ADAPTING_ROUNDS = 20  # ADMM converges once ρ stays put


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt, device: str) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁, real or complex, from zero.

    Signals that reach their goals go on with the rest, which costs a GPU less than sorting them out.
    """
    factor, spectrum = _factor_on(dictionary, device)
    goals, correlations, energies = (
        to_device(array, device) for array in (attempt.goals, problems.correlations, problems.energies)
    )
    xp, alpha = namespace(factor), problems.alpha
    there, adjoint = Problems(correlations, energies, alpha), xp.conj(factor).T
    # About the ℓ1 term's curvature: α over a typical modulus.
    rho = (
        30 * alpha * xp.sum(spectrum) / dictionary.size / xp.max(xp.abs(correlations), axis=1, keepdims=True)
    )
    codes, multipliers = xp.zeros_like(correlations), xp.zeros_like(correlations)
    for number in range(_ROUNDS):
        for _ in range(_STEPS):
            pull = correlations - multipliers + rho * codes
            fitted = (pull - (pull @ factor / (rho + spectrum)) @ adjoint) / rho
            shifted = codes + _RELAXATION * (fitted - codes) + multipliers / rho
            codes = _shrink(shifted, alpha / rho)
            multipliers = rho * (shifted - codes)
        if xp.all(there.gaps(codes, correlations - codes @ factor @ adjoint) <= goals / 2):
            break
        if number < _ADAPTING_ROUNDS:
            used, norm = (
                xp.sum(each, axis=1, keepdims=True) for each in (xp.sign(xp.abs(codes)), xp.abs(codes))
            )
            rho = xp.where(used > 0, xp.sqrt(rho * alpha * used / norm), rho)
    result = to_host(codes)
    return Solution(result, problems.gaps(result, problems.slopes(result, dictionary)))


@once_a_dictionary
def _factor_on(dictionary: Dictionary, device: str) -> list[Any]:
    return [to_device(array, device) for array in dictionary.orthogonal_factor()]


def _shrink(values: Any, threshold: Any) -> Any:
    xp = namespace(values)
    return values * (1 - threshold / xp.maximum(xp.abs(values), threshold))

"""One ADMM step, its penalty and its stopping rule: scalars in compiled loops, whole arrays on a GPU.

With G = FFᴴ and FᴴF = Λ diagonal, over-relaxed ADMM needs only a code `lag` that trails z and an
estimate `dual` of the residual, in F's basis:

    z     = shrink(lag + dual·Fᴴ/ρ, α/ρ)
    lag  → z                                       (each → is `relax`)
    dual → (ρ(b + lag·F − 2zF) + Λ·dual)/(ρ + Λ)

All of it is kept as a change from an anchor, the last code whose slopes were computed in double
precision. So b drops out, and products in single precision lose only digits of that change.
A code times F is called its image.
"""

from typing import Any, NamedTuple

from euler_bench.numerics.compiled import inlined, squared

RELAXATION = 1.8


class State(NamedTuple):
    """One row a signal. A round moves `codes`, and leaves the rest relative to where they end."""

    codes: Any
    slopes: Any
    lag: Any
    lag_image: Any
    dual: Any
    rho: Any
    error: Any  # the distance of the slopes from a subgradient: the target going in, the outcome coming out


@inlined
def code_change(anchor: Any, lag: Any, slope: Any, rho: Any) -> Any:
    """z − anchor, in units where α = 1. Shrinking moves a value towards zero and keeps its phase."""
    value, threshold = anchor + lag + slope * (1 / rho), 1 / rho
    length = squared(value) ** 0.5
    return value * ((length > threshold) * (1 - threshold / (length + (length <= threshold)))) - anchor


@inlined
def relax(old: Any, new: Any) -> Any:
    return old + RELAXATION * (new - old)


@inlined
def next_dual(dual: Any, lag_image: Any, image: Any, spectrum: Any, rho: Any) -> Any:
    return relax(dual, (rho * (lag_image - 2 * image) + spectrum * dual) * (1 / (rho + spectrum)))


@inlined
def code_error(change: Any, lag: Any, rho: Any) -> Any:
    """Summed over the atoms, and with `dual_error` summed over F's columns, this is the squared error."""
    return rho * rho * squared(change - lag)


@inlined
def dual_error(dual: Any, image: Any, spectrum: Any) -> Any:
    return spectrum * squared(image + dual)


@inlined
def steps_until_review(steps_taken: int) -> int:
    """ρ, and the choice of atoms to follow, go stale fastest at the start."""
    return min(2 + steps_taken // 2, 12)


@inlined
def next_rho(rho: Any, weight: Any, count: Any, norm: Any) -> Any:
    """Halfway to weight ÷ the mean modulus in use, which is about the curvature of the ℓ1 term there."""
    return (rho * (weight * count + rho * (count == 0)) / (norm + (count == 0))) ** 0.5


@inlined
def is_settled(error: Any, target: Any, moved: Any, top: Any, rho: Any) -> Any:
    """Whether the squared `error` is on target, or lost in the rounding of the slopes' squared change.

    Single precision errs in z by that change ÷ ρ, and the `top` eigenvalue carries it back to the slopes.
    """
    return (error <= target * target) | (error <= (4e-5 + 1e-8 * top / rho) ** 2 * moved)

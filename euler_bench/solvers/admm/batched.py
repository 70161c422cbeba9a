"""A round of ADMM on all signals and all atoms at once, through the array API: the form for a GPU."""

from euler_bench.numerics.compiled import squared
from euler_bench.numerics.devices import namespace
from euler_bench.solvers.admm.factor import Factor, image_of
from euler_bench.solvers.admm.step import (
    State,
    code_change,
    code_error,
    dual_error,
    is_settled,
    next_dual,
    next_rho,
    relax,
    steps_until_review,
)


def run_round(factor: Factor, state: State, most: int) -> None:
    """Signals that settle early go on with the rest, which costs a GPU less than sorting them out."""
    xp = namespace(state.codes)
    lag, lag_image, dual, rho = state.lag, state.lag_image, state.dual, state.rho[:, None]
    spectrum, adjoint, steps = factor.spectrum, xp.conj(factor.rows).T, 0
    while True:
        for _ in range(steps_until_review(steps)):
            change = code_change(
                state.codes, lag, state.slopes + xp.astype(dual, adjoint.dtype) @ adjoint, rho
            )
            image = image_of(change, factor)
            before, steps = (lag, dual), steps + 1
            dual = next_dual(dual, lag_image, image, spectrum, rho)
            lag, lag_image = relax(lag, change), relax(lag_image, image)
        error = xp.sum(code_error(change, before[0], rho), axis=1)
        error = error + xp.sum(dual_error(before[1], image, spectrum), axis=1)
        moved = xp.sum(spectrum * squared(image), axis=1)
        settled = is_settled(error, state.error, moved, xp.max(spectrum), rho[:, 0])
        moduli = xp.abs(state.codes + change)
        used, norm = xp.sum(xp.sign(moduli), axis=1, keepdims=True), xp.sum(moduli, axis=1, keepdims=True)
        rho = next_rho(rho, factor.weight, used, norm)
        if steps >= most or xp.all(settled):
            break
    state.codes[...], state.lag[...] = state.codes + change, lag - change
    state.lag_image[...], state.dual[...] = lag_image - image, dual + image
    state.rho[...], state.error[...] = rho[:, 0], error**0.5

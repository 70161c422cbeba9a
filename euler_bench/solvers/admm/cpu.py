"""A round of ADMM on the CPU: one signal at a time, over the atoms that it uses or nearly uses.

An atom whose coefficient is zero and stays so takes no part in a step, so this is the same iteration as
the one over all atoms, at a fraction of the work, on rows that stay in the cache.
"""

from typing import Any, NamedTuple

import numpy as np

from euler_bench.numerics.compiled import compiled, inlined, squared
from euler_bench.solvers.admm.factor import Factor
from euler_bench.solvers.admm.step import (
    RELAXATION,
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
from euler_bench.solvers.rows import add_rows, dots, padded, paired_add_rows, paired_dots

_NEAR = 0.93  # atoms whose slope is this share of α or more are followed


class _Products(NamedTuple):
    """F and the single-precision buffers of its products, each also seen as reals."""

    rows: np.ndarray
    unit: Any  # i, or 0 for a real problem
    pair: np.ndarray
    real_pair: np.ndarray
    per_atom: np.ndarray
    real_per_atom: np.ndarray


class _Followed(NamedTuple):
    """One signal's state, packed to the atoms that are followed."""

    atoms: np.ndarray
    moving: np.ndarray
    anchor: np.ndarray
    slope: np.ndarray
    lag: np.ndarray
    change: np.ndarray
    image: np.ndarray


def run_round(factor: Factor, state: State, most: int) -> None:
    (size, rank), single, double = factor.rows.shape, factor.rows.dtype, state.codes.dtype
    pair, per_atom = padded(2, rank, single), np.zeros(size, single)
    unit = 1j if np.iscomplexobj(pair) else 0.0
    products = _Products(factor.rows.view("f"), unit, pair, pair.view("f"), per_atom, per_atom.view("f"))
    (atoms, moving), (anchor, slope, lag, change) = np.zeros((2, size), np.intp), np.zeros((4, size), double)
    followed = _Followed(atoms, moving, anchor, slope, lag, change, np.zeros(rank, double))
    _run_all(products, factor.spectrum, state, factor.weight, most, followed)


@compiled
def _run_all(
    products: _Products, spectrum: np.ndarray, state: State, weight: float, most: int, followed: _Followed
) -> None:
    top = spectrum.max()
    for n in range(len(state.codes)):
        dual, lag_image, rho = state.dual[n], state.lag_image[n], state.rho[n]
        steps, settled = 0, False
        while not settled and steps < most:
            count, began = _choose_atoms(products, state, n, rho, followed), steps
            while not settled and steps - began < steps_until_review(began):
                if steps > began:
                    _correlate(products, followed.atoms, count, dual)
                error, moved = _step(products, spectrum, dual, lag_image, rho, count, followed)
                settled = is_settled(error, state.error[n], moved, top, rho)
                steps += 1
            used, norm = _put_back(state.lag[n], steps - began, count, followed)
            rho = next_rho(rho, weight, used, norm)
        _move_anchor(state, n, count, followed)
        state.rho[n], state.error[n] = rho, np.sqrt(error)


@inlined
def _choose_atoms(products: _Products, state: State, n: int, rho: float, followed: _Followed) -> int:
    atoms, size = followed.atoms, len(followed.atoms)
    for j in range(size):
        atoms[j] = j
    _correlate(products, atoms, size, state.dual[n])
    count = 0
    for j in range(size):
        atoms[count] = j
        slope = rho * state.lag[n, j] + state.slopes[n, j] + products.per_atom[j]
        count += (squared(state.codes[n, j]) > 0) | (squared(slope) > _NEAR**2)
    for i in range(count):
        j = atoms[i]
        followed.anchor[i], followed.slope[i] = state.codes[n, j], state.slopes[n, j]
        followed.lag[i], products.per_atom[i] = state.lag[n, j], products.per_atom[j]
    return count


@inlined
def _step(
    products: _Products,
    spectrum: np.ndarray,
    dual: np.ndarray,
    lag_image: np.ndarray,
    rho: float,
    count: int,
    followed: _Followed,
) -> tuple[float, float]:
    """Returns the squared error, and the squared change of the slopes since the anchor."""
    lag, change, image = followed.lag, followed.change, followed.image
    error, moved = 0.0, 0.0
    for i in range(count):
        change[i] = code_change(followed.anchor[i], lag[i], followed.slope[i] + products.per_atom[i], rho)
        error += code_error(change[i], lag[i], rho)
        lag[i] = relax(lag[i], change[i])
    moving = 0
    for i in range(count):
        followed.moving[moving], products.per_atom[moving] = followed.atoms[i], change[i]
        moving += squared(change[i]) > 0
    _combine(products, followed.moving, moving, image)
    for k in range(len(image)):
        error += dual_error(dual[k], image[k], spectrum[k])
        moved += spectrum[k] * squared(image[k])
        dual[k] = next_dual(dual[k], lag_image[k], image[k], spectrum[k], rho)
        lag_image[k] = relax(lag_image[k], image[k])
    return error, moved


@inlined
def _put_back(lag: np.ndarray, steps: int, count: int, followed: _Followed) -> tuple[int, float]:
    """Bring every atom's lag up to date. Returns the code's number of atoms and its ℓ1 norm."""
    decay = (1 - RELAXATION) ** steps
    for j in range(len(lag)):
        lag[j] *= decay
    used, norm = 0, 0.0
    for i in range(count):
        lag[followed.atoms[i]] = followed.lag[i]
        modulus = np.sqrt(squared(followed.anchor[i] + followed.change[i]))
        used += modulus > 0
        norm += modulus
    return used, norm


@inlined
def _move_anchor(state: State, n: int, count: int, followed: _Followed) -> None:
    for i in range(count):
        state.codes[n, followed.atoms[i]] += followed.change[i]
        state.lag[n, followed.atoms[i]] -= followed.change[i]
    for k in range(len(followed.image)):
        state.lag_image[n, k] -= followed.image[k]
        state.dual[n, k] += followed.image[k]


@inlined
def _correlate(products: _Products, atoms: np.ndarray, count: int, dual: np.ndarray) -> None:
    """per_atom = dual · F[atoms]ᴴ."""
    for k in range(len(dual)):
        products.pair[0, k], products.pair[1, k] = dual[k], -products.unit * dual[k]
    if products.unit == 0:
        dots(products.rows, atoms, count, len(dual), products.real_pair, products.real_per_atom)
    else:
        paired_dots(products.rows, atoms, count, products.real_pair, products.real_per_atom)


@inlined
def _combine(products: _Products, atoms: np.ndarray, count: int, out: np.ndarray) -> None:
    """out = per_atom · F[atoms]."""
    for k in range(len(out)):
        products.pair[0, k] = products.pair[1, k] = 0
    if products.unit == 0:
        add_rows(products.rows, atoms, count, len(out), products.real_per_atom, products.real_pair)
    else:
        paired_add_rows(products.rows, atoms, count, products.real_per_atom, products.real_pair)
    for k in range(len(out)):
        out[k] = products.pair[0, k] + products.unit * products.pair[1, k]

"""Newton's method on a working set: exact codes for complex problems with few atoms in use.

Since |z| = min (|z|²/η + η)/2 over η ≥ 0, the problem is to minimise over the moduli η the smooth,
convex f(η) = (α·Ση − Re cᴴz)/2, where z = η·g/α and g = (I + Gη/α)⁻¹c is the slope. Algorithm 1 is
the fixed point η ← |z| of the same function; here its Hessian is used.
"""

import numpy as np

from euler_bench.numerics.compiled import compiled, inlined, product, squared
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.duplicates import ROUNDING
from euler_bench.solvers.problems import Attempt, Problems, Solution

_ENTRANTS = 3  # violators admitted at a step, at least


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁ over complex z, exactly, from the attempt's codes."""
    codes, slopes = attempt.start.copy(), np.empty_like(attempt.start)
    for correlation, code, slope in zip(problems.correlations, codes, slopes, strict=True):
        _solve_one(dictionary.padded_gram, correlation, problems.alpha, attempt.atoms[-1], code, slope)
    return Solution(codes, problems.gaps(codes, slopes))


@compiled
def _solve_one(
    gram: np.ndarray, c: np.ndarray, alpha: float, limit: int, code: np.ndarray, slopes: np.ndarray
) -> None:
    excess = np.zeros(len(c))
    atoms = np.array([j for j in range(len(c)) if code[j] != 0], np.intp)
    moduli = np.array([abs(code[j]) for j in atoms])
    noise = 0.0
    for j in range(len(c)):
        noise = max(noise, ROUNDING * np.sqrt(squared(c[j])))
    last_worst = np.inf
    for steps_left in range(100 + len(c), -1, -1):
        _fill_slopes(gram, c, atoms, code, slopes)
        worst = _violations(slopes, alpha, atoms, excess)
        # Once it converges quadratically, a step that gains nothing has met the rounding floor.
        if worst <= noise or last_worst <= worst <= 1e3 * noise or len(atoms) > limit or not steps_left:
            return
        last_worst = worst
        atoms, moduli = _admit(gram, atoms, moduli, excess, max(noise, worst / 4))
        values = _step(gram, c, alpha, atoms, moduli)
        kept = 0
        for i in range(len(atoms)):
            code[atoms[i]] = values[i]
            atoms[kept], moduli[kept] = atoms[i], moduli[i]
            kept += moduli[i] > 0
        atoms, moduli = atoms[:kept], moduli[:kept]


@inlined
def _fill_slopes(
    gram: np.ndarray, c: np.ndarray, atoms: np.ndarray, code: np.ndarray, slopes: np.ndarray
) -> None:
    for j in range(len(c)):
        slopes[j] = c[j]
    for atom in atoms:
        value = code[atom]
        for j in range(len(c)):
            slopes[j] -= product(value, gram[atom, j])


@inlined
def _violations(slopes: np.ndarray, alpha: float, atoms: np.ndarray, excess: np.ndarray) -> float:
    """Fill `excess` with |slope| − α for the unused atoms. Returns the worst violation of any atom."""
    for j in range(len(slopes)):
        excess[j] = np.sqrt(squared(slopes[j])) - alpha
    worst = 0.0
    for atom in atoms:
        worst = max(worst, abs(excess[atom]))
        excess[atom] = 0
    for j in range(len(slopes)):
        worst = max(worst, excess[j])
    return worst


@compiled
def _admit(
    gram: np.ndarray, atoms: np.ndarray, moduli: np.ndarray, excess: np.ndarray, bar: float
) -> tuple[np.ndarray, np.ndarray]:
    size = len(atoms)
    room = size + _ENTRANTS + size // 4
    more_atoms, more_moduli = np.zeros(room, np.intp), np.zeros(room)
    for i in range(size):
        more_atoms[i], more_moduli[i] = atoms[i], moduli[i]
    while size < room:
        atom = excess.argmax()
        if excess[atom] <= bar:
            break
        more_atoms[size] = atom
        if size == 0:  # exact for one atom; from zero, Newton's steps would be short
            more_moduli[0] = excess[atom] / gram[atom, atom].real
        excess[atom] = 0
        size += 1
    return more_atoms[:size], more_moduli[:size]


@compiled
def _step(gram: np.ndarray, c: np.ndarray, alpha: float, atoms: np.ndarray, moduli: np.ndarray) -> np.ndarray:
    """Improve `moduli` in place, and return the coefficients that go with them."""
    size = len(atoms)
    system = np.empty((size + 1, size), gram.dtype)  # G on the working set, then c
    for i in range(size):
        system[size, i] = c[atoms[i]]
        for j in range(size):
            system[i, j] = gram[atoms[i], atoms[j]]
    value, values, lower, roots = _evaluate(system, moduli, alpha)
    hessian, descent = _derivatives(system, values, lower, roots, alpha)
    goal, origin = _bounded_minimum(hessian, descent, moduli), moduli.copy()
    for halvings in range(30):
        for i in range(size):
            moduli[i] = origin[i] + (goal[i] - origin[i]) / 2**halvings
        new_value, values, _, _ = _evaluate(system, moduli, alpha)
        if new_value <= value + ROUNDING * abs(value):
            break
    return values


@compiled
def _evaluate(
    system: np.ndarray, moduli: np.ndarray, alpha: float
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """f, z, and the L and S of I + SGS = LLᴴ, with S = √(η/α)."""
    size = len(moduli)
    roots, lower, values = np.empty(size), np.empty((size, size), system.dtype), np.empty(size, system.dtype)
    for i in range(size):
        roots[i] = np.sqrt(moduli[i] / alpha)
        values[i] = roots[i] * system[size, i]
        for j in range(i + 1):
            lower[i, j] = product(system[j, i], roots[i] * roots[j]) + (i == j)
    _cholesky(lower, size)
    _forward(lower, values, size)
    value = 0.0
    for i in range(size):
        value += (alpha * moduli[i] - squared(values[i])) / 2
    _backward(lower, values, size)
    for i in range(size):
        values[i] *= roots[i]
    return value, values, lower, roots


@compiled
def _derivatives(
    system: np.ndarray, values: np.ndarray, lower: np.ndarray, roots: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """f's Hessian (lower half) and its negative gradient, both times α²."""
    size = len(values)
    slopes, solved = system[size].copy(), np.empty((size, size), system.dtype)
    for i in range(size):
        for j in range(size):
            slopes[j] -= product(values[i], system[i, j])
            solved[i, j] = product(system[i, j], roots[j])
        _forward(lower, solved[i], size)
    hessian, descent = np.empty((size, size)), np.empty(size)
    for i in range(size):
        descent[i] = alpha * (squared(slopes[i]) - alpha**2) / 2
        for j in range(i + 1):
            schur = system[j, i] - _dot(solved[j], solved[i], size)
            hessian[i, j] = product(product(slopes[i].conjugate(), schur), slopes[j]).real
        # Parallel atoms make it singular.
        hessian[i, i] += ROUNDING * system[i, i].real * max(squared(slopes[i]), alpha**2)
    return hessian, descent


@compiled
def _bounded_minimum(hessian: np.ndarray, descent: np.ndarray, moduli: np.ndarray) -> np.ndarray:
    """Go down the quadratic model, fixing at zero each modulus that gets there."""
    point, free = moduli.copy(), np.arange(len(moduli))
    lower, move = np.empty(hessian.shape), np.empty(len(moduli))
    for size in range(len(moduli), 0, -1):
        for i in range(size):
            move[i] = descent[free[i]]
            for j in range(i + 1):
                lower[i, j] = hessian[free[i], free[j]]
        _cholesky(lower, size)
        _forward(lower, move, size)
        _backward(lower, move, size)
        share, blocking = 1.0, -1
        for i in range(size):
            if point[free[i]] + share * move[i] < 0:
                share, blocking = -point[free[i]] / move[i], i
        for i in range(size):
            point[free[i]] = max(point[free[i]] + share * move[i], 0.0)
            descent[free[i]] *= 1 - share
        if blocking < 0:
            break
        point[free[blocking]] = 0
        for i in range(blocking, size - 1):
            free[i] = free[i + 1]
    return point


# These systems are so small that a call into LAPACK would cost more than solving them.


@inlined
def _dot(x: np.ndarray, y: np.ndarray, count: int) -> complex:
    total = x.dtype.type(0)
    for k in range(count):
        total += product(x[k], y[k].conjugate())
    return total


@compiled
def _cholesky(lower: np.ndarray, size: int) -> None:
    for i in range(size):
        for j in range(i):
            lower[i, j] = product(lower[i, j] - _dot(lower[i], lower[j], j), 1 / lower[j, j].real)
        diagonal = lower[i, i].real
        lower[i, i] = np.sqrt(max(diagonal - _dot(lower[i], lower[i], i).real, ROUNDING * abs(diagonal)))


@compiled
def _forward(lower: np.ndarray, x: np.ndarray, size: int) -> None:
    for i in range(size):
        rest = x[i]
        for k in range(i):
            rest -= product(lower[i, k], x[k])
        x[i] = rest * (1 / lower[i, i].real)


@compiled
def _backward(lower: np.ndarray, x: np.ndarray, size: int) -> None:
    for i in range(size - 1, -1, -1):
        x[i] *= 1 / lower[i, i].real
        for k in range(i):
            x[k] -= product(lower[i, k].conjugate(), x[i])

"""An exact active-set solver for real problems with few atoms in use.

The code is always optimal on its support S. A violating atom enters along the line that keeps it so,
and an atom that reaches zero on the way leaves first (as in Goldfarb and Idnani's method), so a singular
G_SS is never factored. The factor is a square R with RᵀR = G_SS⁻¹: an entry appends a row, and an exit
is one Householder reflection.
"""

from typing import NamedTuple

import numpy as np

from euler_bench.numerics.compiled import compiled, inlined
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.duplicates import ROUNDING
from euler_bench.solvers.problems import Attempt, Problems, Solution
from euler_bench.solvers.rows import add_rows, add_scaled, add_squared, clear, padded

_GROUPS = 16  # a pass over all atoms proposes the worst violator of each group: atom number modulo this
_KEPT_VIOLATION = 0.3  # what a candidate must still show, of the worst violation, when its turn comes
_MOST_MISSES = 4  # candidates that fail that test before the rest are given up as stale
_SMALLEST_PIVOT = 1e-13  # relative to the atom's squared length
_NUMBER_BITS = 2**15 - 1  # room for MAX_GRAM


class _Support(NamedTuple):
    """One entry for each atom in use."""

    factor: np.ndarray  # R, zero outside its leading square
    widths: np.ndarray  # where each row's zeros begin: exits are rare, so R is nearly triangular
    counting: np.ndarray  # 0, 1, 2, …
    atoms: np.ndarray
    values: np.ndarray
    signs: np.ndarray
    column: np.ndarray  # G[S, j] for the entering atom j
    normal: np.ndarray  # of a reflection
    direction: np.ndarray  # G_SS⁻¹ · column


class _Search(NamedTuple):
    """The search for violators reads the most memory, so it runs in single precision until it finds none."""

    rough_gram: np.ndarray
    rough_fitted: np.ndarray
    fitted: np.ndarray  # zG
    excess: np.ndarray  # |slope| − α
    excess_bits: np.ndarray
    candidates: np.ndarray
    alpha: float


def solve(dictionary: Dictionary, problems: Problems, attempt: Attempt) -> Solution:
    """Minimise ½‖zA − b‖² + α‖z‖₁ over real z, exactly and from zero."""
    correlations, size = problems.correlations, dictionary.size
    limit = min(attempt.atoms[-1], size, dictionary.dimensions + 32)  # rounding can take it past the rank
    widths, counting, atoms = np.tile(np.arange(limit), (3, 1))
    support = _Support(padded(limit + 3, limit, float), widths, counting, atoms, *padded(5, limit, float))
    fitted, excess = padded(2, size + -size % _GROUPS, float)
    rough = dictionary.rough_gram, padded(1, size, np.float32)[0]
    search = _Search(
        *rough,
        fitted,
        excess,
        excess.view(np.int64),
        np.zeros(_GROUPS, np.int64),
        problems.alpha,
    )
    codes, slopes = np.zeros(correlations.shape), np.empty(correlations.shape)
    _solve_all(dictionary.padded_gram, correlations, support, search, codes, slopes)
    return Solution(codes, problems.gaps(codes, slopes))


@compiled
def _solve_all(
    gram: np.ndarray,
    correlations: np.ndarray,
    support: _Support,
    search: _Search,
    codes: np.ndarray,
    slopes: np.ndarray,
) -> None:
    for n, c in enumerate(correlations):
        size = _solve_one(gram, c, support, search)
        for j in range(len(c)):
            slopes[n, j] = c[j] - search.fitted[j]
        for i in range(size):
            codes[n, support.atoms[i]] = support.values[i]
            clear(support.factor, i * support.factor.shape[1], size)


@inlined
def _solve_one(gram: np.ndarray, c: np.ndarray, support: _Support, search: _Search) -> int:
    """Returns the size of the support, and leaves its zG in `search.fitted`."""
    steepest = 0.0
    for j in range(len(c)):
        steepest = max(steepest, abs(c[j]))
    # Parallel atoms would swap places for ever if rounding could count as a violation.
    noise = ROUNDING * steepest / 4
    size = _descend(gram, search.rough_gram, search.rough_fitted, c, noise, 0, support, search)
    size = _descend(gram, gram, search.fitted, c, noise, size, support, search)
    if _refine(c, noise, size, support, search):
        size = _descend(gram, gram, search.fitted, c, noise, size, support, search)
    return size


@inlined
def _descend(
    gram: np.ndarray,
    scanned: np.ndarray,
    fitted: np.ndarray,
    c: np.ndarray,
    noise: float,
    size: int,
    support: _Support,
    search: _Search,
) -> int:
    """Admit violators of |c − zG| ≤ α until a scan with the matrix `scanned` finds none that is real."""
    for passes_left in range(100 + 2 * len(c), -1, -1):
        _scan(scanned, fitted, c, size, support, search)
        if not passes_left:
            break
        size, admitted = _admit_candidates(gram, c, noise, size, support, search)
        if not admitted:
            break
    return size


@inlined
def _admit_candidates(
    gram: np.ndarray, c: np.ndarray, noise: float, size: int, support: _Support, search: _Search
) -> tuple[int, int]:
    """Worst first. Each entry changes z, so a candidate is tested again. Returns the size and the count."""
    atom, excess = _take_worst(search)
    bar, admitted, misses = max(noise, _KEPT_VIOLATION * excess), 0, 0
    while excess > bar and misses < _MOST_MISSES and size < len(support.atoms):
        slope = c[atom] - _gather(gram, atom, size, support)
        violation = _violation(slope, search)
        if violation > bar:
            size = _enter(gram, atom, np.sign(slope), violation, size, support)
            admitted += 1
        else:
            misses += 1
        atom, excess = _take_worst(search)
    return size, admitted


@inlined
def _violation(slope: float, search: _Search) -> float:
    return abs(slope) - search.alpha


@inlined
def _scan(
    gram: np.ndarray, fitted: np.ndarray, c: np.ndarray, size: int, support: _Support, search: _Search
) -> None:
    """Find each group's worst violator."""
    excess, bits, candidates = search.excess, search.excess_bits, search.candidates
    clear(fitted, 0, len(c))
    add_rows(gram, support.atoms, size, len(c), support.values, fitted)
    for j in range(len(c)):
        excess[j] = _violation(c[j] - fitted[j], search)
    for i in range(size):
        excess[support.atoms[i]] = 0.0
    # Positive floats sort as their bits do. With the atom's number in the last bits, a maximum finds both.
    for group in range(_GROUPS):
        candidates[group] = 0
    for row in range(len(excess) // _GROUPS):
        for group in range(_GROUPS):
            at = np.uintp(row * _GROUPS + group)  # unsigned, or numba would test for a negative index
            candidates[group] = max(candidates[group], bits[at] & ~_NUMBER_BITS | np.int64(at))


@inlined
def _take_worst(search: _Search) -> tuple[int, float]:
    worst = 0
    for group in range(_GROUPS):
        worst = max(worst, search.candidates[group])
    atom = worst & _NUMBER_BITS
    excess = search.excess[atom]
    search.candidates[atom % _GROUPS], search.excess[atom] = 0, 0.0
    return atom, excess


@inlined
def _gather(gram: np.ndarray, atom: int, size: int, support: _Support) -> float:
    """Fill `support.column`, and return (Gz) at the atom."""
    fitted = 0.0
    for i in range(size):
        support.column[i] = gram[atom, support.atoms[i]]
        fitted += support.column[i] * support.values[i]
    return fitted


@inlined
def _apply_inverse(size: int, support: _Support) -> float:
    """direction = G_SS⁻¹ · column. Returns column · direction."""
    clear(support.direction, 0, size)
    return add_squared(support.factor, support.widths, size, support.column, support.direction)


@inlined
def _enter(gram: np.ndarray, atom: int, sign: float, violation: float, size: int, support: _Support) -> int:
    """Grow the atom's coefficient until its violation is gone. Returns the new size of the support."""
    values, direction = support.values, support.direction
    grown = 0.0
    while True:
        pivot = max(gram[atom, atom] - _apply_inverse(size, support), _SMALLEST_PIVOT * gram[atom, atom])
        step, leaving = max(violation, 0.0) / pivot, -1
        for i in range(size):
            shrinkage = sign * direction[i] * support.signs[i]
            if step * shrinkage > abs(values[i]):
                step, leaving = abs(values[i]) / shrinkage, i
        add_scaled(values, 0, -step * sign, direction, size)
        grown += step
        if leaving < 0:
            break
        violation -= step * pivot
        size = _leave(leaving, size, support)
    scale = 1 / np.sqrt(pivot)
    add_scaled(support.factor, size * support.factor.shape[1], -scale, direction, size)
    support.factor[size, size], support.widths[size] = scale, size + 1
    support.atoms[size], support.signs[size], values[size] = atom, sign, sign * grown
    return size + 1


@inlined
def _leave(position: int, size: int, support: _Support) -> int:
    """Reflect R so that the atom appears in its last row only, then cut off that row and the atom."""
    factor, normal, mixed, last = support.factor, support.normal, support.direction, size - 1
    squared = 0.0
    for i in range(size):
        normal[i] = factor[i, position]
        squared += normal[i] ** 2
        if squared:
            support.widths[i] = last
    clear(mixed, 0, size)
    length = np.copysign(np.sqrt(squared), normal[last])
    normal[last] += length
    add_rows(factor, support.counting, size, size, normal, mixed)
    scale = -1 / (length * normal[last])
    for i in range(last):
        if normal[i]:
            add_scaled(factor, i * factor.shape[1], scale * normal[i], mixed, size)
    for i in range(last):
        factor[i, position] = factor[i, last]
        factor[i, last] = 0.0
    clear(factor, last * factor.shape[1], size)
    support.atoms[position], support.signs[position] = support.atoms[last], support.signs[last]
    support.values[position], support.column[position] = support.values[last], support.column[last]
    return last


@inlined
def _refine(c: np.ndarray, noise: float, size: int, support: _Support, search: _Search) -> bool:
    """Remove the drift that rounding left on the support. False if there was none to speak of."""
    drift = 0.0
    for i in range(size):
        atom = support.atoms[i]
        support.column[i] = c[atom] - search.fitted[atom] - search.alpha * support.signs[i]
        drift = max(drift, abs(support.column[i]))
    if drift <= noise:
        return False
    _apply_inverse(size, support)
    for i in range(size):
        if (support.values[i] + support.direction[i]) * support.signs[i] < 0:
            return False
    add_scaled(support.values, 0, 1.0, support.direction, size)
    return True

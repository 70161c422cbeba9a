"""An exact active-set solver for real problems with few atoms in use.

The code is always optimal on its support S. A violating atom enters along the line that keeps it so,
and an atom that reaches zero on the way leaves first (as in Goldfarb and Idnani's method), so a singular
G_SS is never factored. The factor is a square R with RᵀR = G_SS⁻¹: an entry appends a row, and an exit
is one Householder reflection.
"""

from typing import NamedTuple

import numpy as np

from euler_bench.compiled import compiled, inlined
from euler_bench.solvers.dictionary import ROUNDING, Dictionary
from euler_bench.solvers.rows import add_outer, add_rows, dots, padded

_CANDIDATES = 16  # violators taken from one pass over all atoms
_KEPT_VIOLATION = 0.3  # what a candidate must still show, of the worst violation, when its turn comes
_SMALLEST_PIVOT = 1e-13  # relative to the atom's squared length


class _Work(NamedTuple):
    factor: np.ndarray  # R, zero outside its leading square
    counting: np.ndarray  # 0, 1, 2, …
    support: np.ndarray
    values: np.ndarray
    signs: np.ndarray
    column: np.ndarray  # G[S, j] for the entering atom j
    half: np.ndarray  # R · column
    direction: np.ndarray  # G_SS⁻¹ · column
    fitted: np.ndarray  # Gz, over all atoms
    excess: np.ndarray
    candidates: np.ndarray


def solve(
    dictionary: Dictionary, correlations: np.ndarray, alpha: float, limit: int, positive: bool
) -> np.ndarray:
    """Codes of at most `limit` atoms. A signal that needs more gets an unfinished one."""
    limit = min(limit, dictionary.size)
    work = _Work(
        padded(limit, limit, float),
        np.arange(limit),
        np.zeros(limit, np.intp),
        *padded(5, limit, float),
        *padded(2, dictionary.size, float),
        np.zeros(dictionary.size, np.intp),
    )
    codes = np.zeros(correlations.shape)
    _solve_all(dictionary.padded_gram, correlations, alpha, positive, work, codes)
    return codes


@compiled
def _solve_all(
    gram: np.ndarray, correlations: np.ndarray, alpha: float, positive: bool, work: _Work, codes: np.ndarray
) -> None:
    for n in range(len(correlations)):
        size = _solve_one(gram, correlations[n], alpha, positive, work)
        for i in range(size):
            codes[n, work.support[i]] = work.values[i]
            for k in range(size):
                work.factor[i, k] = 0.0


@inlined
def _solve_one(gram: np.ndarray, c: np.ndarray, alpha: float, positive: bool, work: _Work) -> int:
    largest = 0.0
    for j in range(len(c)):
        largest = max(largest, abs(c[j]))
    # Duplicate atoms would swap places for ever if rounding could count as a violation.
    noise = ROUNDING * largest / 4
    size, refined = 0, False
    for _ in range(100 + 2 * len(c)):
        count, worst = _find_violators(gram, c, alpha, noise, positive, size, work)
        entered = False
        for k in range(count):
            atom = work.candidates[k]
            slope = c[atom] - _gather(gram, atom, size, work)
            violation = (slope if positive else abs(slope)) - alpha
            if violation > max(noise, _KEPT_VIOLATION * worst):
                if size == len(work.support):
                    return size
                size = _enter(gram, atom, np.sign(slope), violation, size, work)
                entered = True
        if not entered:
            if refined or not _refine(c, alpha, noise, size, work):
                break
            refined = True
    return size


@inlined
def _find_violators(
    gram: np.ndarray, c: np.ndarray, alpha: float, noise: float, positive: bool, size: int, work: _Work
) -> tuple[int, float]:
    """Put the worst violators into `work.candidates`, worst first."""
    fitted, excess, candidates = work.fitted, work.excess, work.candidates
    for j in range(len(fitted)):
        fitted[j] = 0.0
    add_rows(gram, work.support, size, len(c), work.values, fitted)
    for j in range(len(c)):
        excess[j] = (c[j] - fitted[j] if positive else abs(c[j] - fitted[j])) - alpha
    for i in range(size):
        excess[work.support[i]] = 0.0
    bar, count = noise, 0
    for j in range(len(c)):
        if excess[j] > bar:
            count = min(count + 1, _CANDIDATES)
            place = count - 1
            while place and excess[candidates[place - 1]] < excess[j]:
                candidates[place] = candidates[place - 1]
                place -= 1
            candidates[place] = j
            bar = max(bar, _KEPT_VIOLATION * excess[candidates[0]])
            if count == _CANDIDATES:
                bar = max(bar, excess[candidates[count - 1]])
    return count, excess[candidates[0]]


@inlined
def _gather(gram: np.ndarray, atom: int, size: int, work: _Work) -> float:
    """Fill `work.column`, and return (Gz) at the atom."""
    fitted = 0.0
    for i in range(size):
        work.column[i] = gram[atom, work.support[i]]
        fitted += work.column[i] * work.values[i]
    return fitted


@inlined
def _apply_inverse(size: int, work: _Work) -> float:
    """direction = G_SS⁻¹ · column. Returns column · direction."""
    dots(work.factor, work.counting, size, size, work.column, work.half)
    explained = 0.0
    for i in range(size):
        explained += work.half[i] ** 2
        work.direction[i] = 0.0
    add_rows(work.factor, work.counting, size, size, work.half, work.direction)
    return explained


@inlined
def _enter(gram: np.ndarray, atom: int, sign: float, violation: float, size: int, work: _Work) -> int:
    """Grow the atom's coefficient until its violation is gone. Returns the new size of the support."""
    values, direction = work.values, work.direction
    grown = 0.0
    while True:
        pivot = max(gram[atom, atom] - _apply_inverse(size, work), _SMALLEST_PIVOT * gram[atom, atom])
        step, leaving = max(violation, 0.0) / pivot, -1
        for i in range(size):
            shrinkage = sign * direction[i] * work.signs[i]
            if step * shrinkage > abs(values[i]):
                step, leaving = abs(values[i]) / shrinkage, i
        for i in range(size):
            values[i] -= step * sign * direction[i]
        grown += step
        if leaving < 0:
            break
        violation -= step * pivot
        size = _leave(leaving, size, work)
    scale = 1 / np.sqrt(pivot)
    for i in range(size):
        work.factor[size, i] = -scale * direction[i]
    work.factor[size, size] = scale
    work.support[size], work.signs[size], values[size] = atom, sign, sign * grown
    return size + 1


@inlined
def _leave(position: int, size: int, work: _Work) -> int:
    """Reflect R so that the atom appears in its last row only, then cut off that row and the atom."""
    factor, normal, mixed, last = work.factor, work.half, work.direction, size - 1
    squared = 0.0
    for i in range(size):
        normal[i] = factor[i, position]
        squared += normal[i] ** 2
        mixed[i] = 0.0
    length = np.copysign(np.sqrt(squared), normal[last])
    normal[last] += length
    add_rows(factor, work.counting, size, size, normal, mixed)
    scale = -1 / (length * normal[last])
    for i in range(last):
        normal[i] *= scale
    for i in range(size, min(size + 8, len(mixed))):
        mixed[i] = 0.0
    add_outer(factor, last, size, normal, mixed)
    for i in range(size):
        factor[i, position] = factor[i, last]
        factor[i, last] = 0.0
    for i in range(size):
        factor[last, i] = 0.0
    work.support[position], work.signs[position] = work.support[last], work.signs[last]
    work.values[position], work.column[position] = work.values[last], work.column[last]
    return last


@inlined
def _refine(c: np.ndarray, alpha: float, noise: float, size: int, work: _Work) -> bool:
    """Remove the drift that rounding left on the support. False if there was none to speak of."""
    drift = 0.0
    for i in range(size):
        atom = work.support[i]
        work.column[i] = c[atom] - work.fitted[atom] - alpha * work.signs[i]
        drift = max(drift, abs(work.column[i]))
    if drift <= noise:
        return False
    _apply_inverse(size, work)
    for i in range(size):
        if (work.values[i] + work.direction[i]) * work.signs[i] < 0:
            return False
    for i in range(size):
        work.values[i] += work.direction[i]
    return True

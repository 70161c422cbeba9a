"""Which atoms are the first of those that are equal up to rounding."""

import numpy as np

from euler_bench.numerics.compiled import compiled

ROUNDING = 1e-14  # the error of an inner product, relative to the two lengths


def first_atoms(atoms: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Along an arbitrary direction, equal atoms are neighbours."""
    direction = np.random.default_rng(0).normal(size=atoms.shape[1])
    places = (atoms @ (direction / np.linalg.norm(direction))).real
    order = np.argsort(places)
    allowed = ROUNDING * lengths[order[1:]]
    repeats = np.diff(places[order]) <= allowed
    for i in np.flatnonzero(repeats):
        repeats[i] = np.linalg.norm(atoms[order[i]] - atoms[order[i + 1]]) <= allowed[i]
    return np.sort(np.minimum.reduceat(order, np.flatnonzero(np.append(True, ~repeats))))


@compiled
def first_in_gram(gram: np.ndarray) -> np.ndarray:
    size = len(gram)
    squared = np.array([gram[i, i].real for i in range(size)])
    first = np.ones(size, np.bool_)
    for i in range(size):
        # Equal atoms have equal rows in G, which tells them from those that are merely very close.
        bar, close = squared[i] * (4 * ROUNDING - 1), 0
        for j in range(i):
            close += squared[j] - 2 * gram[i, j].real <= bar
        for j in range(i if close else 0):
            if squared[j] - 2 * gram[i, j].real <= bar and first[j]:
                k = 0
                while k < size and abs(gram[i, k] - gram[j, k]) <= ROUNDING * np.sqrt(
                    squared[i] * squared[k]
                ):
                    k += 1
                if k == size:
                    first[i] = False
                    break
    return np.flatnonzero(first)

"""What a code says about each class."""

import numpy as np
from scipy.sparse import csr_array

from euler_bench.numerics.compiled import compiled
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Problems


def squared_class_residuals(
    dictionary: Dictionary, problems: Problems, codes: np.ndarray, classes: np.ndarray, count: int
) -> np.ndarray:
    """‖b − δ_c(z)A‖² for each of `count` classes."""
    energies = np.ascontiguousarray(problems.energies)
    if dictionary.has_gram:
        return _from_gram(dictionary.padded_gram, problems.correlations, energies, codes, classes, count)
    out = np.tile(energies[:, None], count)
    for n, code in enumerate(codes):
        used = np.flatnonzero(code != 0)
        present, places = np.unique(classes[used], return_inverse=True)
        parts = csr_array((code[used], (places, used)), (len(present), len(code))) @ dictionary.atoms
        out[n, present] += np.vecdot(parts, parts - 2 * problems.signals[n]).real
    return out


@compiled
def _from_gram(
    gram: np.ndarray,
    correlations: np.ndarray,
    energies: np.ndarray,
    codes: np.ndarray,
    classes: np.ndarray,
    count: int,
) -> np.ndarray:
    out = np.empty((len(codes), count))
    # The atoms in use so far, as one linked list a class.
    latest, earlier = np.empty(count, np.intp), np.empty(len(classes), np.intp)
    for n in range(len(codes)):
        for c in range(count):
            out[n, c], latest[c] = energies[n], -1
        for j in range(len(classes)):
            if codes[n, j] != 0:
                fitted = codes[n, j] * gram[j, j] / 2
                other = earlier[j] = latest[classes[j]]
                while other >= 0:
                    fitted += codes[n, other] * gram[other, j]
                    other = earlier[other]
                out[n, classes[j]] += 2 * ((fitted - correlations[n, j]) * codes[n, j].conjugate()).real
                latest[classes[j]] = j
    return out


def class_sums(values: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """Add up the columns of each class."""
    bins = (np.arange(len(values))[:, None] * count + classes).ravel()
    return np.bincount(bins, values.ravel(), len(values) * count).reshape(len(values), count)


def concentration(codes: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """Wright's index: 1 for a code within one class; 0 for one spread evenly over all, or all zero."""
    norms = class_sums(abs(codes), classes, count)
    totals = norms.sum(axis=1)
    shares = norms.max(axis=1) / np.where(totals > 0, totals, 1)
    return shares if count == 1 else np.clip((count * shares - 1) / (count - 1), 0, 1)

"""The steps of dictionary learning: greedy codes, and atoms that fit their codes."""

import numpy as np

from euler_bench.numerics.compiled import compiled


@compiled
def fit_atoms(atoms: np.ndarray, gram: np.ndarray, targets: np.ndarray, sweeps: int) -> None:
    """Lower ‖X − ZD‖² over atoms D of length at most 1, in place. `gram` is ZᵀZ, and `targets` is ZᵀX."""
    atom = np.empty(atoms.shape[1])
    for _ in range(sweeps):
        for i in range(len(atoms)):
            if gram[i, i] <= 0:  # no code uses it
                continue
            atom[:] = targets[i]
            for j in range(len(atoms)):
                if j != i:
                    for k in range(len(atom)):
                        atom[k] -= gram[i, j] * atoms[j, k]
            atoms[i] = atom / max(gram[i, i], np.sqrt((atom * atom).sum()))


@compiled
def matching_pursuit(gram: np.ndarray, correlations: np.ndarray, count: int) -> np.ndarray:
    """Return codes of up to `count` unit atoms each, by orthogonal matching pursuit."""
    size = len(gram)
    codes, chosen, shares = np.zeros(correlations.shape), np.empty(count, np.intp), np.empty(count)
    basis = np.empty((count, size))  # each atom's product with the chosen ones, once those are orthonormal
    for n in range(len(codes)):
        slopes, used = correlations[n].copy(), 0
        noise = 1e-10 * np.abs(slopes).max()
        while used < count:
            best = np.abs(slopes).argmax()
            row = basis[used]
            row[:] = gram[best]
            for i in range(used):
                weight, earlier = basis[i, best], basis[i]
                for k in range(size):
                    row[k] -= weight * earlier[k]
            if abs(slopes[best]) <= noise or row[best] < 1e-10:
                break
            scale = 1 / np.sqrt(row[best])
            chosen[used], shares[used] = best, slopes[best] * scale
            for k in range(size):
                row[k] *= scale
                slopes[k] -= shares[used] * row[k]
            used += 1
        for i in range(used - 1, -1, -1):
            rest = shares[i]
            for j in range(i + 1, used):
                rest -= basis[i, chosen[j]] * codes[n, chosen[j]]
            codes[n, chosen[i]] = rest / basis[i, chosen[i]]
    return codes


def k_svd(samples: np.ndarray, atoms: np.ndarray, count: int, rounds: int) -> np.ndarray:
    """Return unit atoms that code the samples with `count` each, starting from these.

    One step of the power method stands for each atom's SVD, as in Rubinstein et al.'s toolbox.
    """
    atoms = atoms / np.maximum(np.linalg.norm(atoms, axis=1, keepdims=True), 1e-300)
    for _ in range(rounds):
        _refit_each(
            samples.copy(), atoms, matching_pursuit(atoms @ atoms.T, samples @ atoms.T, count).T.copy()
        )
    return atoms


@compiled
def _refit_each(misfits: np.ndarray, atoms: np.ndarray, uses: np.ndarray) -> None:
    """`misfits` are the samples at first, and `uses` has a row of coefficients for each atom."""
    width = atoms.shape[1]
    for j in range(len(atoms)):
        for n in np.flatnonzero(uses[j]):
            for k in range(width):
                misfits[n, k] -= uses[j, n] * atoms[j, k]
    for j in range(len(atoms)):
        users, old = np.nonzero(uses[j])[0], atoms[j].copy()
        new = old * (uses[j] * uses[j]).sum()
        for n in users:
            for k in range(width):
                new[k] += uses[j, n] * misfits[n, k]
        length = np.sqrt((new * new).sum())
        if length == 0:
            continue
        for k in range(width):
            new[k] /= length
        atoms[j], overlap = new, (old * new).sum()
        for n in users:
            share = uses[j, n] * overlap
            for k in range(width):
                share += misfits[n, k] * new[k]
            for k in range(width):
                misfits[n, k] += uses[j, n] * old[k] - share * new[k]

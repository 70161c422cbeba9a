"""The robust coders and the dictionary learners, written straight from their formulas.

The coders take unit-length `atoms` and their `labels` from 0, and return each class's cost for one image.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve, svdvals
from scipy.optimize import nnls
from scipy.special import expit
from sklearn.linear_model import orthogonal_mp_gram
from sklearn.preprocessing import normalize

from euler_bench import sparse_code


def _class_parts(atoms, labels, code):
    return np.array([code[labels == c] @ atoms[labels == c] for c in range(labels.max() + 1)])


def rrc(atoms, labels, image, mean, *, ridge):
    """`image` and the `mean` training image are not scaled."""

    def weights_of(misfit):
        return expit(8 - 8 * misfit**2 / np.sort(misfit**2)[int(0.6 * len(misfit)) - 1])

    signal, weights = image / np.linalg.norm(image), weights_of(image - mean)
    for _ in range(15):
        kept = weights > 1e-6
        scaled, target = atoms[:, kept] * np.sqrt(weights[kept]), (signal * np.sqrt(weights))[kept]
        if ridge:
            code = solve(scaled @ scaled.T + 0.001 * np.eye(len(atoms)), scaled @ target, assume_a="pos")
        else:
            (code,) = sparse_code(scaled, target[None], alpha=0.0005).codes
        weights = weights_of(signal - code @ atoms)
    return (signal - _class_parts(atoms, labels, code)) ** 2 @ weights


def cesr(atoms, labels, signal):
    code, weights, products = np.zeros(len(atoms)), np.ones(len(signal)), atoms @ signal
    for _ in range(200):
        products[code > 0] = 0
        if products.max() <= 1e-14:
            break
        used = np.append(np.flatnonzero(code), products.argmax())
        code[used], _ = nnls((atoms[used] * np.sqrt(weights)).T, signal * np.sqrt(weights))
        misfit = signal - code[used] @ atoms[used]
        products, weights = atoms @ (weights * misfit), np.exp(-(misfit**2) / np.mean(misfit**2))
    squares = (signal - _class_parts(atoms, labels, code)) ** 2
    return -np.exp(-squares / squares.mean()).sum(axis=1)


def nmr_coding(atoms):
    return solve(atoms @ atoms.T + 0.1 / 20 * np.eye(len(atoms)), atoms)


def nmr(atoms, labels, image, coding, steps):
    """Take ADMM steps at a penalty of 20. Return the costs, and the duality gap that is left."""
    signal, error, dual = image.ravel(), 0, 0
    for _ in range(steps):
        code = coding @ (signal - error + dual / 20)
        misfit = signal - code @ atoms
        left, values, right = np.linalg.svd((misfit + dual / 20).reshape(image.shape), full_matrices=False)
        error = (left * np.maximum(values - 1 / 20, 0) @ right).ravel()
        dual += 20 * (misfit - error)
    primal = svdvals(misfit.reshape(image.shape)).sum() + 0.05 * code @ code
    gap = 1 - (dual @ signal - np.sum((atoms @ dual) ** 2) / 0.2) / primal
    rests = code @ atoms - _class_parts(atoms, labels, code)
    return np.array([svdvals(rest.reshape(image.shape)).sum() for rest in rests]), gap


def _fit_atoms(atoms, gram, targets, sweeps):
    for i in np.tile(np.flatnonzero(gram.diagonal()), sweeps):
        atom = atoms[i] + (targets[i] - gram[i] @ atoms) / gram[i, i]
        atoms[i] = atom / max(1, np.linalg.norm(atom))


def dpl(samples, labels, signals, count=30):
    """Like the other learners, it takes unit-length rows, and returns the signals' labels."""
    random, costs = np.random.default_rng(0), []
    for c in range(labels.max() + 1):
        own, others = samples[labels == c], samples[labels != c]
        factor = cho_factor(0.05 * own.T @ own + 0.003 * others.T @ others + 1e-4 * np.eye(own.shape[1]))
        atoms = normalize(random.standard_normal((count, own.shape[1])))
        projection = np.zeros(atoms.T.shape)
        for _ in range(20):
            codes = solve(atoms @ atoms.T + 0.05 * np.eye(count), (atoms + 0.05 * projection.T) @ own.T).T
            projection = cho_solve(factor, 0.05 * own.T @ codes)
            _fit_atoms(atoms, codes.T @ codes, codes.T @ own, 20)
        costs.append(np.linalg.norm(signals - signals @ projection @ atoms, axis=1))
    return np.argmin(costs, axis=0)


def _pursuit(atoms, signals, count):
    return orthogonal_mp_gram(atoms @ atoms.T, atoms @ signals.T, n_nonzero_coefs=min(count, len(atoms))).T


def k_svd(samples, atoms, count, rounds):
    atoms = normalize(atoms)
    for _ in range(rounds):
        codes = _pursuit(atoms, samples, count)
        misfits = samples - codes @ atoms
        for j in np.flatnonzero(codes.any(axis=0)):
            users = np.flatnonzero(codes[:, j])
            rest = misfits[users] + np.outer(codes[users, j], atoms[j])
            (atoms[j],) = normalize([codes[users, j] @ rest])
            misfits[users] = rest - np.outer(rest @ atoms[j], atoms[j])
    return atoms


def lc_ksvd(samples, labels, signals, length, count=15, nonzeros=30, rounds=50):
    samples, classes, width = length * samples, np.arange(labels.max() + 1), samples.shape[1]
    atoms = np.vstack(
        [k_svd(samples[labels == c], samples[labels == c][:count], nonzeros, 20) for c in classes]
    )
    wanted = np.hstack(
        [4.0 * (labels[:, None] == np.repeat(classes, count)), 2.0 * (labels[:, None] == classes)]
    )
    codes = _pursuit(atoms, samples, nonzeros)
    rules = solve(codes.T @ codes + np.eye(len(atoms)), codes.T @ wanted)
    joint = k_svd(np.hstack([samples, wanted]), np.hstack([atoms, rules]), nonzeros, rounds)
    joint /= np.linalg.norm(joint[:, :width], axis=1, keepdims=True)
    return (_pursuit(joint[:, :width], signals, nonzeros) @ joint[:, -len(classes) :]).argmax(axis=1)


def fddl(samples, labels, signals):
    """The samples must be in order of class."""
    classes, same = range(labels.max() + 1), labels[:, None] == labels
    atoms, codes = np.empty_like(samples), np.zeros(same.shape)
    for own in (labels == c for c in classes):
        mean = samples[own].mean(axis=0, keepdims=True)
        axes = np.linalg.svd(samples[own] - mean, full_matrices=False).Vh
        atoms[own] = np.vstack([normalize(mean), axes[: own.sum() - 1]])
    averaging = same / same.sum(axis=1, keepdims=True)
    for _ in range(15):
        gram, targets, ahead = atoms @ atoms.T * (1 + same), samples @ atoms.T * (1 + same), codes
        rate = 1 / (np.linalg.eigvalsh(gram)[-1] + 0.1)
        for step in range(25):
            scatter = 2 * ahead - 2 * averaging @ ahead + ahead.mean(axis=0)
            moved = ahead - rate * (ahead @ gram - targets + 0.05 * scatter)
            moved = np.sign(moved) * np.maximum(abs(moved) - rate * 0.0025, 0)
            ahead, codes = moved + step / (step + 3) * (moved - codes), moved
        _fit_atoms(atoms, codes.T @ codes * (1 + same), (codes * (1 + same)).T @ samples, 3)
    tested = sparse_code(atoms, signals, alpha=0.0025).codes
    costs = [
        np.sum((signals - tested[:, own] @ atoms[own]) ** 2, axis=1)
        + 0.5 * np.sum((tested - codes[own].mean(axis=0)) ** 2, axis=1)
        for own in (labels == c for c in classes)
    ]
    return np.argmin(costs, axis=0)

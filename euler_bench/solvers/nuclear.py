"""Codes that minimise the nuclear norm of the image b − zA, plus ½α‖z‖², by ADMM."""

import numpy as np

from euler_bench.solvers.problems import Solution, relative_gaps
from euler_bench.solvers.ridge import RidgeInverse

PENALTY = 20.0
RELAXATION = 1.7
_MOST_STEPS = 2000
_CHECK_EVERY = 3  # steps, since a gap costs half of one


class NuclearCoder:
    """The atoms are flat images of this shape, of unit length."""

    def __init__(self, atoms: np.ndarray, shape: tuple[int, ...], alpha: float) -> None:
        self.atoms, self.shape, self.alpha = atoms, shape, alpha
        self._coding = ridge_coding(atoms, alpha / PENALTY)

    def code(self, signals: np.ndarray, tol: float) -> Solution:
        codes, gaps = np.empty((len(signals), len(self.atoms))), np.empty(len(signals))
        rows, errors, duals = np.arange(len(signals)), np.zeros_like(signals), np.zeros_like(signals)
        for step in range(1, _MOST_STEPS + 1):
            current = (signals - errors + duals) @ self._coding
            misfits = signals - current @ self.atoms
            errors += RELAXATION * (misfits - errors) + duals
            duals = clipped(errors.reshape(-1, *self.shape), 1 / PENALTY).reshape(errors.shape)
            errors -= duals
            if step % _CHECK_EVERY and step < _MOST_STEPS:
                continue
            codes[rows], gaps[rows] = current, self._gaps(signals, current, misfits, PENALTY * duals)
            if not (going := gaps[rows] > tol).any():
                break
            rows, signals, errors, duals = rows[going], signals[going], errors[going], duals[going]
        return Solution(codes, gaps)

    def _gaps(
        self, signals: np.ndarray, codes: np.ndarray, misfits: np.ndarray, duals: np.ndarray
    ) -> np.ndarray:
        """`duals` have a spectral norm of at most 1."""
        slopes = duals @ self.atoms.T
        primal = nuclear_norms(misfits.reshape(-1, *self.shape)) + self.alpha / 2 * np.vecdot(codes, codes)
        return relative_gaps(primal, np.vecdot(duals, signals) - np.vecdot(slopes, slopes) / (2 * self.alpha))


def ridge_coding(atoms: np.ndarray, ridge: float) -> np.ndarray:
    """Return the matrix that takes a signal to its ridge code."""
    if len(atoms) > atoms.shape[1]:
        return RidgeInverse(atoms, (), 1, 0, ridge).coding
    return np.linalg.solve(atoms @ atoms.T + ridge * np.eye(len(atoms)), atoms).T


def nuclear_norms(images: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(np.linalg.eigvalsh(_small_grams(images)), 0)).sum(axis=-1)


def clipped(images: np.ndarray, most: float) -> np.ndarray:
    """Return the images with no singular value above `most`. Their Gram matrices are quicker than an SVD."""
    squares, axes = np.linalg.eigh(_small_grams(images))
    shrinking = (axes * (most / np.sqrt(np.maximum(squares, most**2)))[:, None]) @ axes.mT
    return images @ shrinking if images.shape[1] >= images.shape[2] else shrinking @ images


def _small_grams(images: np.ndarray) -> np.ndarray:
    return images.mT @ images if images.shape[-2] >= images.shape[-1] else images @ images.mT

"""Codes that minimise the nuclear norm of the image b − zA, plus ½α‖z‖², by ADMM."""

import numpy as np
from scipy.linalg import svd

from euler_bench.solvers.problems import Solution, relative_gaps

# These two change only the number of steps.
_THRESHOLD = 1.5  # on singular values, as a multiple of their mean in the least-squares misfit
_RELAXATION = 1.8
_LEAST_THRESHOLD = 1e-3  # for an image that fits exactly
_MOST_STEPS = 3000
_CHECK_EVERY = 3  # steps, since a gap costs half of one


class NuclearCoder:
    """The atoms are flat images of this shape, of unit length."""

    def __init__(self, atoms: np.ndarray, shape: tuple[int, ...], alpha: float) -> None:
        self.shape, self.alpha = shape, alpha
        # Turned to be orthogonal, the atoms give ridge codes at any weight: each image has its own.
        self._turning, spreads, axes = svd(atoms, full_matrices=False)
        self._atoms, self._squares = spreads[:, None] * axes, spreads**2

    def code(self, signals: np.ndarray, tol: float) -> Solution:
        codes, gaps = np.empty((len(signals), len(self._atoms))), np.empty(len(signals))
        rows, errors, duals = np.arange(len(signals)), np.zeros_like(signals), np.zeros_like(signals)
        misfits = signals - self._ridge_codes(signals, _LEAST_THRESHOLD) @ self._atoms
        bars = np.maximum(_THRESHOLD * self._norms(misfits)[:, None] / min(self.shape), _LEAST_THRESHOLD)
        for step in range(1, _MOST_STEPS + 1):
            current = self._ridge_codes(signals - errors + duals, bars)
            misfits = signals - current @ self._atoms
            errors += _RELAXATION * (misfits - errors) + duals
            duals = clipped(errors.reshape(-1, *self.shape), bars).reshape(errors.shape)
            errors -= duals
            if step % _CHECK_EVERY:
                continue
            codes[rows], gaps[rows] = current, self._gaps(signals, current, misfits, duals / bars)
            if not (going := gaps[rows] > tol).any():
                break
            rows, signals, errors, duals, bars = (
                rows[going],
                signals[going],
                errors[going],
                duals[going],
                bars[going],
            )
        return Solution(codes @ self._turning.T, gaps)

    def _ridge_codes(self, targets: np.ndarray, bars: np.ndarray | float) -> np.ndarray:
        return targets @ self._atoms.T / (self._squares + self.alpha * bars)

    def _norms(self, rows: np.ndarray) -> np.ndarray:
        return nuclear_norms(rows.reshape(-1, *self.shape))

    def _gaps(
        self, signals: np.ndarray, codes: np.ndarray, misfits: np.ndarray, duals: np.ndarray
    ) -> np.ndarray:
        """`duals` have a spectral norm of at most 1."""
        slopes = duals @ self._atoms.T
        primal = self._norms(misfits) + self.alpha / 2 * np.vecdot(codes, codes)
        return relative_gaps(primal, np.vecdot(duals, signals) - np.vecdot(slopes, slopes) / (2 * self.alpha))


def nuclear_norms(images: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(np.linalg.eigvalsh(_small_grams(images)), 0)).sum(axis=-1)


def clipped(images: np.ndarray, most: np.ndarray | float) -> np.ndarray:
    """Return the images with no singular value above `most`. Their Gram matrices are quicker than an SVD."""
    squares, axes = np.linalg.eigh(_small_grams(images))
    shrinking = (axes * (most / np.sqrt(np.maximum(squares, most**2)))[:, None]) @ axes.mT
    return images @ shrinking if images.shape[1] >= images.shape[2] else shrinking @ images


def _small_grams(images: np.ndarray) -> np.ndarray:
    return images.mT @ images if images.shape[-2] >= images.shape[-1] else images @ images.mT

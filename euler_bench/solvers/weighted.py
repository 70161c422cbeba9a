"""Codes under a weight for each pixel: minimise ½Σ w·(b − zA)², plus α‖z‖₁ or ½α‖z‖².

The weights differ from signal to signal, so no weighted Gram matrix of all the atoms is ever formed. Both
solvers start from the codes that they are given, and improve them in place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import lasso_objectives, relative_gaps
from euler_bench.solvers.working_sets import combine, lasso, lasso_step, scaled_rows

_LEAST_WEIGHT = 1e-6  # of a pixel that counts in a Hessian
_DAMPING = 1e-7  # single precision can leave a Hessian short of positive
_CAREFUL_AFTER = 4  # steps, from which on a Hessian has every pixel and double precision
_STEEPEST = 8  # unused atoms that join a working set, whatever is proposed

# Takes the signals, their weights, their codes, their misfits b − zA, a gap and a limit on steps.
WeightedSolver = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float, int], np.ndarray]


class WeightedLasso:
    """Newton's method on a working set, which a lasso with the plain Gram matrix proposes."""

    def __init__(self, dictionary: Dictionary, alpha: float) -> None:
        assert dictionary.atoms is not None
        self.dictionary, self.atoms, self.alpha = dictionary, dictionary.atoms, alpha
        self._single = self.atoms.astype(np.float32)

    def __call__(
        self,
        signals: np.ndarray,
        weights: np.ndarray,
        codes: np.ndarray,
        misfits: np.ndarray,
        tol: float,
        steps: int,
    ) -> np.ndarray:
        """Take up to so many steps, and return each code's gap as it was last measured."""
        gaps, rows = np.empty(len(codes)), np.arange(len(codes))
        for step in range(steps):
            pulls = weights[rows] * misfits[rows]
            slopes = pulls @ self.atoms.T
            fit = np.vecdot(pulls, signals[rows]), np.vecdot(pulls, misfits[rows])
            gaps[rows] = relative_gaps(
                *lasso_objectives(*fit, slopes, abs(codes[rows]).sum(axis=1), self.alpha)
            )
            going = gaps[rows] > tol
            if not going.any():
                break
            rows, slopes = rows[going], slopes[going]
            for row, slope, wanted in zip(
                rows, slopes, self._working_sets(codes[rows], slopes, weights[rows]), strict=True
            ):
                if not len(working := np.flatnonzero(wanted)):  # zero is the best code, but for rounding
                    misfits[row] = signals[row]
                    continue
                hessian = self._hessian(working, weights[row], step >= _CAREFUL_AFTER)
                move = lasso_step(hessian, codes[row, working], slope[working], self.alpha)
                codes[row, working] += move
                misfits[row] -= combine(self.atoms, working, move)
        return gaps

    def _working_sets(self, codes: np.ndarray, slopes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return a mask of atoms for each code."""
        wanted, excess = codes != 0, np.where(codes == 0, abs(slopes) - self.alpha, 0)
        if self.dictionary.has_gram:  # the weighted Gram matrix is roughly the mean weight times G
            shares = weights.mean(axis=1, keepdims=True)
            wanted |= (
                lasso(self.dictionary, shares * self.dictionary.times_gram(codes) + slopes, self.alpha) != 0
            )
        count = min(codes.shape[1], _STEEPEST if self.dictionary.has_gram else 10 * _STEEPEST)
        return wanted | ((excess > 0) & (excess >= np.partition(excess, -count)[:, -count, None]))

    def _hessian(self, working: np.ndarray, weights: np.ndarray, is_careful: bool) -> np.ndarray:
        """The slopes are exact, so an error here only slows the steps down."""
        atoms, least = (self.atoms, 0) if is_careful else (self._single, _LEAST_WEIGHT)
        pixels = np.flatnonzero(weights > least)
        scaled = np.empty((len(working), len(pixels)), atoms.dtype)
        scaled_rows(atoms, working, pixels, np.sqrt(weights[pixels]).astype(atoms.dtype), scaled)
        return scaled @ scaled.T + np.eye(len(working)) * _DAMPING ** (2 if is_careful else 1)


class WeightedRidge:
    """Conjugate gradients for all the signals at once, preconditioned by the problem with even weights."""

    def __init__(self, dictionary: Dictionary, alpha: float) -> None:
        assert dictionary.atoms is not None
        self.atoms, self.alpha = dictionary.atoms, alpha
        factor, values = dictionary.orthogonal_factor()
        is_real = values > values.max() * 1e-14
        self._values, self._axes = values[is_real], factor[:, is_real] / np.sqrt(values[is_real])

    def __call__(
        self,
        signals: np.ndarray,
        weights: np.ndarray,
        codes: np.ndarray,
        misfits: np.ndarray,
        tol: float,
        steps: int,
    ) -> np.ndarray:
        """Take up to so many steps, and return each code's gap: ‖gradient‖²/2α over the objective."""
        gaps, rows, alpha = np.empty(len(codes)), np.arange(len(codes)), self.alpha
        pulls = weights * misfits
        descents = pulls @ self.atoms.T - alpha * codes
        objectives = np.vecdot(pulls, misfits) + alpha * np.vecdot(codes, codes)  # twice them
        directions, before = np.zeros_like(codes), np.ones(len(codes))
        for steps_left in range(steps, -1, -1):
            gaps[rows] = np.vecdot(descents, descents) / alpha / np.maximum(objectives, 1e-300)
            if not (going := gaps[rows] > tol).all():
                state: tuple[Any, ...] = (rows, weights, descents, objectives, directions, before)
                rows, weights, descents, objectives, directions, before = (each[going] for each in state)
            if not (len(rows) and steps_left):
                break
            gains = 1 / (weights.mean(axis=1, keepdims=True) * self._values + alpha) - 1 / alpha
            turned = descents / alpha + (descents @ self._axes * gains) @ self._axes.T
            now = np.vecdot(descents, turned)
            directions, before = turned + (now / before)[:, None] * directions, now
            images = directions @ self.atoms
            curved = (weights * images) @ self.atoms.T + alpha * directions
            lengths = (now / np.vecdot(directions, curved))[:, None]
            codes[rows] += lengths * directions
            misfits[rows] -= np.multiply(images, lengths, out=images)
            descents, objectives = descents - lengths * curved, objectives - lengths[:, 0] * now
        return gaps

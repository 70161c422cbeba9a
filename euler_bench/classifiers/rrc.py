"""Regularised robust coding."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from euler_bench.classifiers.inputs import check_count
from euler_bench.classifiers.robust import Coded, RobustClassifier
from euler_bench.features.scaling import unit_length
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.weighted import WeightedLasso, WeightedSolver

_STEEPNESS = 8
_BACKGROUND_SHARE = 0.25  # of the training images, which are black at a pixel of the background
_MOST_STEPS = 1000  # of the last round


class RRC(RobustClassifier):
    """Regularised robust coding (Yang et al. 2013): weigh each pixel by how well it fits, and code again.

    Parameters
    ----------
    alpha : the weight of ‖z‖₁ beside Σ w·e², on unit-length images.
    inliers : the share of the pixels that keeps a weight above a half. A black background does not count.
    rounds : how often the weights are taken.
    tol : the duality gap of the last round's code. Earlier ones only set the next weights, and are rougher.
    """

    name = "rrc"
    label = "RRC"
    description = "Regularised robust coding, the successor of robust sparse coding (RSC)"
    candidates = {"inliers": [0.6, 0.8, 0.4], "alpha": [0.001, 1e-4, 0.01]}

    _solver: Callable[[Dictionary, float], WeightedSolver] = WeightedLasso
    _scale_of_alpha = 0.5  # the solvers halve the squares
    _steps_a_round = 1

    def __init__(
        self, alpha: float = 0.001, *, inliers: float = 0.6, rounds: int = 15, tol: float = 1e-4
    ) -> None:
        self.alpha = alpha
        self.inliers = inliers
        self.rounds = rounds
        self.tol = tol

    def _fit_coder(self, rows: np.ndarray) -> None:
        check_positive(alpha=self.alpha, inliers=self.inliers)
        check_count(rounds=self.rounds)
        if self.inliers > 1:
            raise ValueError(f"inliers is a share of the pixels, up to 1; not {self.inliers!r}")
        dictionary = Dictionary.of_atoms(self.atoms_)
        assert dictionary.atoms is not None
        self.atoms_, self.atom_classes_ = dictionary.atoms, self.atom_classes_[dictionary.kept]
        self.mean_, self.background_ = rows.mean(axis=0), np.mean(rows == 0, axis=0) >= _BACKGROUND_SHARE
        self.solver_ = type(self)._solver(dictionary, self._scale_of_alpha * self.alpha)

    def _code(self, rows: np.ndarray, *, only_best: bool) -> Coded:
        signals, codes = unit_length(rows), np.zeros((len(rows), len(self.atoms_)))
        # A background fits whatever the code is. Counted among the inliers, it would crowd the object out.
        counted = ~(self.background_ & (rows == 0))
        # As in the authors' code, the first weights come from the images before their scaling.
        misfits, weights = signals.copy(), self._weights(rows - self.mean_, counted)
        for _ in range(self.rounds - 1):
            self.solver_(signals, weights, codes, misfits, self.tol, self._steps_a_round)
            weights = self._weights(misfits, counted)
        gaps = self.solver_(signals, weights, codes, misfits, self.tol, _MOST_STEPS)
        weights = self._weights(misfits, counted)
        costs = [np.vecdot(weights * each, each) for each in self._class_misfits(signals, codes)]
        return Coded(np.column_stack(costs), codes, gaps)

    def _weights(self, misfits: np.ndarray, counted: np.ndarray) -> np.ndarray:
        squares = misfits**2
        for row, pixels in zip(squares, counted, strict=True):
            if pixels.any():
                rank = max(int(self.inliers * pixels.sum()) - 1, 0)
                row /= max(np.partition(row[pixels], rank)[rank], 1e-12 * row.max(), 1e-300)
        return expit(_STEEPNESS - _STEEPNESS * squares)

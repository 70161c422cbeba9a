"""Correntropy-based sparse representation."""

import numpy as np

from euler_bench.classifiers.inputs import check_count
from euler_bench.classifiers.robust import Coded, RobustClassifier
from euler_bench.features.scaling import unit_length
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.duplicates import ROUNDING
from euler_bench.solvers.non_negative import weighted_fit


class CESR(RobustClassifier):
    """Correntropy-based sparse representation (He, Zheng and Hu 2011).

    A non-negative code takes one atom at a time, and each pixel is then weighed by a Gaussian of its misfit.

    Parameters
    ----------
    width : the Gaussian's squared width, as a multiple of the mean squared misfit.
    steps : how many atoms may be added.
    tol : the duality gap of the last least squares, on the atoms in use.
    """

    name = "cesr"
    label = "CESR"
    description = "Correntropy-based sparse representation, with non-negative codes"
    candidates = {"width": [1, 2, 0.5, 4]}

    def __init__(self, *, width: float = 1, steps: int = 200, tol: float = 1e-4) -> None:
        self.width = width
        self.steps = steps
        self.tol = tol

    def _fit_coder(self, rows: np.ndarray) -> None:
        check_positive(width=self.width)
        check_count(steps=self.steps)

    def _code(self, rows: np.ndarray, *, only_best: bool) -> Coded:
        signals, codes, gaps = unit_length(rows), np.zeros((len(rows), len(self.atoms_))), np.zeros(len(rows))
        weights, pulls, going = np.ones_like(signals), signals.copy(), np.arange(len(rows))
        for _ in range(self.steps):
            products = np.where(codes[going] > 0, 0, pulls[going] @ self.atoms_.T)
            is_useful = products.max(axis=1) > ROUNDING
            going, entering = going[is_useful], products.argmax(axis=1)[is_useful]
            if not len(going):
                break
            for row, atom in zip(going, entering, strict=True):
                used = np.append(np.flatnonzero(codes[row]), atom)
                codes[row, used], misfit, gaps[row] = weighted_fit(
                    self.atoms_, used, signals[row], weights[row]
                )
                pulls[row] = weights[row] * misfit  # the next atom is chosen under the old weights
                weights[row] = self._likeness(misfit**2)
        return Coded(np.array([self._costs(*each) for each in zip(signals, codes, strict=True)]), codes, gaps)

    def _likeness(self, squares: np.ndarray) -> np.ndarray:
        return np.exp(squares / -(self.width * squares.mean() + 1e-300))

    def _costs(self, signal: np.ndarray, code: np.ndarray) -> np.ndarray:
        """Return minus each class's correntropy. All the classes with no atom in use have the same."""
        used, count = np.flatnonzero(code), len(self.classes_)
        present, places = np.unique(self.atom_classes_[used], return_inverse=True)
        parts = np.zeros((len(present) + 1, len(used)))
        parts[places, np.arange(len(used))] = code[used]
        squares, rows = (signal - parts @ self.atoms_[used]) ** 2, np.full(count, len(present))
        rows[present] = np.arange(len(present))
        return -np.exp(squares / -(squares.mean(axis=1)[rows].mean() + 1e-300)).sum(axis=1)[rows]

"""Relatives of SRC that reviewers ask for. They take features as they come, and scale them to unit length."""

from typing import Any, Self

import numpy as np
from scipy.linalg import solve

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.inputs import ImageClassifier
from euler_bench.classifiers.residuals import class_sums, squared_class_residuals
from euler_bench.features.scaling import unit_length
from euler_bench.numerics.threads import Arrays, one_blas_thread
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary, check_size
from euler_bench.solvers.problems import Problems


class NRC(SparseClassifier):
    """Non-negative least-squares coding (Xu et al. 2019).

    The tiny `alpha` settles which of several exact fits is taken, and gives the code a duality gap.
    """

    solver = "active-set"
    _positive = True

    def __init__(self, alpha: float = 1e-6, *, tol: float = 1e-4) -> None:
        self.alpha = alpha
        self.tol = tol

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        return Dictionary.of_atoms(unit_length(rows))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(unit_length(rows))


class RobustSRC(SparseClassifier):
    """Wright's SRC over [A I]: a sparse error e is coded too, and left out of the class residuals.

    The error is sparse in pixels, not in principal components. `encode` gives e as the last columns.
    """

    def __init__(self, alpha: float = 0.005, *, tol: float = 1e-4, solver: str = "auto") -> None:
        self.alpha = alpha
        self.tol = tol
        self.solver = solver

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_size(sum(rows.shape), float)
        return Dictionary.of_atoms(np.vstack([unit_length(rows), np.eye(rows.shape[1])]))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(unit_length(rows))

    def _squared_residuals(self, problems: Problems, codes: np.ndarray) -> np.ndarray:
        first_pixel, atoms = len(self.atom_classes_), self.coder_.dictionary.atoms
        assert atoms is not None
        cleaned = problems.signals - codes[:, first_pixel:] @ atoms[first_pixel:]
        return super()._squared_residuals(self.coder_.pose(cleaned), codes)


class CRC(ImageClassifier):
    """Collaborative representation (Zhang et al. 2011): ridge codes, and the class whose residual is
    smallest beside the length of its coefficients."""

    def __init__(self, alpha: float = 0.001) -> None:
        self.alpha = alpha

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # in the checks' plane, every class spans every sample
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        check_positive(alpha=self.alpha)
        rows, self.atom_classes_ = self._check_training_set(X, y)
        check_size(len(rows), float)
        self.atoms_ = atoms = unit_length(self._as_floats(rows))
        with one_blas_thread():
            self.gram_ = atoms @ atoms.T
            if len(atoms) <= atoms.shape[1]:
                self.coding_ = solve(self.gram_ + self.alpha * np.eye(len(atoms)), atoms, assume_a="pos").T
            else:
                self.coding_ = solve(
                    atoms.T @ atoms + self.alpha * np.eye(atoms.shape[1]), atoms.T, assume_a="pos"
                )
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        def decide(rows: np.ndarray) -> Arrays:
            signals, classes = unit_length(rows), (self.atom_classes_, len(self.classes_))
            codes, energies = signals @ self.coding_, np.vecdot(signals, signals)
            residuals = squared_class_residuals(
                self.gram_, signals @ self.atoms_.T, energies, codes, *classes
            )
            weights = np.maximum(class_sums(codes**2, *classes), 1e-300)
            return (residuals / weights,)

        return self._map_test_set(X, decide)[0]

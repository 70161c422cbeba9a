"""What the robust coders share. They take whole images, since an outlier is a pixel and no principal axis."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.classifiers.certified import CertifiedClassifier, Classification
from euler_bench.features.scaling import unit_length
from euler_bench.numerics.threads import Arrays, BlockSizes, block_sizes, one_blas_thread
from euler_bench.solvers.coder import check_positive


class Coded(NamedTuple):
    costs: np.ndarray  # (n, classes); the least wins
    codes: np.ndarray
    gaps: np.ndarray


class RobustClassifier(CertifiedClassifier):
    takes, vectors = "images", True

    tol: float

    _needs_many_dimensions = True

    @abstractmethod
    def _fit_coder(self, rows: np.ndarray) -> None:
        """Prepare to code over `atoms_`, given the training rows before their scaling."""

    @abstractmethod
    def _code(self, rows: np.ndarray, *, only_best: bool) -> Coded:
        """Code a block of test rows. With `only_best`, any cost but the least may be a lower bound."""

    def fit(self, X: Any, y: Any) -> Self:
        """Take (n, height, width) images or (n, d) rows, and their labels, as the dictionary."""
        rows, self.atom_classes_ = self._check_training_set(X, y)
        check_positive(tol=self.tol)
        rows = np.ascontiguousarray(self._as_floats(rows))
        self.atoms_ = unit_length(rows)
        with one_blas_thread():
            self._fit_coder(rows)
        return self

    def classify(self, X: Any) -> Classification:
        """Return labels, with the duality gap of each one's last convex step."""

        def decide(rows: np.ndarray) -> Arrays:
            costs, codes, gaps = self._code(np.ascontiguousarray(rows), only_best=True)
            return (
                self.classes_[costs.argmin(axis=1)],
                np.logical_not(codes.any(axis=1)),
                gaps,
                gaps <= self.tol,
            )

        return Classification(*self._map_test_set(X, decide))

    def _class_costs(self, X: Any) -> np.ndarray:
        return self._map_test_set(
            X, lambda rows: self._code(np.ascontiguousarray(rows), only_best=False)[:1]
        )[0]

    def _blocks(self) -> BlockSizes:
        return block_sizes(64 * max(self.atoms_.shape))

    def _class_misfits(self, signals: np.ndarray, codes: np.ndarray) -> Iterator[np.ndarray]:
        """Yield b − z_c A_c for each class."""
        for number in range(len(self.classes_)):
            members = np.flatnonzero(self.atom_classes_ == number)
            yield signals - codes[:, members] @ self.atoms_[members]

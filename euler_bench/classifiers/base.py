"""Classification by the smallest class residual of a sparse code."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np

from euler_bench.classifiers.certified import CertifiedClassifier, Classification
from euler_bench.classifiers.residuals import concentration, squared_class_residuals
from euler_bench.numerics.threads import Arrays, BlockSizes, one_blas_thread
from euler_bench.solvers import algorithm1
from euler_bench.solvers.coder import Coder, SparseCodes, check_settings
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Problems


class SparseClassifier(CertifiedClassifier):
    """A subclass says how samples become atoms and signals."""

    alpha: Any
    tol: float
    solver: str

    _with_errors = False

    @abstractmethod
    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        """Learn the features from the training rows, and return those rows as the first atoms."""

    @abstractmethod
    def _pose(self, rows: np.ndarray) -> Problems:
        """The coding problems of a block of test rows."""

    def _alpha(self) -> float:
        return self.alpha

    def _label_atoms(self) -> np.ndarray:
        """The class of each atom."""
        return self.sample_classes_

    def fit(self, X: Any, y: Any) -> Self:
        """Take (n, height, width) images or (n, d) rows, and their labels, as the dictionary."""
        rows, self.sample_classes_ = self._check_training_set(X, y)
        check_settings(self._alpha(), self.tol, self.solver)
        with one_blas_thread():
            dictionary = self._fit_dictionary(self._as_floats(rows))
        self.coder_ = Coder(dictionary, self._alpha(), self.tol, self.solver, self._with_errors)
        self.atom_classes_ = self._label_atoms()[dictionary.kept]
        return self

    def classify(self, X: Any) -> Classification:
        """Labels, with each code's duality gap and whether it was all zero."""

        def decide(problems: Problems, result: SparseCodes) -> Arrays:
            costs, abstained = self._costs(problems, result.codes)
            return self.classes_[costs.argmin(axis=1)], abstained, result.gap, result.converged

        return Classification(*self._map_codes(X, decide))

    def encode(self, X: Any) -> SparseCodes:
        """The codes, with a column for each training sample in the order given, and their gaps."""
        return SparseCodes(
            *self._map_codes(
                X, lambda _, result: result._replace(codes=self.coder_.dictionary.restore(result.codes))
            )
        )

    def class_residuals(self, X: Any) -> np.ndarray:
        """‖b − δ_c(z)A‖, with a column for each of `classes_`."""
        (squared,) = self._map_codes(
            X, lambda problems, result: (self._squared_residuals(problems, result.codes),)
        )
        return np.sqrt(np.maximum(squared, 0))

    def _class_costs(self, X: Any) -> np.ndarray:
        def costs(problems: Problems, result: SparseCodes) -> Arrays:
            return (self._costs(problems, result.codes)[0],)

        return self._map_codes(X, costs)[0]

    def _costs(self, problems: Problems, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The squared class residuals, and whether each code is all zero.

        Such a code leaves every class the same, so the one with the most similar atom goes first.
        """
        costs, classes = self._squared_residuals(problems, codes), self.atom_classes_
        abstained = np.logical_not(codes.any(axis=1))
        for row in np.flatnonzero(abstained):
            likeness = np.zeros(len(self.classes_))
            np.maximum.at(likeness, classes, abs(problems.correlations[row]))
            costs[row] = problems.energies[row] + likeness.max() - likeness
        return costs, abstained

    def sparsity_concentration(self, X: Any) -> np.ndarray:
        """Wright's index, from 0 to 1: low values mark samples that belong to no class."""

        def index(_: Problems, result: SparseCodes) -> Arrays:
            return (concentration(result.codes, self.atom_classes_, len(self.classes_)),)

        return self._map_codes(X, index)[0]

    def algorithm1_objectives(self, sample: Any) -> Iterator[float]:
        """The objective after each step of the paper's Algorithm 1 on one sample, until it stops."""
        problem = self._pose(self._as_floats(self._check_test_set(np.asarray(sample)[None])))
        dictionary, signal = self.coder_.dictionary, None if problem.signals is None else problem.signals[0]
        for code in algorithm1.iterates(dictionary, problem.correlations[0], signal, problem.alpha):
            primal, _ = problem.objectives(code[None], problem.slopes(code[None], dictionary))
            yield float(primal[0])

    def _map_codes(self, X: Any, use: Callable[[Problems, SparseCodes], Arrays]) -> list[np.ndarray]:
        def work(rows: np.ndarray) -> Arrays:
            problems = self._pose(rows)
            return use(problems, self.coder_.code(problems))

        return self._map_test_set(X, work)

    def _blocks(self) -> BlockSizes:
        return self.coder_.blocks

    def _rebuilt_signals(self, codes: np.ndarray) -> np.ndarray:
        """zA for codes of `encode`, where the atoms are explicit."""
        return codes[:, self.coder_.dictionary.kept] @ self.coder_.dictionary.atoms

    def _squared_residuals(self, problems: Problems, codes: np.ndarray) -> np.ndarray:
        return squared_class_residuals(
            self.coder_.dictionary, problems, codes, self.atom_classes_, len(self.classes_)
        )

"""SRC with a sparse error in the pixels (Wright et al. 2009)."""

from typing import Any

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.features.scaling import unit_length
from euler_bench.numerics.threads import Arrays
from euler_bench.solvers.coder import SparseCodes
from euler_bench.solvers.dictionary import Dictionary, sparse_product
from euler_bench.solvers.problems import Problems


class RobustSRC(SparseClassifier):
    """Code unit-length samples over [A I], and leave the error e out of the class residuals.

    The error is sparse in pixels, not in principal components, so give it images as they are.

    Parameters
    ----------
    alpha : the weight of ‖z‖₁ + ‖e‖₁. It must follow a pixel's size: None is 0.005·√(200/m) for m pixels.
    tol : as in `SRC`.
    """

    name = "robust-src"
    label = "Robust SRC"
    description = "Wright's SRC over the dictionary [A I], which absorbs sparse errors"
    takes, vectors = "images", True
    candidates = {"alpha": [None, 0.0015, 0.005, 5e-4, 0.015, 1.5e-4, 0.05, 5e-5, 0.15, 0.5]}

    solver = "auto"
    _with_errors = True

    def __init__(self, alpha: float | None = None, *, tol: float = 1e-4) -> None:
        self.alpha = alpha
        self.tol = tol

    def encode(self, X: Any) -> SparseCodes:
        """The codes, with a column for each training sample and then one for each pixel's error."""

        def with_errors(problems: Problems, result: SparseCodes) -> Arrays:
            codes = self.coder_.dictionary.restore(result.codes)
            return result._replace(codes=np.hstack([codes, self._errors(problems, result.codes)]))

        return SparseCodes(*self._map_codes(X, with_errors))

    def _alpha(self) -> float:
        return 0.005 * (200 / self.n_features_in_) ** 0.5 if self.alpha is None else self.alpha

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        return Dictionary.of_atoms(unit_length(rows))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(unit_length(rows))

    def _errors(self, problems: Problems, codes: np.ndarray) -> np.ndarray:
        atoms = self.coder_.dictionary.atoms
        assert atoms is not None
        misfits = problems.signals - sparse_product(codes, atoms)
        return misfits - misfits.clip(-problems.alpha, problems.alpha)

    def _squared_residuals(self, problems: Problems, codes: np.ndarray) -> np.ndarray:
        cleaned = problems.signals - self._errors(problems, codes)
        posed = Problems(*self.coder_.dictionary.correlate(cleaned), problems.alpha, cleaned)
        return super()._squared_residuals(posed, codes)

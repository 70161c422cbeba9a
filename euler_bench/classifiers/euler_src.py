"""Euler SRC (Liu, Gao, Han and Wang, AAAI 2018)."""

from typing import Any

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.euler_map import GAMMAS, EulerClassifier
from euler_bench.classifiers.inputs import check_flags
from euler_bench.features import scaling
from euler_bench.features.euler import euler_unmap
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Problems


class EulerSRC(EulerClassifier, SparseClassifier):
    """Stretch each image to [0, 1], map x to e^{iγπx}/√2, apply complex PCA, and code with a complex lasso.

    Parameters
    ----------
    alpha, n_components, centre, tol, solver : as in `SRC`.
    gamma, stretch : as in `EulerMap`.
    unit_length : whether to scale the mapped, projected samples to unit length, as `SRC` does.
    real_codes : whether the coefficients must be real.
    """

    name = "euler-src"
    label = "Euler SRC"
    description = "Complex sparse representation after the Euler map"
    candidates = {"gamma": GAMMAS, "alpha": [0.5, 5, 0.05, 50, 500]}

    def __init__(
        self,
        alpha: float = 0.5,
        *,
        gamma: float = 1.9,
        n_components: int | None = 200,
        centre: bool = False,
        stretch: bool = True,
        unit_length: bool = False,
        real_codes: bool = False,
        tol: float = 1e-4,
        solver: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.n_components = n_components
        self.centre = centre
        self.stretch = stretch
        self.unit_length = unit_length
        self.real_codes = real_codes
        self.tol = tol
        self.solver = solver

    def reconstruct(self, X: Any) -> np.ndarray:
        """Each stretched image as its code rebuilds it from the training samples, in [0, 1]."""
        return self.decode(self.encode(X).codes)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The stretched images that these codes of `encode` stand for."""
        rebuilt = self._project_back(self._rebuilt_signals(codes).view(complex))
        return euler_unmap(rebuilt, self.gamma).reshape(-1, *self.sample_shape_)

    def _after_pca(self) -> EulerSRC:
        return _MappedSRC(**self.get_params() | {"n_components": None})

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_flags(unit_length=self.unit_length, real_codes=self.real_codes)
        return Dictionary.of_atoms(self._as_coded(self._fit_features(rows)))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(self._as_coded(self._project(self._map(rows))))

    def _as_coded(self, features: np.ndarray) -> np.ndarray:
        if self.unit_length:
            features = scaling.unit_length(features)
        return np.ascontiguousarray(features).view(float) if self.real_codes else features


class _MappedSRC(EulerSRC):
    """Euler SRC for samples that have been through the map already."""

    _takes_complex = True

    def _map(self, rows: np.ndarray) -> np.ndarray:
        return rows

"""Euler SRC (Liu, Gao, Han and Wang, AAAI 2018)."""

from typing import Any

import numpy as np

from euler_bench.classifiers.base import ProjectingClassifier
from euler_bench.classifiers.inputs import check_flags
from euler_bench.features import scaling
from euler_bench.features.euler import euler_map, euler_unmap, stretch
from euler_bench.numerics.threads import map_blocks
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Problems


class EulerSRC(ProjectingClassifier):
    """Stretch each image to [0, 1], map x to e^{iγπx}/√2, apply complex PCA, and code with a complex lasso.

    Parameters
    ----------
    alpha, n_components, centre, tol, solver : as in `SRC`.
    gamma : the map's frequency. At 2, black and white would meet.
    stretch : whether to stretch each sample by its own minimum and maximum before the map.
    unit_length : whether to scale the mapped, projected samples to unit length, as `SRC` does.
    real_codes : whether the coefficients must be real.
    """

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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on the checks' two features, which stretch to 0 and 1
        return tags

    def reconstruct(self, X: Any) -> np.ndarray:
        """Each stretched image as its code rebuilds it from the training samples, in [0, 1]."""
        return self.decode(self.encode(X).codes)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The stretched images that these codes of `encode` stand for."""
        rebuilt = self._project_back(self._rebuilt_signals(codes).view(complex))
        return euler_unmap(rebuilt, self.gamma).reshape(-1, *self.sample_shape_)

    @property
    def _needs_pixel_scale(self) -> bool:
        return not self.stretch

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_positive(gamma=self.gamma)
        check_flags(stretch=self.stretch, unit_length=self.unit_length, real_codes=self.real_codes)
        (mapped,) = map_blocks(lambda block: (self._map(rows[block]),), len(rows))
        self._fit_projector(mapped)
        return Dictionary.of_atoms(self._reduce(mapped))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(self._reduce(self._map(rows)))

    def _map(self, rows: np.ndarray) -> np.ndarray:
        return euler_map(stretch(rows) if self.stretch else rows, self.gamma)

    def _reduce(self, mapped: np.ndarray) -> np.ndarray:
        mapped = self._project(mapped)
        if self.unit_length:
            mapped = scaling.unit_length(mapped)
        return np.ascontiguousarray(mapped).view(float) if self.real_codes else mapped

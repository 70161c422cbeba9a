"""Riemannian sparse representation (Harandi et al. 2012). The paper names no descriptor, so there are two."""

from typing import Any

import numpy as np

from euler_bench.classifiers.base import ProjectingClassifier
from euler_bench.classifiers.inputs import check_count
from euler_bench.features.covariance import region_covariances
from euler_bench.features.scaling import unit_length
from euler_bench.features.stein import SteinKernel, is_positive_definite, rank_one_kernel
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary, check_kernel_size
from euler_bench.solvers.problems import Problems


class VectorRSR(ProjectingClassifier):
    """RSR as Tables 3–6 have it: SRC's unit-length sample x stands for the matrix xxᵀ + I.

    Parameters
    ----------
    alpha : near x = y the kernel falls σ/4 as fast as x·y does, so the default is SRC's times σ/4.
    sigma : the kernel's width: any positive number.
    n_components, centre, tol, solver : as in `SRC`.
    """

    def __init__(
        self,
        alpha: float = 0.000625,
        *,
        sigma: float = 0.5,
        n_components: int | None = 200,
        centre: bool = False,
        tol: float = 1e-4,
        solver: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.sigma = sigma
        self.n_components = n_components
        self.centre = centre
        self.tol = tol
        self.solver = solver

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # the checks' classes lie round the origin, and −x is x here
        return tags

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_kernel_size(len(rows))
        check_positive(sigma=self.sigma)
        self._fit_projector(rows)
        self.samples_ = unit_length(self._project(rows))
        return Dictionary.of_kernel(rank_one_kernel(self.samples_, self.samples_, self.sigma))

    def _pose(self, rows: np.ndarray) -> Problems:
        values = rank_one_kernel(unit_length(self._project(rows)), self.samples_, self.sigma)
        return self.coder_.pose_kernel(values, np.ones(len(rows)))


class RSR(ProjectingClassifier):
    """Describe each image by the covariances of the cells of a grid, and code in the Stein kernel's space.

    Parameters
    ----------
    alpha, tol, solver : as in `SRC`.
    sigma : the kernel's width: 0.5, 1, …, 3 or any larger number, where the kernel is positive definite.
    grid : cells along each side.
    pool : "mean" or "product" of the cells' kernels.
    n_components : principal axes from which each image is first rebuilt, or None. Rebuilding blurs test
        images more than training images, which costs accuracy.
    image_shape : (height, width), for flat rows of images that are not square. One of them may be -1.
    """

    vectors = False

    def __init__(
        self,
        alpha: float = 0.005,
        *,
        sigma: float = 0.5,
        grid: int = 4,
        pool: str = "mean",
        n_components: int | None = None,
        image_shape: tuple[int, int] | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.sigma = sigma
        self.grid = grid
        self.pool = pool
        self.n_components = n_components
        self.image_shape = image_shape
        self.tol = tol
        self.solver = solver

    @property
    def _needs_pixel_scale(self) -> bool:
        return True  # the descriptor's ridge is absolute

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_kernel_size(len(rows))
        check_positive(sigma=self.sigma)
        check_count(grid=self.grid)
        if not is_positive_definite(self.sigma):
            raise ValueError(
                f"the Stein kernel is not positive definite at sigma={self.sigma}; use 0.5, 1, …, 3 or more"
            )
        if self.pool not in ("mean", "product"):
            raise ValueError(f"pool must be mean or product, not {self.pool!r}")
        self.image_shape_ = self._find_image_shape(self.image_shape)
        self._fit_projector(rows)
        descriptors = self._describe(rows)
        self.kernel_ = SteinKernel.fit(descriptors, self.sigma, self.pool == "product")
        return Dictionary.of_kernel(self.kernel_.gram(descriptors))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose_kernel(self.kernel_(self._describe(rows)), np.ones(len(rows)))

    def _describe(self, rows: np.ndarray) -> np.ndarray:
        if self.projector_ is not None:
            rows = self.projector_.rebuild(rows)
        return region_covariances(rows.reshape(len(rows), *self.image_shape_), self.grid)

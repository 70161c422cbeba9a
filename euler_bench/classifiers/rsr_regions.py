"""Riemannian sparse representation (Harandi et al. 2012) of region covariances."""

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.inputs import check_count
from euler_bench.classifiers.projecting import ProjectingClassifier
from euler_bench.features.covariance import region_covariances
from euler_bench.features.stein import SteinKernel, is_positive_definite
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary, check_kernel_size
from euler_bench.solvers.problems import Problems


class RSR(ProjectingClassifier, SparseClassifier):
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

    name = "rsr-regions"
    label = "RSR, regions"
    description = "Sparse coding of region covariances in the Stein kernel's space"
    note = "The paper names no descriptor for RSR. Region covariances on a grid are euler-bench's choice."
    takes = "images"
    own_pca = False  # it can rebuild images from principal axes, but never reduces them
    candidates = {"alpha": [0.005, 5e-4, 0.05, 5e-5, 0.5, 5e-6]}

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

"""Riemannian sparse representation (Harandi et al. 2012), on a descriptor of ours."""

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.inputs import as_fractions, check_count, fit_projector
from euler_bench.devices import find_device
from euler_bench.features.covariance import region_covariances
from euler_bench.features.stein import SteinKernel, is_positive_definite
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.gap import Problems


class RSR(SparseClassifier):
    """Describe each image by a grid of 7×7 region covariances, and code in the Stein kernel's space.

    An image with a pixel above 2 is taken to run from 0 to 255.

    Parameters
    ----------
    alpha, tol, solver, device : as in `SRC`.
    sigma : the kernel's width: 0.5, 1, …, 3 or any larger number, where the kernel is positive definite.
    grid : cells along each side.
    pool : "mean" or "product" of the cells' kernels.
    n_components : principal axes from which each image is first rebuilt, or None.
    image_shape : (height, width), for flat rows of images that are not square. One of them may be -1.
    """

    def __init__(
        self,
        alpha: float = 0.005,
        *,
        sigma: float = 0.5,
        grid: int = 4,
        pool: str = "mean",
        n_components: int | None = 200,
        image_shape: tuple[int, int] | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
        device: str = "cpu",
    ) -> None:
        self.alpha = alpha
        self.sigma = sigma
        self.grid = grid
        self.pool = pool
        self.n_components = n_components
        self.image_shape = image_shape
        self.tol = tol
        self.solver = solver
        self.device = device

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_positive(sigma=self.sigma)
        check_count(grid=self.grid)
        if not is_positive_definite(self.sigma):
            raise ValueError(
                f"the Stein kernel is not positive definite at sigma={self.sigma}; use 0.5, 1, …, 3 or more"
            )
        if self.pool not in ("mean", "product"):
            raise ValueError(f"pool must be mean or product, not {self.pool!r}")
        self.image_shape_ = self._find_image_shape(self.image_shape)
        rows = as_fractions(rows)  # the descriptor's ridge is absolute
        self.projector_ = fit_projector(rows, self.n_components, self.device)
        descriptors = self._describe(rows)
        self.kernel_ = SteinKernel.fit(
            descriptors, self.sigma, self.pool == "product", find_device(self.device)
        )
        return Dictionary.of_kernel(self.kernel_.gram(descriptors))

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose_kernel(self.kernel_(self._describe(as_fractions(rows))), np.ones(len(rows)))

    def _describe(self, rows: np.ndarray) -> np.ndarray:
        if self.projector_ is not None:
            rows = self.projector_.rebuild(rows)
        return region_covariances(rows.reshape(len(rows), *self.image_shape_), self.grid)

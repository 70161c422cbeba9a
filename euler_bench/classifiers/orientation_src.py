"""Orientation SRC: euler-bench's own method, not the paper's. docs/methods.md gives its steps."""

import numpy as np

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.inputs import check_count, check_flags
from euler_bench.features.orientation import describe_orientations
from euler_bench.features.scaling import unit_length
from euler_bench.features.whitening import Whitener
from euler_bench.numerics.threads import Arrays, map_blocks
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Problems

_MAX_FEATURES = 10_000  # the whitening holds their number squared


class OrientationSRC(SparseClassifier):
    """Pool the Euler map of gradient orientations, whiten within classes, and code with a lasso.

    Parameters
    ----------
    alpha, tol, solver : as in `SRC`.
    harmonics : the highest k in e^{ikθ}.
    grid : pooling cells along the side of a square image.
    shrinkage : the whitening's ridge, as a share of the within-class scatter, or None for no whitening.
    mirror : whether mirrored training images are atoms too, except in two classes that mirror each other,
        as b and d do. `mirrored_` holds their indices, and `encode` gives their coefficients last.
    image_shape : as in `RSR`.
    """

    name = "orientation-src"
    label = "Orientation SRC"
    description = "Sparse representation after the Euler map of gradient orientations"
    note = "Orientation SRC is euler-bench's own method, not the paper's."
    takes = "images"
    candidates = {"alpha": [0.02, 0.006, 0.06, 0.002, 0.2, 2e-4, 2e-5]}

    _needs_many_dimensions = True

    def __init__(
        self,
        alpha: float = 0.02,
        *,
        harmonics: int = 4,
        grid: int = 12,
        shrinkage: float | None = 3e-4,
        mirror: bool = True,
        image_shape: tuple[int, int] | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.harmonics = harmonics
        self.grid = grid
        self.shrinkage = shrinkage
        self.mirror = mirror
        self.image_shape = image_shape
        self.tol = tol
        self.solver = solver

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        self._check_parameters()
        self.image_shape_ = self._find_image_shape(self.image_shape)
        images, groups = rows.reshape(-1, *self.image_shape_), self.sample_classes_
        features, self.mirrored_ = self._describe(images), np.arange(0)
        if self.mirror:
            mirrors = self._describe(images[:, :, ::-1])
            self.mirrored_ = _safe_mirrors(features, mirrors, groups)
            features = np.vstack([features, mirrors[self.mirrored_]])
            # Mirrors are whitened as classes of their own, or what tells left from right would be erased.
            groups = np.append(groups, groups[self.mirrored_] + len(self.classes_))
        self.whitener_ = None if self.shrinkage is None else Whitener.fit(features, groups, self.shrinkage)
        return Dictionary.of_atoms(self._whiten(features))

    def _label_atoms(self) -> np.ndarray:
        return np.append(self.sample_classes_, self.sample_classes_[self.mirrored_])

    def _pose(self, rows: np.ndarray) -> Problems:
        images = rows.reshape(-1, *self.image_shape_)
        return self.coder_.pose(self._whiten(describe_orientations(images, self.harmonics, self.grid)))

    def _describe(self, images: np.ndarray) -> np.ndarray:
        def work(block: slice) -> Arrays:
            return (describe_orientations(images[block], self.harmonics, self.grid),)

        return map_blocks(work, len(images))[0]

    def _whiten(self, features: np.ndarray) -> np.ndarray:
        return features if self.whitener_ is None else unit_length(self.whitener_.whiten(features))

    def _check_parameters(self) -> None:
        check_count(harmonics=self.harmonics, grid=self.grid)
        if self.shrinkage is not None:
            check_positive(shrinkage=self.shrinkage)
        check_flags(mirror=self.mirror)
        if (count := (2 * self.harmonics + 2) * self.grid**2) > _MAX_FEATURES:
            raise ValueError(
                f"harmonics={self.harmonics} and grid={self.grid} give {count:,} features, "
                f"past the limit of {_MAX_FEATURES:,}: lower one of them"
            )


def _safe_mirrors(features: np.ndarray, mirrors: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Indices of the samples, less those of two classes whose mirrors each lie mostly nearest the other."""
    (nearest,) = map_blocks(lambda block: ((mirrors[block] @ features.T).argmax(axis=1),), len(mirrors))
    pairs, counts = np.unique(np.column_stack([classes, classes[nearest]]), axis=0, return_counts=True)
    sizes = np.bincount(classes)
    own, partners = np.arange(len(sizes)), np.arange(len(sizes))
    sources, targets = pairs[2 * counts > sizes[pairs[:, 0]]].T
    partners[sources] = targets
    twinned = (partners != own) & (partners[partners] == own)
    return np.flatnonzero(~twinned[classes])

"""Nuclear-norm matrix regression."""

import numpy as np

from euler_bench.classifiers.residuals import class_sums
from euler_bench.classifiers.robust import Coded, RobustClassifier
from euler_bench.features.scaling import unit_length
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.nuclear import NuclearCoder, clipped, nuclear_norms

_SMALL = 1e-5  # a singular value, beside an image of unit length


class NMR(RobustClassifier):
    """Nuclear-norm matrix regression (Yang et al. 2017): the misfit is an image, and should have low rank.

    Parameters
    ----------
    alpha : the weight of ½‖z‖² beside the misfit's nuclear norm, on unit-length images.
    image_shape : (height, width), for flat rows of images that are not square. One of them may be -1.
    tol : the duality gap of each code.
    """

    name = "nmr"
    label = "NMR"
    description = "Nuclear-norm matrix regression, for occlusions and shadows of low rank"
    note = "NMR's paper gives no pixel scale. We chose α = 0.1 after seeing 0.03 to 1 on its tables."
    vectors = False
    candidates = {"alpha": [0.1, 0.3, 0.03, 1, 0.01]}

    def __init__(
        self, alpha: float = 0.1, *, image_shape: tuple[int, int] | None = None, tol: float = 0.001
    ) -> None:
        self.alpha = alpha
        self.image_shape = image_shape
        self.tol = tol

    def _fit_coder(self, rows: np.ndarray) -> None:
        check_positive(alpha=self.alpha)
        self.coder_ = NuclearCoder(self.atoms_, self._find_image_shape(self.image_shape), self.alpha)

    def _code(self, rows: np.ndarray, *, only_best: bool) -> Coded:
        """A class's cost is the nuclear norm of zA − z_c A_c."""
        codes, gaps = self.coder_.code(unit_length(rows), self.tol)
        rebuilt, shape = codes @ self.atoms_, self.coder_.shape
        # Any Y of spectral norm 1 bounds each cost from below. That of zA is near for all but the winner.
        duals = clipped(rebuilt.reshape(-1, *shape), _SMALL).reshape(rebuilt.shape) / (1.001 * _SMALL)
        shares = class_sums(codes * (duals @ self.atoms_.T), self.atom_classes_, len(self.classes_))
        costs = shares.sum(axis=1, keepdims=True) - shares
        for whole, code, own in zip(rebuilt, codes, costs, strict=True):
            least = np.inf
            for number in np.argsort(own):
                if only_best and own[number] > least:
                    break
                members = self.atom_classes_ == number
                own[number] = nuclear_norms((whole - code[members] @ self.atoms_[members]).reshape(shape))
                least = min(least, own[number])
        return Coded(costs, codes, gaps)

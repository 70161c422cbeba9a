"""What SRC's dense relatives share. They take features as they come, and scale them to unit length."""

from abc import abstractmethod
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from scipy.linalg import qr

from euler_bench.classifiers.inputs import ImageClassifier
from euler_bench.features.scaling import unit_length
from euler_bench.numerics.threads import Arrays, BlockSizes, block_sizes, one_blas_thread


class DenseClassifier(ImageClassifier):
    """Codes that come from matrix products, not from a search. A subclass gives the product and the rule."""

    _needs_many_dimensions = True

    @abstractmethod
    def _fit_coding(self) -> np.ndarray:
        """The matrix that takes a signal to its code."""

    def _class_atoms(self, samples: np.ndarray) -> np.ndarray:
        """No more than the dimensions: rotating a class's samples among themselves changes no cost."""
        return qr(samples, mode="raw")[1] if len(samples) > samples.shape[1] else samples

    def _code(self, signals: np.ndarray) -> np.ndarray:
        return signals @ self.coding_

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """`outside` is the squared length of each signal's part that no atom has."""
        return self._distances(signals, codes) + outside

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._check_training_set(X, y)
        atoms = unit_length(self._as_floats(rows[np.argsort(classes, kind="stable")]))
        self.class_sizes_ = np.bincount(classes)
        with one_blas_thread():
            parts = list(map(self._class_atoms, np.split(atoms, self.class_sizes_.cumsum()[:-1])))
            self.members_ = [slice(*ends) for ends in pairwise(accumulate(map(len, parts), initial=0))]
            atoms = np.concatenate(parts) if self.members_[-1].stop < len(atoms) else atoms
            # Within the atoms' span, no matrix is larger than they are.
            self.span_ = qr(atoms.conj().T, mode="economic")[0] if len(atoms) < atoms.shape[1] else None
            self.atoms_ = atoms if self.span_ is None else atoms @ self.span_
            self.coding_ = self._fit_coding()
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        def costs(rows: np.ndarray) -> Arrays:
            whole = unit_length(rows)
            signals = whole if self.span_ is None else whole @ self.span_
            outside = np.maximum((np.vecdot(whole, whole) - np.vecdot(signals, signals)).real, 0)
            return (self._costs(signals, outside[:, None], self._code(signals)),)

        return self._map_test_set(X, costs)[0]

    def _blocks(self) -> BlockSizes:
        return block_sizes(self.atoms_.itemsize * len(self.atoms_))

    def _distances(self, targets: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """‖target − z_c A_c‖², with a column for each class."""
        misfits = (targets - codes[:, members] @ self.atoms_[members] for members in self.members_)
        return np.column_stack([np.vecdot(misfit, misfit).real for misfit in misfits])

    def _squared_lengths(self, codes: np.ndarray) -> np.ndarray:
        """‖z_c‖², with a column for each class."""
        return np.add.reduceat(abs(codes) ** 2, [members.start for members in self.members_], axis=1)

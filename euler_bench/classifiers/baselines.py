"""Relatives of SRC that reviewers ask for. They take features as they come, and scale them to unit length."""

import warnings
from abc import abstractmethod
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from scipy.linalg import pinv, qr

from euler_bench.classifiers.inputs import ImageClassifier, check_count
from euler_bench.classifiers.robust_src import RobustSRC
from euler_bench.features.scaling import unit_length
from euler_bench.numerics.threads import Arrays, BlockSizes, block_sizes, one_blas_thread
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.ridge import RidgeInverse

__all__ = ["CRC", "CRNRC", "LRC", "NRC", "ProCRC", "RobustSRC"]


class DenseClassifier(ImageClassifier):
    """Codes that come from matrix products, not from a search. A subclass gives the product and the rule."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # in the checks' plane, every class spans every sample
        return tags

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
            self.span_ = qr(atoms.T, mode="economic")[0] if len(atoms) < atoms.shape[1] else None
            self.atoms_ = atoms if self.span_ is None else atoms @ self.span_
            self.coding_ = self._fit_coding()
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        def costs(rows: np.ndarray) -> Arrays:
            whole = unit_length(rows)
            signals = whole if self.span_ is None else whole @ self.span_
            outside = np.maximum(np.vecdot(whole, whole) - np.vecdot(signals, signals), 0)
            return (self._costs(signals, outside[:, None], self._code(signals)),)

        return self._map_test_set(X, costs)[0]

    def _blocks(self) -> BlockSizes:
        return block_sizes(8 * len(self.atoms_))

    def _distances(self, targets: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """‖target − z_c A_c‖², with a column for each class."""
        misfits = (targets - codes[:, members] @ self.atoms_[members] for members in self.members_)
        return np.column_stack([np.vecdot(misfit, misfit) for misfit in misfits])

    def _squared_lengths(self, codes: np.ndarray) -> np.ndarray:
        """‖z_c‖², with a column for each class."""
        return np.add.reduceat(codes**2, [members.start for members in self.members_], axis=1)


class LRC(DenseClassifier):
    """Linear regression classification (Naseem et al. 2010): least squares on each class alone."""

    def _fit_coding(self) -> np.ndarray:
        largest = self.class_sizes_.max()
        if largest > 0.8 * self.n_features_in_:
            warnings.warn(
                f"a class of {largest} samples spans most of the {self.n_features_in_} dimensions, so it "
                "fits any sample; LRC needs far more dimensions than samples a class",
                stacklevel=3,
            )
        rounding = np.maximum(self.class_sizes_, self.atoms_.shape[1]) * np.finfo(float).eps
        return np.hstack([pinv(self.atoms_[each], rtol=rounding[c]) for c, each in enumerate(self.members_)])

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Of classes that fit exactly, the one with the shortest code wins, or rounding would choose."""
        return super()._costs(signals, outside, codes) + 1e-22 * self._squared_lengths(codes)


class CRC(DenseClassifier):
    """Collaborative representation (Zhang et al. 2011): ridge codes, and the class whose residual is
    smallest beside the length of its coefficients."""

    def __init__(self, alpha: float = 0.001) -> None:
        self.alpha = alpha

    def _fit_coding(self) -> np.ndarray:
        check_positive(alpha=self.alpha)
        return RidgeInverse(self.atoms_, self.members_, 1, 0, self.alpha).coding

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return super()._costs(signals, outside, codes) / np.maximum(self._squared_lengths(codes), 1e-300)


class ProCRC(DenseClassifier):
    """Probabilistic collaborative representation (Cai et al. 2016): `gamma` pulls each class's part of a
    ridge code towards the whole, and the class whose part is nearest wins."""

    def __init__(self, alpha: float = 0.001, *, gamma: float = 0.001) -> None:
        self.alpha = alpha
        self.gamma = gamma

    def _fit_coding(self) -> np.ndarray:
        check_positive(alpha=self.alpha, gamma=self.gamma)
        joint = self.gamma * max(len(self.classes_) - 2, 0) + 1
        return RidgeInverse(self.atoms_, self.members_, joint, self.gamma, self.alpha).coding

    def _costs(self, signals: np.ndarray, outside: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return self._distances(codes @ self.atoms_, codes)


class NRC(DenseClassifier):
    """Non-negative representation (Xu et al. 2019): a few steps of ADMM with penalty `mu`.

    The early stop is its regulariser, so it has no duality gap. The exact solution classifies worse.
    """

    weight = 0.0

    def __init__(self, *, mu: float = 0.1, steps: int = 5) -> None:
        self.mu = mu
        self.steps = steps

    def _class_atoms(self, samples: np.ndarray) -> np.ndarray:
        return samples  # a rotation would change the codes' signs

    def _fit_coding(self) -> np.ndarray:
        check_positive(mu=self.mu)
        check_count(steps=self.steps)
        self.inverse_ = RidgeInverse(self.atoms_, self.members_, 1, self.weight, self.mu / 2)
        return (1 + self.weight) * self.inverse_.coding

    def _code(self, signals: np.ndarray) -> np.ndarray:
        codes = ridge = signals @ self.coding_
        multipliers = np.zeros_like(codes)
        for _ in range(self.steps - 1):
            clipped = np.maximum(codes - multipliers / self.mu, 0)
            multipliers += self.mu * (clipped - codes)
            codes = ridge + self.inverse_((self.mu * clipped + multipliers) / 2)
        return codes


class CRNRC(NRC):
    """NRC with each class's own residual in the objective too, at `weight` (Yin and Wu 2020)."""

    def __init__(self, weight: float = 0.001, *, mu: float = 0.1, steps: int = 5) -> None:
        self.weight = weight
        self.mu = mu
        self.steps = steps

    def _fit_coding(self) -> np.ndarray:
        check_positive(weight=self.weight)
        return super()._fit_coding()

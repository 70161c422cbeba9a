"""Label-consistent K-SVD."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import solve

from euler_bench.classifiers.inputs import ImageClassifier, check_count
from euler_bench.features.scaling import lengths, unit_length
from euler_bench.numerics.threads import BlockSizes, block_sizes, one_blas_thread
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.duplicates import first_atoms
from euler_bench.solvers.learning import k_svd, matching_pursuit

_ATOM_WEIGHT, _LABEL_WEIGHT = 4, 2
_LENGTHS = (1000, 100, 10)  # to choose among
_CLASS_ROUNDS, _TRIAL_ROUNDS = 20, 3
MOST_ATOMS = 5000  # their Gram matrix is needed


class _Model(NamedTuple):
    atoms: np.ndarray
    gram: np.ndarray
    scores: np.ndarray  # of each atom, for each class


class LCKSVD(ImageClassifier):
    """Label-consistent K-SVD (Jiang, Lin and Davis 2013): atoms, learnt with a linear rule on codes.

    Parameters
    ----------
    atoms : for each class, or as many as it has samples if that is fewer.
    nonzeros : atoms in a code.
    length : that samples are scaled to, which sets them against the labels' weights of 4 and 2. None
        chooses among 10, 100 and 1000, by a short fit that holds out a third of the training samples.
    rounds : of K-SVD.
    """

    name = "lc-ksvd"
    label = "LC-KSVD"
    description = "Label-consistent K-SVD, a dictionary learnt together with a linear classifier"
    candidates = {"nonzeros": [30, 10, 60]}

    _needs_many_dimensions = True

    def __init__(
        self, *, atoms: int = 15, nonzeros: int = 30, length: float | None = None, rounds: int = 50
    ) -> None:
        self.atoms = atoms
        self.nonzeros = nonzeros
        self.length = length
        self.rounds = rounds

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._check_training_set(X, y)
        check_count(atoms=self.atoms, nonzeros=self.nonzeros, rounds=self.rounds)
        if (count := np.minimum(np.bincount(classes), self.atoms).sum()) > MOST_ATOMS:
            raise ValueError(f"{count:,} atoms are past the limit of {MOST_ATOMS:,}. Lower `atoms`.")
        samples = unit_length(self._as_floats(rows))
        with one_blas_thread():
            self.length_ = self._best_length(samples, classes) if self.length is None else self.length
            check_positive(length=self.length_)
            self.model_ = self._learn(self.length_ * samples, classes, self.rounds)
        return self

    def _class_costs(self, X: Any) -> np.ndarray:
        return self._map_test_set(X, lambda rows: (-self._scores(self.model_, unit_length(rows)),))[0]

    def _blocks(self) -> BlockSizes:
        return block_sizes(8 * len(self.model_.atoms))

    def _scores(self, model: _Model, signals: np.ndarray) -> np.ndarray:
        return matching_pursuit(model.gram, signals @ model.atoms.T, self.nonzeros) @ model.scores

    def _best_length(self, samples: np.ndarray, classes: np.ndarray) -> float:
        held = np.zeros(len(samples), bool)
        for number in range(len(self.classes_)):
            held[np.flatnonzero(classes == number)[1::3]] = True

        def hits(length: float) -> int:
            model = self._learn(length * samples[~held], classes[~held], _TRIAL_ROUNDS)
            return int((self._scores(model, samples[held]).argmax(axis=1) == classes[held]).sum())

        return max(_LENGTHS, key=hits)

    def _learn(self, samples: np.ndarray, classes: np.ndarray, rounds: int) -> _Model:
        groups = (samples[classes == number] for number in range(len(self.classes_)))
        # The copy of an atom would never be used in learning, and so would vote for no class.
        starts = [
            k_svd(own, own[first_atoms(own, lengths(own)[:, 0])[: self.atoms]], self.nonzeros, _CLASS_ROUNDS)
            for own in groups
        ]
        atoms = np.vstack(starts)
        codes = matching_pursuit(atoms @ atoms.T, samples @ atoms.T, self.nonzeros)
        # Q repeats each column of H once for each atom of its class, so one heavier column will do.
        weights = np.sqrt(_ATOM_WEIGHT**2 * np.array(list(map(len, starts))) + _LABEL_WEIGHT**2)
        labels = np.eye(len(starts))[classes] * weights
        rule = solve(codes.T @ codes + np.eye(len(atoms)), codes.T @ labels, assume_a="pos")
        joint = k_svd(np.hstack([samples, labels]), np.hstack([atoms, rule]), self.nonzeros, rounds)
        joint /= np.maximum(lengths(joint[:, : samples.shape[1]]), 1e-300)
        atoms, rule = np.hsplit(joint, [samples.shape[1]])
        return _Model(atoms, atoms @ atoms.T, rule / weights)

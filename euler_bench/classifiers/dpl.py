"""Projective dictionary pair learning."""

import numpy as np
from scipy.linalg import qr, solve
from sklearn.utils import check_random_state

from euler_bench.classifiers.dense import DenseClassifier
from euler_bench.classifiers.inputs import check_count
from euler_bench.features.scaling import unit_length
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.learning import fit_atoms

_RIDGE = 1e-4  # on the projections
_SWEEPS = 20  # over a class's atoms, in each round


class DPL(DenseClassifier):
    """Projective dictionary pair learning (Gu et al. 2014).

    Each class learns atoms D and a projection P, and the class with the smallest ‖b − bPD‖ wins.

    Parameters
    ----------
    alpha : how strongly a class's projection is kept from the other classes' samples.
    tau : how closely it must give the class's own codes.
    atoms : for each class.
    rounds, random_state : of the alternation, and of the atoms that it starts from.
    """

    name = "dpl"
    label = "DPL"
    description = "Projective dictionary pair learning"
    candidates = {"alpha": [0.003, 0.03, 3e-4], "tau": [0.05, 0.5, 0.005]}

    def __init__(
        self,
        alpha: float = 0.003,
        *,
        tau: float = 0.05,
        atoms: int = 30,
        rounds: int = 20,
        random_state: int = 0,
    ) -> None:
        self.alpha = alpha
        self.tau = tau
        self.atoms = atoms
        self.rounds = rounds
        self.random_state = random_state

    def _fit_coding(self) -> np.ndarray:
        """Put the learnt atoms in the place of the samples, and return the projections."""
        check_positive(alpha=self.alpha, tau=self.tau)
        check_count(atoms=self.atoms, rounds=self.rounds)
        samples, random = self.atoms_, check_random_state(self.random_state)
        # Each class's system is this one plus a term in its own samples, so Woodbury's identity serves.
        shared = solve(self.alpha * samples.T @ samples + _RIDGE * np.eye(samples.shape[1]), samples.T)
        projections, atoms = zip(
            *(self._fit_pair(samples[m], shared[:, m], random) for m in self.members_), strict=True
        )
        self.atoms_ = np.vstack(atoms)
        self.members_ = [slice(start, start + self.atoms) for start in range(0, len(self.atoms_), self.atoms)]
        return np.hstack(projections)

    def _fit_pair(
        self, samples: np.ndarray, shared: np.ndarray, random: np.random.RandomState
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return one class's P and D. The atoms are learnt within the span of its samples."""
        own = np.eye(len(samples)) + (self.tau - self.alpha) * samples @ shared
        projecting = self.tau * np.linalg.solve(own, shared.T).T  # P is this times the codes
        smoothing, span = samples @ projecting, qr(samples.T, mode="economic")[0]
        samples = samples @ span
        atoms, projected = (
            unit_length(random.randn(self.atoms, span.shape[1])),
            np.zeros((len(samples), self.atoms)),
        )
        for _ in range(self.rounds):
            system = atoms @ atoms.T + self.tau * np.eye(self.atoms)
            codes = np.linalg.solve(system, atoms @ samples.T + self.tau * projected.T).T
            projected = smoothing @ codes
            fit_atoms(atoms, codes.T @ codes, codes.T @ samples, _SWEEPS)
        return projecting @ codes, atoms @ span.T

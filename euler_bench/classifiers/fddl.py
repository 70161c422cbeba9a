"""Fisher discrimination dictionary learning."""

import numpy as np
from scipy.linalg import eigvalsh, svd

from euler_bench.classifiers.base import SparseClassifier
from euler_bench.classifiers.inputs import check_count
from euler_bench.features.scaling import unit_length
from euler_bench.solvers.coder import check_positive
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.learning import fit_atoms
from euler_bench.solvers.problems import Problems

MOST_SAMPLES = 4000  # each has a code over as many atoms
_CODE_STEPS, _SWEEPS = 25, 3  # in each round


class FDDL(SparseClassifier):
    """Fisher discrimination dictionary learning (Yang et al. 2011), with as many atoms as samples.

    Each class's atoms must rebuild that class and no other, with codes that are close within a class.

    Parameters
    ----------
    alpha : the weight of ‖z‖₁ beside the squared misfits, in learning and in testing.
    fisher : the weight of the codes' scatter within classes, less that between them.
    closeness : in a class's cost, the weight of the code's distance from the class's mean code.
    rounds : of the alternation between codes and atoms.
    tol : the duality gap of each test code.
    """

    name = "fddl"
    label = "FDDL"
    description = "Fisher discrimination dictionary learning"
    candidates = {"fisher": [0.05, 0.005], "closeness": [0.5, 0.05, 0]}

    solver = "auto"
    _needs_many_dimensions = True

    def __init__(
        self,
        alpha: float = 0.005,
        *,
        fisher: float = 0.05,
        closeness: float = 0.5,
        rounds: int = 15,
        tol: float = 1e-4,
    ) -> None:
        self.alpha = alpha
        self.fisher = fisher
        self.closeness = closeness
        self.rounds = rounds
        self.tol = tol

    def _alpha(self) -> float:
        check_positive(alpha=self.alpha)
        return self.alpha / 2  # the solvers halve the squares

    def _label_atoms(self) -> np.ndarray:
        return np.sort(self.sample_classes_)

    def _fit_dictionary(self, rows: np.ndarray) -> Dictionary:
        check_positive(fisher=self.fisher, closeness=self.closeness or 1)
        check_count(rounds=self.rounds)
        if len(rows) > MOST_SAMPLES:
            raise ValueError(
                f"{len(rows):,} training samples are past FDDL's limit of {MOST_SAMPLES:,}. Use fewer."
            )
        samples = unit_length(rows[np.argsort(self.sample_classes_, kind="stable")])
        sizes, classes = np.bincount(self.sample_classes_), self._label_atoms()
        members = [slice(end - size, end) for size, end in zip(sizes, sizes.cumsum(), strict=True)]
        averaging = (classes == np.arange(len(sizes))[:, None]) / sizes[:, None]
        twice_within = 1 + (classes == classes[:, None]).astype(np.float32)  # a class's own terms count again
        atoms, codes = (
            np.vstack([_first_atoms(samples[each]) for each in members]),
            np.zeros_like(twice_within),
        )
        for _ in range(self.rounds):
            codes = self._better_codes(
                codes, (atoms @ atoms.T) * twice_within, (samples @ atoms.T) * twice_within, members
            )
            gram, targets = (codes.T @ codes * twice_within).astype(float), (codes * twice_within).T @ samples
            for each in members:
                rest = targets[each] - gram[each] @ atoms + gram[each, each] @ atoms[each]
                fit_atoms(atoms[each], gram[each, each].copy(), rest, _SWEEPS)
        dictionary = Dictionary.of_atoms(atoms)
        self.mean_codes_ = (averaging @ codes)[:, dictionary.kept]
        return dictionary

    def _better_codes(
        self, codes: np.ndarray, gram: np.ndarray, targets: np.ndarray, members: list[slice]
    ) -> np.ndarray:
        """Take steps of FISTA on all the codes at once (Vu and Monga 2017), in single precision."""
        rate = 1 / (eigvalsh(gram, subset_by_index=[len(gram) - 1] * 2)[0] + 2 * self.fisher)
        keeping = np.float32((1 - 2 * rate * self.fisher) * np.eye(len(gram)) - rate * gram)
        targets, fisher, bar = (
            (rate * targets).astype(np.float32),
            float(rate * self.fisher),
            float(rate * self.alpha / 2),
        )
        ahead = codes
        for step in range(_CODE_STEPS):
            moved, centre = ahead @ keeping + targets, ahead.mean(axis=0)
            for each in members:
                moved[each] += fisher * (2 * ahead[each].mean(axis=0) - centre)
            moved -= moved.clip(-bar, bar)
            ahead, codes = moved + step / (step + 3) * (moved - codes), moved
        return codes

    def _pose(self, rows: np.ndarray) -> Problems:
        return self.coder_.pose(unit_length(rows))

    def _squared_residuals(self, problems: Problems, codes: np.ndarray) -> np.ndarray:
        means = self.mean_codes_
        distances = np.vecdot(codes, codes)[:, None] - 2 * codes @ means.T + np.vecdot(means, means)
        return super()._squared_residuals(problems, codes) + self.closeness * distances


def _first_atoms(samples: np.ndarray) -> np.ndarray:
    """Return the class's mean and principal axes, and then its samples if those are too few."""
    mean = samples.mean(axis=0, keepdims=True)
    _, spreads, axes = svd(samples - mean, full_matrices=False)
    return np.vstack([unit_length(mean), axes[spreads > 1e-8], samples])[: len(samples)]

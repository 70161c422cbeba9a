"""The best code so far for each signal of a block, as the solvers take their turns."""

import numpy as np

from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.problems import Attempt, Problems, Solver


class BestCodes:
    """A signal is open while its gap is above its goal."""

    def __init__(self, dictionary: Dictionary, problems: Problems, goals: np.ndarray) -> None:
        self._dictionary, self._problems, self._goals = dictionary, problems, goals
        self.codes = np.zeros(problems.correlations.shape, problems.correlations.dtype)
        # Zero is the exact code where no atom's correlation passes α.
        self.gaps = np.where((abs(problems.correlations) > problems.alpha).any(axis=1), np.inf, 0.0)

    def open_rows(self) -> np.ndarray:
        return np.flatnonzero(self.gaps > self._goals)

    def improve(self, solver: Solver, rows: np.ndarray, atoms: range) -> bool:
        """Give these signals to the solver, and keep what is better. Returns whether it settled any."""
        if not len(rows):
            return False
        whole = len(rows) == len(self._problems)  # the usual case, in which nothing is copied
        attempt = Attempt(self.codes if whole else self.codes[rows], self._goals[rows], atoms)
        codes, gaps = solver(self._dictionary, self._problems.take(rows), attempt)
        better = gaps < self.gaps[rows]  # false for NaN, which therefore never gets in
        if whole and better.all():
            self.codes, self.gaps = codes, gaps
        else:
            self.codes[rows[better]], self.gaps[rows[better]] = codes[better], gaps[better]
        return bool((gaps <= self._goals[rows]).any())

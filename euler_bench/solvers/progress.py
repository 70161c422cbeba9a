"""The best code so far for each signal of a block, as the solvers take their turns."""

import numpy as np

from euler_bench.solvers.gap import Problems


class Progress:
    """Usually the first solver settles the whole block, and then nothing is copied."""

    def __init__(self, problems: Problems, goals: np.ndarray) -> None:
        self.problems, self.goals = problems, goals
        self.codes = np.zeros(problems.correlations.shape, problems.correlations.dtype)
        # Zero is the exact code where no atom's correlation passes α.
        self.gaps = np.where((abs(problems.correlations) > problems.alpha).any(axis=1), np.inf, 0.0)

    def open_rows(self) -> np.ndarray:
        return np.flatnonzero(self.gaps > self.goals)

    def problems_at(self, rows: np.ndarray) -> Problems:
        return self.problems if len(rows) == len(self.problems) else self.problems.take(rows)

    def offer(self, rows: np.ndarray, codes: np.ndarray, gaps: np.ndarray) -> None:
        better = gaps < self.gaps[rows]  # false for NaN, which therefore never gets in
        if better.sum() == len(self.problems):
            self.codes, self.gaps = codes, gaps
        else:
            self.codes[rows[better]], self.gaps[rows[better]] = codes[better], gaps[better]

"""The problems ½‖zA − b‖² + α‖z‖₁, their certificate, and the signature that the solvers share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.solvers.dictionary import Dictionary


@dataclass(frozen=True)
class Problems:
    """A block of signals, each given by its correlations c = bAᴴ (n, atoms) and its energy ‖b‖² (n,)."""

    correlations: np.ndarray
    energies: np.ndarray
    alpha: float
    signals: Any = None  # b itself, unless the problem is a kernel's

    def __len__(self) -> int:
        return len(self.energies)

    def take(self, rows: np.ndarray) -> Self:
        """Those at these rising indices. If that is all of them, nothing is copied."""
        if len(rows) == len(self):
            return self
        signals = None if self.signals is None else self.signals[rows]
        return replace(
            self, correlations=self.correlations[rows], energies=self.energies[rows], signals=signals
        )

    def slopes(self, codes: np.ndarray, dictionary: Dictionary) -> np.ndarray:
        """c − zG: the correlations of the residuals with the atoms."""
        fitted = dictionary.times_gram(codes)
        return np.subtract(self.correlations, fitted, out=fitted)

    def objectives(self, codes: np.ndarray, slopes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The primal objective, and the dual one at the residual scaled to be feasible."""
        alignment = self.energies - np.vecdot(codes, self.correlations).real
        squared_residual = abs(alignment - np.vecdot(codes, slopes).real)
        return lasso_objectives(alignment, squared_residual, slopes, abs(codes).sum(axis=1), self.alpha)

    def gaps(self, codes: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        return relative_gaps(*self.objectives(codes, slopes))

    def gaps_with_errors(self, codes: np.ndarray, misfits: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """Over the dictionary [A I], where b − zA is `misfits` and the identity's code is the best for it."""
        residuals = misfits.clip(-self.alpha, self.alpha)  # the identity's slopes, which so never pass α
        norms = abs(codes).sum(axis=1) + abs(misfits - residuals).sum(axis=1)
        fit = np.vecdot(residuals, self.signals), np.vecdot(residuals, residuals)
        return relative_gaps(*lasso_objectives(*fit, slopes, norms, self.alpha))


def lasso_objectives(
    alignment: np.ndarray, squared_residual: np.ndarray, slopes: np.ndarray, norms: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    scale = alpha / np.maximum(abs(slopes).max(axis=1), alpha)
    return squared_residual / 2 + alpha * norms, scale * alignment - scale**2 * squared_residual / 2


def relative_gaps(primal: np.ndarray, dual: np.ndarray) -> np.ndarray:
    """(P − D)/P, which bounds how far each objective is above its minimum; 0 where P is."""
    return abs(primal - dual) / np.where(primal == 0, 1, primal)


class Attempt(NamedTuple):
    """Where a solver starts, and when it stops or hands a signal back. Each uses the fields that suit it."""

    start: np.ndarray  # (n, atoms) codes
    goals: np.ndarray  # (n,) gaps
    atoms: range  # a code is left unfinished once the number of atoms that it uses is outside this


class Solution(NamedTuple):
    codes: np.ndarray  # (n, atoms)
    gaps: np.ndarray  # (n,)


Solver = Callable[[Dictionary, Problems, Attempt], Solution]

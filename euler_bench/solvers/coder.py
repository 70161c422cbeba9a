"""Sparse codes with certificates: which solver gets which signal."""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from euler_bench.numerics.threads import BlockSizes, block_sizes, map_blocks, one_blas_thread
from euler_bench.solvers import algorithm1, exact, huber
from euler_bench.solvers.admm import rounds
from euler_bench.solvers.best_codes import BestCodes
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.duplicates import ROUNDING
from euler_bench.solvers.problems import Problems

SOLVERS = ("auto", "active-set", "admm", "algorithm1")

_PROBES = 2  # signals of a block that tell whether its codes are small
# Up to these many atoms Newton's method beats ADMM: from zero, and from ADMM's first rough code.
_NEWTON_FROM_ZERO, _NEWTON_FROM_ROUGH = 28, 56
_WORST_FLOOR = 1e-3


class SparseCodes(NamedTuple):
    """`codes` (signals, atoms); each one's relative duality `gap`; and whether that is within `tol`."""

    codes: np.ndarray
    gap: np.ndarray
    converged: np.ndarray


def sparse_code(
    dictionary: ArrayLike,
    signals: ArrayLike,
    *,
    alpha: float,
    tol: float = 1e-4,
    solver: str = "auto",
) -> SparseCodes:
    """Minimise ½‖z @ dictionary − b‖² + α‖z‖₁ for each row b of `signals`, real or complex.

    `dictionary` is (atoms, dimensions) and `signals` is (n, dimensions). `solver` is one of `SOLVERS`.
    """
    check_settings(alpha, tol, solver)
    atoms, rows = _matrix("dictionary", dictionary), _matrix("signals", signals)
    if not atoms.size or atoms.shape[1] != rows.shape[1]:
        raise ValueError(
            f"dictionary has shape {atoms.shape} and signals {rows.shape}: "
            "both must hold one sample a row, of the same length, and the dictionary at least one"
        )
    dtype = complex if np.iscomplexobj(atoms) or np.iscomplexobj(rows) else float
    with one_blas_thread():
        coder = Coder(Dictionary.of_atoms(np.asarray(atoms, dtype)), alpha, tol, solver)

    def code(block: slice) -> SparseCodes:
        result = coder.code(coder.pose(np.asarray(rows[block], dtype)))
        return result._replace(codes=coder.dictionary.restore(result.codes))

    return SparseCodes(*map_blocks(code, len(rows), coder.blocks))


def check_positive(**settings: Any) -> None:
    for name, value in settings.items():
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {value!r}")


def check_settings(alpha: float, tol: float, solver: str) -> None:
    check_positive(alpha=alpha, tol=tol)
    if solver not in SOLVERS:
        raise ValueError(f"solver must be one of {', '.join(SOLVERS)}; not {solver!r}")


class Coder:
    """A dictionary and the settings. `with_errors` extends the dictionary by the identity."""

    def __init__(
        self,
        dictionary: Dictionary,
        alpha: float,
        tol: float,
        solver: str = "auto",
        with_errors: bool = False,
    ) -> None:
        self.dictionary, self.alpha, self.tol = dictionary, float(alpha), float(tol)
        self.solver, self.with_errors = solver, with_errors

    @property
    def blocks(self) -> BlockSizes:
        """How many signals to code at once."""
        return block_sizes(self.dictionary.size * (16 if self.dictionary.is_complex else 8))

    def pose(self, signals: np.ndarray) -> Problems:
        if self.with_errors:  # the slopes at z = 0, once e has taken what it can
            correlations, _ = self.dictionary.correlate(signals.clip(-self.alpha, self.alpha))
            return Problems(correlations, np.vecdot(signals, signals), self.alpha, signals)
        return Problems(*self.dictionary.correlate(signals), self.alpha, signals)

    def pose_kernel(self, kernel_values: np.ndarray, energies: np.ndarray) -> Problems:
        return Problems(kernel_values.take(self.dictionary.kept, axis=1), energies, self.alpha)

    def code(self, problems: Problems) -> SparseCodes:
        """Codes over the dictionary's distinct atoms."""
        if not np.isfinite(problems.energies).all():
            raise ValueError("the signals are so large that their squares overflow; scale them down")
        best = BestCodes(self.dictionary, problems, self._goals(problems))
        if self.with_errors:
            best.improve(huber.solve, best.open_rows(), range(self.dictionary.size + 1))
        elif self.solver == "auto":
            self._route(best)
        else:
            named = {"active-set": exact.solve, "admm": rounds.solve, "algorithm1": algorithm1.solve}
            best.improve(named[self.solver], best.open_rows(), range(self.dictionary.size + 1))
        return SparseCodes(best.codes, best.gaps, best.gaps <= self.tol)

    def _goals(self, problems: Problems) -> np.ndarray:
        """`tol`, or the floor that rounding puts under a signal's gap: no work is spent below that."""
        floors = ROUNDING * self.dictionary.longest * np.sqrt(problems.energies) / self.alpha
        return np.maximum(self.tol, np.minimum(floors, _WORST_FLOOR))

    def _route(self, best: BestCodes) -> None:
        """An exact solver's work grows with the cube of the atoms in use, and ADMM's only linearly.

        So the exact one takes the small codes, ADMM the large ones, and the exact one whatever ADMM leaves.
        Without a Gram matrix, ADMM is the quicker even for small codes.
        """
        dictionary, small, rows = self.dictionary, self._small_code(), best.open_rows()
        largest = dictionary.size if dictionary.is_complex else dictionary.dimensions
        are_small = dictionary.has_gram and small >= largest
        if dictionary.has_gram and not are_small:  # the first signals stand for the block
            probes, rows = rows[:_PROBES], rows[_PROBES:]
            are_small = best.improve(exact.solve, probes, range(small + 1))
        if are_small:
            best.improve(exact.solve, rows, range(small * 3 // 2 + 1))
        fewest = _NEWTON_FROM_ROUGH + 1 if dictionary.is_complex and dictionary.has_gram else 0
        best.improve(rounds.solve, best.open_rows(), range(fewest, max(fewest, dictionary.size) + 1))
        best.improve(exact.solve, best.open_rows(), range(dictionary.size + 1))

    def _small_code(self) -> int:
        """The number of atoms in use at which the exact solver costs about as much as ADMM."""
        dictionary = self.dictionary
        if dictionary.is_complex:
            return _NEWTON_FROM_ZERO
        if dictionary.atoms is None:
            return int(10 * math.sqrt(dictionary.size))
        return max(210, int(10 * math.sqrt(dictionary.dimensions)))


def _matrix(name: str, values: ArrayLike) -> np.ndarray:
    array = np.asarray(values)
    if array.ndim != 2 or array.dtype.kind not in "buifc":
        raise ValueError(
            f"{name} must be a 2-D array of numbers with one sample a row, not {array.dtype} {array.shape}"
        )
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        culprit = "NaN" if np.isnan(array[row, column]) else "infinity"
        raise ValueError(f"{name} holds {culprit} at row {row}, column {column}")
    return array

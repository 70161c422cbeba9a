"""Sparse codes with certificates: which solver gets which signal."""

import math
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from euler_bench.devices import CPU, Device, find_device
from euler_bench.solvers import active_set, admm, admm_batched, admm_cpu, algorithm1, newton
from euler_bench.solvers.dictionary import ROUNDING, Dictionary
from euler_bench.solvers.gap import Problems
from euler_bench.solvers.progress import Progress
from euler_bench.threads import map_blocks, one_blas_thread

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
    device: str = "cpu",
) -> SparseCodes:
    """Minimise ½‖z @ dictionary − b‖² + α‖z‖₁ for each row b of `signals`, real or complex.

    `dictionary` is (atoms, dimensions) and `signals` is (n, dimensions). `solver` is one of `SOLVERS`,
    and `device` is cpu or cuda.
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
        coder = Coder(
            Dictionary.of_atoms(np.asarray(atoms, dtype)), alpha, tol, solver, device=find_device(device)
        )

    def code(block: slice) -> SparseCodes:
        result = coder.code(coder.pose(np.asarray(rows[block], dtype)))
        return result._replace(codes=coder.dictionary.restore(result.codes))

    return SparseCodes(*map_blocks(code, len(rows), coder.device))


def check_positive(**settings: Any) -> None:
    for name, value in settings.items():
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {value!r}")


def check_settings(alpha: float, tol: float, solver: str) -> None:
    check_positive(alpha=alpha, tol=tol)
    if solver not in SOLVERS:
        raise ValueError(f"solver must be one of {', '.join(SOLVERS)}; not {solver!r}")


class Coder:
    """A dictionary and the settings. Whatever is factored is kept for later signals."""

    def __init__(
        self,
        dictionary: Dictionary,
        alpha: float,
        tol: float,
        solver: str = "auto",
        positive: bool = False,
        device: Device = CPU,
    ) -> None:
        self.dictionary, self.alpha, self.tol = dictionary, float(alpha), float(tol)
        self.solver, self.positive, self.device = solver, positive, device

    def pose(self, signals: np.ndarray) -> Problems:
        return Problems(*self.dictionary.correlate(signals), self.alpha, self.positive, signals)

    def pose_kernel(self, kernel_values: np.ndarray, energies: np.ndarray) -> Problems:
        return Problems(kernel_values.take(self.dictionary.kept, axis=1), energies, self.alpha, self.positive)

    def code(self, problems: Problems) -> SparseCodes:
        """Codes over the dictionary's distinct atoms. Each stage takes the signals that are still open."""
        if not np.isfinite(problems.energies).all():
            raise ValueError("the signals are so large that their squares overflow; scale them down")
        progress = Progress(problems, self._goals(problems))
        stages = {
            "auto": (self._solve_small, self._solve_by_admm, self._solve_exactly),
            "active-set": (self._solve_exactly,),
            "admm": (self._solve_by_admm,),
            "algorithm1": (self._solve_by_algorithm1,),
        }
        for stage in stages[self.solver]:
            if not len(progress.open_rows()):
                break
            stage(progress)
        return SparseCodes(progress.codes, progress.gaps, progress.gaps <= self.tol)

    def _goals(self, problems: Problems) -> np.ndarray:
        """`tol`, or the floor that rounding puts under a signal's gap: no work is spent below that."""
        floors = ROUNDING * self.dictionary.longest * np.sqrt(problems.energies) / self.alpha
        return np.maximum(self.tol, np.minimum(floors, _WORST_FLOOR))

    def _solve_small(self, progress: Progress) -> None:
        """An exact solver's work grows with the cube of the atoms in use, so it stops near ADMM's cost."""
        dictionary, rows = self.dictionary, progress.open_rows()
        if dictionary.is_complex:
            limit = _NEWTON_FROM_ZERO
        elif dictionary.atoms is None:
            limit = int(10 * math.sqrt(dictionary.size)) if self.device.is_host else 32
        else:  # raw samples are far more alike than a kernel's, and ADMM needs many more steps on them
            limit = max(256, int(10 * math.sqrt(dictionary.dimensions)))
        if limit < dictionary.size and (dictionary.is_complex or limit < dictionary.dimensions):
            probes, rows = rows[:_PROBES], rows[_PROBES:]
            self._solve_rows(progress, probes, limit)
            if not len(rows) or (progress.gaps[probes] > progress.goals[probes]).all():
                return
        self._solve_rows(progress, rows, limit * 3 // 2)

    def _solve_exactly(self, progress: Progress) -> None:
        self._solve_rows(progress, progress.open_rows(), self.dictionary.size)

    def _solve_rows(self, progress: Progress, rows: np.ndarray, limit: int) -> None:
        problems = progress.problems_at(rows)
        task = self.dictionary, problems.correlations, self.alpha, limit
        if self.dictionary.is_complex:
            codes, slopes = newton.solve(*task, progress.codes[rows])
        else:
            codes, slopes = active_set.solve(*task, self.positive)
        progress.offer(rows, codes, problems.gaps(codes, slopes))

    def _solve_by_admm(self, progress: Progress) -> None:
        rows, device = progress.open_rows(), self.device
        problems, goals = progress.problems_at(rows).on(device), device.put(progress.goals[rows])
        run_round = admm_cpu.run_round if device.is_host else admm_batched.run_round
        few = _NEWTON_FROM_ROUGH if self.dictionary.is_complex and self.solver == "auto" else -1
        progress.offer(rows, *map(device.get, admm.solve(self._factor, problems, goals, run_round, few)))

    def _solve_by_algorithm1(self, progress: Progress) -> None:
        problems = progress.problems
        codes = algorithm1.solve(self.dictionary, problems.correlations, problems.signals, self.alpha)
        gaps = problems.gaps(codes, problems.slopes(codes, self.dictionary.gram_chain))
        progress.offer(np.arange(len(codes)), codes, gaps)

    @cached_property
    def _factor(self) -> admm.Factor:
        return admm.Factor.of(self.dictionary, self.device)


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

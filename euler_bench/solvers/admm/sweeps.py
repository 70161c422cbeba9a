"""ADMM in which each atom is a block of its own, on a working set of atoms.

In F's basis and in units where α = 1, let r = b − zF, let y be the dual's estimate of the optimal r, and let
the weights W fall about as σ/(σ + Λ). A sweep updates the atoms in turn, and then the dual:

    v  = y + W(r − y)
    zⱼ ← shrink(zⱼ + tⱼ·v·Fⱼᴴ, tⱼ),   tⱼ = ω / (FⱼW·Fⱼᴴ)      after which v follows r
    y  ← v

W whitens the atoms, so their likeness does not slow it, and an atom at rest shortens no other's step, so nor
does their number. Slopes are changes from an anchor, the last code whose slopes were computed in double
precision. So b drops out, and products in single precision lose only digits of that change.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.numerics.compiled import compiled, inlined, number_like, squared
from euler_bench.solvers.admm.anderson import History, extrapolate
from euler_bench.solvers.admm.factor import Factor
from euler_bench.solvers.rows import add_then_dot, padded, scale_then_dot

# Chosen for the fewest sweeps on AR, COIL-20, PIE and LFWCrop.
_PENALTY = 4.5  # σ times the mean modulus in use
_TYPICAL_MODULUS = 0.1  # at the start, as a share of the largest that one atom alone would get
_STRONG = 120  # a Λ from which W falls only as its root
_RELAXATION = 1.05  # ω; from 4/3 on, even a single atom would oscillate
_MARGIN = 0.01  # an unused atom is left out if its slope is below α by this and the worst violation
_LAG = 3  # atoms between one's product with v and its update of v, so that neither waits for the other


class State(NamedTuple):
    """One row a signal."""

    codes: np.ndarray
    slopes: np.ndarray  # the anchor's
    dual: np.ndarray  # y, less the anchor's r
    misfit: np.ndarray  # r − y
    used: np.ndarray  # how many atoms
    penalty: np.ndarray  # σ
    error: np.ndarray  # the slopes' root-mean-square distance from a subgradient
    target: np.ndarray  # the error at which to stop

    @classmethod
    def start(cls, factor: Factor, correlations: np.ndarray) -> Self:
        """A zero anchor, with the residual of ridge regression as the dual."""
        penalty = _PENALTY / (_TYPICAL_MODULUS * abs(correlations).max(axis=1))
        misfit = _behind(correlations, factor, penalty)
        codes, used = np.zeros(correlations.shape, correlations.dtype), np.zeros(len(misfit), int)
        return cls(codes, correlations, -misfit, misfit, used, penalty, *np.zeros((2, len(misfit))))

    def anchor(self, factor: Factor, rows: np.ndarray, slopes: np.ndarray) -> None:
        """Make these signals' codes the anchors. y stays, and the drift that rounding left in r is undone."""
        tracked = factor.correlate(self.dual[rows] + self.misfit[rows])
        drift = slopes - self.slopes[rows]
        drift.real -= tracked[:, 0]
        if factor.is_complex:
            drift.imag -= tracked[:, 1]
        self.misfit[rows] += _behind(drift, factor, self.penalty[rows])
        self.slopes[rows], self.dual[rows] = slopes, -self.misfit[rows]


def _behind(slopes: np.ndarray, factor: Factor, penalty: np.ndarray) -> np.ndarray:
    """The residual that has these slopes, by ridge regression."""
    return factor.images(slopes) / (penalty[:, None] * _crowding(len(factor.rows)) + factor.spectrum)


class _WorkingSet(NamedTuple):
    """One signal's atoms, packed. Vectors in F's basis are held over √W, and v and y as changes."""

    atoms: np.ndarray
    merits: np.ndarray  # in the choice of atoms
    rows: np.ndarray  # F√W, after `_LAG` spare rows
    roots: np.ndarray  # √W
    pull: np.ndarray  # v
    slopes: np.ndarray  # of y as it was at the start
    steps: np.ndarray  # t
    overlaps: np.ndarray  # (atoms, 2): of each row with the two before
    point: np.ndarray  # v, y and z in one real vector
    values: np.ndarray  # z, as a view of `point`
    units: np.ndarray  # in which the entries of `point` compare
    gains: np.ndarray  # of each entry's squared move on the squared error
    history: History
    width: int  # see `Factor`
    parts: int  # reals in a coefficient


def review(factor: Factor, state: State, signals: np.ndarray, sweeps: int, near: float) -> None:
    """Choose these signals' working sets, and sweep each so many times or until it meets its target.

    A set has the atoms in use and, up to a limit, those whose dual slopes are above `near`.
    """
    (size, width), kind, parts = factor.rows.shape, state.codes.dtype, 1 + factor.is_complex
    entrants = 32 + min(max(size // 16, width // 2), 2 * width)
    room = min(size, state.used[signals].max() + entrants) + _LAG
    roots, pull = padded(2, width, np.float32)
    point, units, gains = np.zeros((3, 2 * width + parts * room))
    working = _WorkingSet(
        np.empty(size + 1, np.intp),
        np.empty(size + 1, np.float32),
        padded(room + _LAG, width, np.float32),
        roots,
        pull,
        np.zeros(room, kind),
        np.zeros(room),
        np.zeros((room, 2), kind),
        point,
        point[2 * width :].view(kind),
        units,
        gains,
        History.empty(len(point)),
        factor.width,
        parts,
    )
    scans = factor.correlate(state.dual[signals])
    _review_all(factor.rows, factor.spectrum, state, signals, scans, sweeps, near, entrants, working)


@compiled
def _review_all(
    rows: np.ndarray,
    spectrum: np.ndarray,
    state: State,
    signals: np.ndarray,
    scans: np.ndarray,
    sweeps: int,
    near: float,
    entrants: int,
    working: _WorkingSet,
) -> None:
    width = len(spectrum)
    for place, n in enumerate(signals):
        count = _choose(state.codes[n], state.slopes[n], scans[place], near, entrants, working)
        state.penalty[n] = _next_penalty(state.penalty[n], count, working)
        _weigh(spectrum, state.penalty[n], state.misfit[n], len(rows), working)
        _pack(rows, count, working)
        for sweep in range(sweeps):
            if sweep:
                extrapolate(working.history, sweep - 1, working.point, 2 * width + working.parts * count)
            state.error[n] = _step(sweep % 3, count, working)
            if state.error[n] <= state.target[n]:
                break
        state.used[n] = 0
        for i in range(count):
            state.codes[n, working.atoms[i]] = working.values[i]
            state.used[n] += squared(working.values[i]) > 0
        for k in range(width):
            state.dual[n, k] += working.point[width + k] * working.roots[k]
            state.misfit[n, k] = (working.point[k] - working.point[width + k]) / working.roots[k]


@inlined
def _choose(
    code: np.ndarray, anchor: np.ndarray, scan: np.ndarray, near: float, entrants: int, working: _WorkingSet
) -> int:
    """Returns the number of atoms."""
    atoms, merits, count, room = working.atoms, working.merits, 0, entrants
    for j in range(len(code)):
        slope, used = _dual_slope(anchor, scan, j), squared(code[j]) > 0
        atoms[count], merits[count] = j, np.inf if used else squared(slope) if squared(slope) < 1e30 else 1e30
        count += merits[count] > near * near
        room += used
    steepest, kept = 1.0, 0
    for i in range(count):
        steepest = max(steepest, squared(_dual_slope(anchor, scan, atoms[i])))
    bar = max(0.0, 2 - _MARGIN - np.sqrt(steepest)) ** 2 if near else 0.0
    bar = max(bar, _lowest_bar(merits, count, room))
    for i in range(count):
        if merits[i] == np.inf or (merits[i] >= bar and entrants):
            j = atoms[kept] = atoms[i]
            working.values[kept] = code[j]
            working.slopes[kept] = _dual_slope(anchor, scan, j)
            kept, entrants = kept + 1, entrants - (merits[i] < np.inf)
    return kept


@inlined
def _dual_slope(anchor: np.ndarray, scan: np.ndarray, atom: int) -> Any:
    return anchor[atom] + number_like(anchor[atom], scan[0, atom], scan[len(scan) - 1, atom])


@inlined
def _lowest_bar(merits: np.ndarray, count: int, room: int) -> np.float32:
    """The merit, nearly, that only `room` of the first `count` pass."""
    low, high = np.float32(1e-30), np.float32(1e30)
    for _ in range(18 if count > room else 0):
        middle, above = np.sqrt(low) * np.sqrt(high), 0
        for i in range(count):
            above += merits[i] >= middle
        low, high = (middle, high) if above >= room else (low, middle)
    return low


@inlined
def _next_penalty(penalty: float, count: int, working: _WorkingSet) -> float:
    """Most of the way to a multiple of 1 ÷ the mean modulus in use, about the ℓ1 term's curvature there."""
    used, norm = 0, 0.0
    for i in range(count):
        modulus = np.sqrt(squared(working.values[i]))
        used, norm = used + (modulus > 0), norm + modulus
    return penalty * (_PENALTY * used / norm / penalty) ** 0.75 if used else penalty


@inlined
def _crowding(size: int) -> float:
    """Λ grows with the number of atoms, but the working set does not, so past some size W ignores that."""
    return max(1.0, size / 3000)


@inlined
def _weigh(spectrum: np.ndarray, penalty: float, misfit: np.ndarray, size: int, working: _WorkingSet) -> None:
    """Set W, and start v and y."""
    width = len(spectrum)
    for k in range(width):
        # The strongest directions get more than σ/(σ + Λ), since an error along them moves every slope.
        strength = spectrum[k] / _crowding(size)
        weight = min(1.0, penalty / (penalty + strength) * np.sqrt(1 + strength / _STRONG))
        working.roots[k] = np.sqrt(weight)
        working.point[k], working.point[width + k] = working.roots[k] * misfit[k], 0
        working.units[width + k], working.gains[width + k] = (
            1,
            spectrum[k] * (1 - weight) ** 2 / weight / size,
        )


@inlined
def _pack(rows: np.ndarray, count: int, working: _WorkingSet) -> None:
    for i in range(count):
        length, near, far = scale_then_dot(
            rows, working.atoms[i], working.roots, working.width, working.rows, i + _LAG
        )
        curvature, kind = max(length, 1e-30) / _RELAXATION, working.values[i]
        working.steps[i] = 1 / curvature
        working.overlaps[i, 0], working.overlaps[i, 1] = number_like(kind, *near), number_like(kind, *far)
        for part in range(working.parts):
            at = 2 * rows.shape[1] + working.parts * i + part
            working.units[at], working.gains[at] = np.sqrt(curvature), curvature / count
    for i in range(count, count + _LAG):
        working.steps[i] = working.values[i] = 0


@inlined
def _step(slot: int, count: int, working: _WorkingSet) -> float:
    """Sweep, move the dual, and enter the step in the history. Returns the error."""
    point, pull, width = working.point, working.pull, len(working.pull)
    ends, moves, length = working.history.ends, working.history.moves, 2 * width + working.parts * count
    for k in range(length):
        ends[slot, k] = point[k]
    for k in range(width):
        pull[k] = point[k]
    _sweep(count, working)
    for k in range(width):
        point[k] = pull[k] + (1 - np.float64(working.roots[k]) ** 2) * (pull[k] - ends[slot, width + k])
    for k in range(width):
        point[width + k] = pull[k]
    error = 0.0
    for k in range(length):
        move = (point[k] - ends[slot, k]) * working.units[k]
        ends[slot, k], moves[slot, k] = point[k], move
        error += working.gains[k] * move * move
    return np.sqrt(error)


@inlined
def _sweep(count: int, working: _WorkingSet) -> None:
    """Each atom's product is taken a turn early, so it lacks two changes, which the overlaps make up for."""
    last = second = number_like(working.values[0], 0.0, 0.0)
    product = add_then_dot(working.rows, 0, 0.0, 0.0, working.width, working.pull)
    for i in range(count + _LAG - 1):
        next_product = add_then_dot(
            working.rows, i + 1, -second.real, -second.imag, working.width, working.pull
        )
        old, step = working.values[i], working.steps[i]
        slope = working.slopes[i] + number_like(old, *product) - second * working.overlaps[i, 1]
        value = old + _scaled(slope - last * working.overlaps[i, 0], step)
        value = _scaled(value, max(0.0, 1 - step / np.sqrt(squared(value) + 1e-300)))
        working.values[i], second, last, product = value, last, value - old, next_product


@inlined
def _scaled(value: Any, factor: float) -> Any:
    """numba would make the factor complex first."""
    return number_like(value, factor * value.real, factor * value.imag)

"""Anderson's extrapolation of a fixed-point iteration, from its last three steps."""

from typing import NamedTuple, Self

import numpy as np

from euler_bench.numerics.compiled import inlined

_RIDGE = 1e-6


class History(NamedTuple):
    """Step n is in row n modulo 3."""

    ends: np.ndarray
    moves: np.ndarray  # in units in which their lengths compare

    @classmethod
    def empty(cls, length: int) -> Self:
        return cls(np.zeros((3, length)), np.zeros((3, length), np.float32))


@inlined
def extrapolate(history: History, step: int, point: np.ndarray, length: int) -> None:
    """Set `point` to the affine mixture of the steps' ends for which that of their moves is shortest."""
    now, last, first = step % 3, max(step - 1, 0) % 3, max(step - 2, 0) % 3
    aa = ab = bb = am = bm = mm = np.float32(0)
    for k in range(length):
        move = history.moves[now, k]
        a, b = move - history.moves[last, k], move - history.moves[first, k]
        aa, ab, bb, am, bm, mm = (
            aa + a * a,
            ab + a * b,
            bb + b * b,
            am + a * move,
            bm + b * move,
            mm + move * move,
        )
    ridge = _RIDGE * (aa + bb + mm) + 1e-100
    determinant = (aa + ridge) * (bb + ridge) - np.float64(ab) * ab
    of_last = ((bb + ridge) * am - np.float64(ab) * bm) / determinant
    of_first = ((aa + ridge) * bm - np.float64(ab) * am) / determinant
    for k in range(length):
        end = history.ends[now, k]
        point[k] = end + of_last * (history.ends[last, k] - end) + of_first * (history.ends[first, k] - end)

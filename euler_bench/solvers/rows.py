"""Products with a few chosen rows of a matrix, which BLAS cannot do without copying them.

Every kernel takes the first `count` of `rows`, four at a time, over the first `width` columns rounded
up to whole registers. So `matrix` and the vectors come from `padded`, with zeros past `width`.
A complex row is passed as its real view, and a pair of real products makes a complex one.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from euler_bench.numerics.compiled import inlined
from euler_bench.solvers.simd import WIDEST_REGISTER_BYTES, lanes, load, multiply_add, splat, store, total


def padded(count: int, width: int, dtype: DTypeLike) -> np.ndarray:
    """Zeros of shape (count, at least width) whose rows start on register boundaries, on any CPU."""
    row_bytes = -(-max(width, 1) * np.dtype(dtype).itemsize // WIDEST_REGISTER_BYTES) * WIDEST_REGISTER_BYTES
    memory = np.zeros(count * row_bytes + WIDEST_REGISTER_BYTES, np.uint8)
    start = -memory.ctypes.data % WIDEST_REGISTER_BYTES
    return memory[start : start + count * row_bytes].reshape(count, row_bytes).view(dtype)


@inlined
def _four(i: int, count: int) -> tuple[int, int, int, int]:
    """Four positions from i; past the end, the last one again."""
    return i, min(i + 1, count - 1), min(i + 2, count - 1), min(i + 3, count - 1)


@inlined
def _starts(matrix: np.ndarray, rows: np.ndarray, at: Any) -> tuple[int, int, int, int]:
    stride = matrix.shape[1]
    return rows[at[0]] * stride, rows[at[1]] * stride, rows[at[2]] * stride, rows[at[3]] * stride


@inlined
def _load_four(matrix: np.ndarray, starts: Any, column: int) -> Any:
    a, b, c, d = starts
    return (
        load(matrix, a + column),
        load(matrix, b + column),
        load(matrix, c + column),
        load(matrix, d + column),
    )


@inlined
def _zeros(like: np.ndarray) -> Any:
    zero = splat(like, 0.0)
    return zero, zero, zero, zero


@inlined
def _add_products(four: Any, factor: Any, sums: Any) -> Any:
    return (
        multiply_add(four[0], factor, sums[0]),
        multiply_add(four[1], factor, sums[1]),
        multiply_add(four[2], factor, sums[2]),
        multiply_add(four[3], factor, sums[3]),
    )


@inlined
def _write_totals(sums: Any, at: Any, out: np.ndarray, step: int, first: int) -> None:
    out[at[0] * step + first], out[at[1] * step + first] = total(sums[0]), total(sums[1])
    out[at[2] * step + first], out[at[3] * step + first] = total(sums[2]), total(sums[3])


@inlined
def _splat_weights(like: np.ndarray, weights: np.ndarray, at: Any, step: int, first: int) -> Any:
    return (
        splat(like, weights[at[0] * step + first]),
        splat(like, weights[at[1] * step + first] if at[1] > at[0] else 0.0),
        splat(like, weights[at[2] * step + first] if at[2] > at[1] else 0.0),
        splat(like, weights[at[3] * step + first] if at[3] > at[2] else 0.0),
    )


@inlined
def _add_weighted(four: Any, weights: Any, out: np.ndarray, column: int) -> None:
    value = multiply_add(four[1], weights[1], multiply_add(four[0], weights[0], load(out, column)))
    store(out, column, multiply_add(four[3], weights[3], multiply_add(four[2], weights[2], value)))


@inlined
def dots(
    matrix: np.ndarray, rows: np.ndarray, count: int, width: int, x: np.ndarray, out: np.ndarray
) -> None:
    """out[i] = matrix[rows[i]] · x."""
    for i in range(0, count, 4):
        at = _four(i, count)
        starts, sums = _starts(matrix, rows, at), _zeros(matrix)
        for column in range(0, width, lanes(matrix)):
            sums = _add_products(_load_four(matrix, starts, column), load(x, column), sums)
        _write_totals(sums, at, out, 1, 0)


@inlined
def paired_dots(matrix: np.ndarray, rows: np.ndarray, count: int, pair: np.ndarray, out: np.ndarray) -> None:
    """out[2i + k] = matrix[rows[i]] · pair[k], in one pass over the whole rows."""
    width = matrix.shape[1]
    for i in range(0, count, 4):
        at = _four(i, count)
        starts, first, second = _starts(matrix, rows, at), _zeros(matrix), _zeros(matrix)
        for column in range(0, width, lanes(matrix)):
            four = _load_four(matrix, starts, column)
            first = _add_products(four, load(pair, column), first)
            second = _add_products(four, load(pair, width + column), second)
        _write_totals(first, at, out, 2, 0)
        _write_totals(second, at, out, 2, 1)


@inlined
def add_rows(
    matrix: np.ndarray, rows: np.ndarray, count: int, width: int, weights: np.ndarray, out: np.ndarray
) -> None:
    """out += Σ weights[i] · matrix[rows[i]]."""
    for i in range(0, count, 4):
        at = _four(i, count)
        starts, factors = _starts(matrix, rows, at), _splat_weights(matrix, weights, at, 1, 0)
        for column in range(0, width, lanes(matrix)):
            _add_weighted(_load_four(matrix, starts, column), factors, out, column)


@inlined
def paired_add_rows(
    matrix: np.ndarray, rows: np.ndarray, count: int, weights: np.ndarray, pair: np.ndarray
) -> None:
    """pair[k] += Σ weights[2i + k] · matrix[rows[i]], in one pass over the whole rows."""
    width = matrix.shape[1]
    for i in range(0, count, 4):
        at = _four(i, count)
        starts = _starts(matrix, rows, at)
        first, second = _splat_weights(matrix, weights, at, 2, 0), _splat_weights(matrix, weights, at, 2, 1)
        for column in range(0, width, lanes(matrix)):
            four = _load_four(matrix, starts, column)
            _add_weighted(four, first, pair, column)
            _add_weighted(four, second, pair, width + column)


@inlined
def add_scaled(out: np.ndarray, start: int, weight: float, x: np.ndarray, width: int) -> None:
    """out.flat[start:] += weight · x."""
    factor = splat(out, weight)
    for column in range(0, width, lanes(out)):
        store(out, start + column, multiply_add(factor, load(x, column), load(out, start + column)))


@inlined
def clear(out: np.ndarray, start: int, width: int) -> None:
    for column in range(0, width, lanes(out)):
        store(out, start + column, splat(out, 0.0))


@inlined
def add_squared(matrix: np.ndarray, widths: np.ndarray, count: int, x: np.ndarray, out: np.ndarray) -> float:
    """out += MᵀMx for the first `count` rows, each zero from its entry in `widths` on. Returns ‖Mx‖².

    The widths must not fall, and three rows of zeros must follow.
    """
    squared, stride = 0.0, matrix.shape[1]
    for i in range(0, count, 4):
        starts, sums = (i * stride, (i + 1) * stride, (i + 2) * stride, (i + 3) * stride), _zeros(matrix)
        width = widths[min(i + 3, count - 1)]
        for column in range(0, width, lanes(matrix)):
            sums = _add_products(_load_four(matrix, starts, column), load(x, column), sums)
        a, b, c, d = total(sums[0]), total(sums[1]), total(sums[2]), total(sums[3])
        squared += a * a + b * b + c * c + d * d
        factors = splat(matrix, a), splat(matrix, b), splat(matrix, c), splat(matrix, d)
        for column in range(0, width, lanes(matrix)):
            _add_weighted(_load_four(matrix, starts, column), factors, out, column)
    return squared

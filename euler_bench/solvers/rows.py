"""Products with a few chosen rows of a matrix, which BLAS cannot do without copying them.

Every kernel rounds its columns up to whole registers. So matrices and vectors come from `padded`, with zeros
past their width. A complex row is its real parts and then its imaginary ones, each padded.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from euler_bench.numerics.compiled import inlined
from euler_bench.solvers.simd import (
    WIDEST_REGISTER_BYTES,
    add,
    lanes,
    load,
    multiply_add,
    splat,
    store,
    subtract,
    total,
)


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
def _splat_weights(like: np.ndarray, weights: np.ndarray, at: Any) -> Any:
    return (
        splat(like, weights[at[0]]),
        splat(like, weights[at[1]] if at[1] > at[0] else 0.0),
        splat(like, weights[at[2]] if at[2] > at[1] else 0.0),
        splat(like, weights[at[3]] if at[3] > at[2] else 0.0),
    )


@inlined
def _add_weighted(four: Any, weights: Any, out: np.ndarray, column: int) -> None:
    value = multiply_add(four[1], weights[1], multiply_add(four[0], weights[0], load(out, column)))
    store(out, column, multiply_add(four[3], weights[3], multiply_add(four[2], weights[2], value)))


@inlined
def add_rows(
    matrix: np.ndarray, rows: np.ndarray, count: int, width: int, weights: np.ndarray, out: np.ndarray
) -> None:
    """out += Σ weights[i] · matrix[rows[i]]."""
    for i in range(0, count, 4):
        at = _four(i, count)
        starts, factors = _starts(matrix, rows, at), _splat_weights(matrix, weights, at)
        for column in range(0, width, lanes(matrix)):
            _add_weighted(_load_four(matrix, starts, column), factors, out, column)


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


@inlined
def add_then_dot(
    matrix: np.ndarray, row: int, real: float, imaginary: float, width: int, x: np.ndarray
) -> tuple[float, float]:
    """x += (real + i·imaginary) · matrix[row], in the same pass as the result, x · conj(matrix[row + 3])."""
    half = matrix.shape[1] // 2
    added, dotted, sums = 2 * half * row, 2 * half * (row + 3), _zeros(matrix)
    a, b, minus_b = splat(matrix, real), splat(matrix, imaginary), splat(matrix, -imaginary)
    for column in range(0, width, lanes(matrix)):
        re, im = _load_complex(matrix, added + column, half)
        x_re, x_im = _load_complex(x, column, half)
        x_re = multiply_add(im, minus_b, multiply_add(re, a, x_re))
        x_im = multiply_add(im, a, multiply_add(re, b, x_im))
        store(x, column, x_re)
        store(x, half + column, x_im)
        sums = _add_conjugate_products((x_re, x_im), _load_complex(matrix, dotted + column, half), sums)
    return _complex_total(sums)


@inlined
def scale_then_dot(
    source: np.ndarray, row: int, scales: np.ndarray, width: int, out: np.ndarray, at: int
) -> Any:
    """out[at] = source[row] × scales. Returns its squared length, and out[at − k] · conj(it) for k = 1, 2."""
    half, zero = out.shape[1] // 2, splat(out, 0.0)
    read, written, squares, near, far = 2 * half * row, 2 * half * at, zero, _zeros(out), _zeros(out)
    for column in range(0, width, lanes(out)):
        re = multiply_add(load(source, read + column), load(scales, column), zero)
        im = multiply_add(load(source, read + half + column), load(scales, half + column), zero)
        store(out, written + column, re)
        store(out, written + half + column, im)
        squares = add(squares, multiply_add(im, im, multiply_add(re, re, zero)))
        near = _add_conjugate_products(_load_complex(out, written - 2 * half + column, half), (re, im), near)
        far = _add_conjugate_products(_load_complex(out, written - 4 * half + column, half), (re, im), far)
    return total(squares), _complex_total(near), _complex_total(far)


@inlined
def _load_complex(array: np.ndarray, offset: int, half: int) -> Any:
    return load(array, offset), load(array, offset + half)


@inlined
def _add_conjugate_products(x: Any, y: Any, sums: Any) -> Any:
    return (
        multiply_add(x[0], y[0], sums[0]),
        multiply_add(x[1], y[1], sums[1]),
        multiply_add(x[1], y[0], sums[2]),
        multiply_add(x[0], y[1], sums[3]),
    )


@inlined
def _complex_total(sums: Any) -> tuple[float, float]:
    return total(add(sums[0], sums[1])), total(subtract(sums[2], sums[3]))

"""Each row kernel against NumPy, with registers of the given width. LLVM emulates any that the CPU lacks."""

import sys

import numba
import numpy as np

from euler_bench.solvers import rows, simd

simd.REGISTER_BYTES = int(sys.argv[1])
rng = np.random.default_rng(0)


def callable_from_python(kernel):
    return numba.njit(lambda *arguments: kernel(*arguments))


def filled(count, width, dtype):
    array = rows.padded(count, width, dtype)
    array[:, :width] = rng.normal(size=(count, width))
    return array


lanes, add_then_dot, scale_then_dot, add_rows, add_scaled, clear, add_squared = map(
    callable_from_python,
    [
        simd.lanes,
        rows.add_then_dot,
        rows.scale_then_dot,
        rows.add_rows,
        rows.add_scaled,
        rows.clear,
        rows.add_squared,
    ],
)

for dtype, tolerance in ((np.float32, 1e-4), (np.float64, 1e-12)):
    assert lanes(np.zeros(1, dtype)) * np.dtype(dtype).itemsize == int(sys.argv[1])

    def check(found, expected, tolerance=tolerance):
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)

    for width in (1, 3, 4, 5, 8, 9, 16, 17, 24, 33, 41):
        for count in range(10):
            matrix, pair = filled(12, width, dtype), filled(2, width, dtype)
            chosen, weights = rng.permutation(12), rng.normal(size=(12, 2)).astype(dtype)
            taken = matrix[chosen[:count]]

            halves = filled(26, width, dtype)
            planar, numbers = halves.reshape(13, -1), halves[::2] + 1j * halves[1::2]
            out, expected = pair.copy(), pair[0] + 1j * pair[1] + (0.5 - 2j) * numbers[count]
            check(
                complex(*add_then_dot(planar, count, 0.5, -2.0, width, out.ravel())),
                np.vdot(numbers[count + 3], expected),
            )
            check(out[0] + 1j * out[1], expected)
            out, scaled = planar.copy(), planar[0] * pair.ravel()
            length, *overlaps = scale_then_dot(planar, 0, pair.ravel(), width, out, count + 2)
            check(out, [*planar[: count + 2], scaled, *planar[count + 3 :]])
            check(length, scaled @ scaled)
            check(
                np.array(overlaps) @ [1, 1j], numbers[[count + 1, count]] @ ([1, -1j] @ scaled.reshape(2, -1))
            )

            # Only the first row may change: the second shows a write past the end.
            out = pair.copy()
            add_rows(matrix, chosen, count, width, weights[:, 0].copy(), out[0])
            check(out, [pair[0] + weights[:count, 0] @ taken, pair[1]])

            out, expected = matrix.copy(), matrix.copy()
            add_scaled(out, count * out.shape[1], 0.5, pair[0], width)
            clear(out, (count + 1) * out.shape[1], width)
            expected[count], expected[count + 1] = matrix[count] + 0.5 * pair[0], 0
            check(out, expected)

            widths, out = np.sort(rng.integers(1, width + 1, 12)), pair.copy()
            matrix[count:], matrix[np.arange(matrix.shape[1]) >= widths[:, None]] = 0, 0
            check(add_squared(matrix, widths, count, pair[1], out[0]), np.sum((matrix @ pair[1]) ** 2))
            check(out, [pair[0] + matrix.T @ (matrix @ pair[1]), pair[1]])

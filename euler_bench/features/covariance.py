"""Region covariance descriptors: one 7×7 matrix for each cell of a grid over the image."""

from functools import cache

import numpy as np

from euler_bench.numerics.compiled import compiled

FEATURES = 7
_RIDGE = 1e-5
_SMALLEST_CELL = 3


def region_covariances(images: np.ndarray, grid: int) -> np.ndarray:
    """Covariances of (x, y, I, |Ix|, |Iy|, |Ixx|, |Iyy|), shaped (n, cells, 7, 7).

    The grid is `grid` cells a side, or coarser where a cell would be under 3 pixels.
    """
    rows, columns = (_cell_edges(length, grid) for length in images.shape[1:])
    covariances = np.empty((len(images), len(rows) - 1, len(columns) - 1, FEATURES, FEATURES))
    _fill_covariances(np.require(images, np.float64, ["C", "W"]), rows, columns, covariances)
    return covariances.reshape(len(images), -1, FEATURES, FEATURES) + _RIDGE * np.eye(FEATURES)


@cache
def _cell_edges(length: int, grid: int) -> np.ndarray:
    cells = np.array_split(np.arange(length), max(1, min(grid, length // _SMALLEST_CELL)))
    return np.array([cell[0] for cell in cells] + [length], np.int64)


@compiled
def _fill_covariances(images: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
    # The first cell is the largest.
    scratch = np.empty((FEATURES, rows[1] * columns[1]))
    for n in range(len(images)):
        for r in range(len(rows) - 1):
            for c in range(len(columns) - 1):
                count = _pixel_features(images[n], rows[r : r + 2], columns[c : c + 2], scratch)
                _sample_covariance(scratch, count, out[n, r, c])


@compiled
def _pixel_features(image: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> int:
    bottom, right = image.shape[0] - 1, image.shape[1] - 1
    count = 0
    for y in range(rows[0], rows[1]):
        for x in range(columns[0], columns[1]):
            here = image[y, x]
            west, east = image[y, max(x - 1, 0)], image[y, min(x + 1, right)]
            north, south = image[max(y - 1, 0), x], image[min(y + 1, bottom), x]
            out[0, count] = x / max(right, 1)
            out[1, count] = y / max(bottom, 1)
            out[2, count] = here
            out[3, count] = abs(east - west)
            out[4, count] = abs(south - north)
            out[5, count] = abs(east - 2 * here + west)
            out[6, count] = abs(south - 2 * here + north)
            count += 1
    return count


@compiled
def _sample_covariance(features: np.ndarray, count: int, out: np.ndarray) -> None:
    for i in range(FEATURES):
        mean = 0.0
        for p in range(count):
            mean += features[i, p]
        mean /= count
        for p in range(count):
            features[i, p] -= mean
        for j in range(i + 1):
            total = 0.0
            for p in range(count):
                total += features[i, p] * features[j, p]
            out[i, j] = out[j, i] = total / max(count - 1, 1)

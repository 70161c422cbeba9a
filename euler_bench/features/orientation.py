"""The Euler map of gradient orientations, pooled over a grid of cells."""

import math

import numpy as np

from euler_bench.features.euler import euler_map, stretch
from euler_bench.features.resize import resize
from euler_bench.features.scaling import unit_length

Shape = tuple[int, ...]

_WORKING_SIDE = 64  # every image is brought to this √(height × width)
_EXTREME_SIDES = 8, 256  # bounds on either side, which only a thin strip meets
_DARK = 0.01  # keeps the square root from amplifying the noise in black regions
_NEIGHBOURHOOD = 0.08  # the width of local contrast's Gaussian, as a share of the side
_INTENSITY_GRID, _INTENSITY_WEIGHT = 8, 0.25


def describe_orientations(images: np.ndarray, harmonics: int, grid: int) -> np.ndarray:
    """A real row of unit length for each of (n, height, width) images, whatever its gain and offset."""
    shape = _working_shape(images.shape[1:])
    images = stretch(_rows(images)).reshape(images.shape)
    images = resize(images, shape).astype(np.float32)
    # A flat image stays exactly 0, so that it has no orientations made of rounding.
    tones = np.sqrt(images + np.float32(_DARK)) - np.sqrt(np.float32(_DARK))
    tones = _apply(tones, *map(_interpolation, tones.shape[1:], shape, strict=True))
    roots = np.sqrt(orientation_densities(tones, harmonics, grid))
    intensities = unit_length(euler_map(stretch(_rows(_pool(tones, _INTENSITY_GRID))), 1)).view(float)
    return unit_length(np.hstack([unit_length(_rows(roots)), _INTENSITY_WEIGHT * intensities]))


def orientation_densities(images: np.ndarray, harmonics: int, grid: int) -> np.ndarray:
    """(n, 2·harmonics + 2, rows, columns): the weight of gradients near each of evenly spaced angles.

    The pooled w·e^{ikθ} are the Fourier coefficients of a cell's density, so no gradient is put in a bin.
    """
    gradients = _gradients(images)
    lengths = abs(gradients)
    directions = gradients * (1 / np.maximum(lengths, 1e-12))
    term = _weights(lengths)
    coefficients = [_pool(term, grid)]
    for _ in range(harmonics):
        term = term * directions
        coefficients.append(_pool(term.real, grid) + 1j * _pool(term.imag, grid))
    phases = np.arange(harmonics + 1) * np.pi / (harmonics + 1)
    window = np.cos(phases / 2)  # damps the ringing of a short series
    window[0] = 0.5
    series = window * np.exp(-1j * np.outer(np.arange(2 * harmonics + 2), phases))
    return np.maximum(np.tensordot(series, np.array(coefficients), 1).real, 0).swapaxes(0, 1)


def _working_shape(shape: Shape) -> tuple[int, int]:
    height, width = np.clip(np.round(np.array(shape) * _WORKING_SIDE / _side(shape)), *_EXTREME_SIDES)
    return int(height), int(width)


def _gradients(images: np.ndarray) -> np.ndarray:
    """Ix + i·Iy at the corners between pixels: the smallest stencil keeps the finest detail."""
    falling = images[:, 1:, 1:] - images[:, :-1, :-1]
    rising = images[:, :-1, 1:] - images[:, 1:, :-1]
    return ((falling + rising) + 1j * (falling - rising)) * 0.5


def _weights(lengths: np.ndarray) -> np.ndarray:
    """From 0 to 1, by a gradient's length beside its neighbours': an edge in shadow counts in full."""
    shape = lengths.shape[1:]
    nearby = _apply(lengths, *(_gaussian(size, size, _NEIGHBOURHOOD * _side(shape)) for size in shape))
    contrast = nearby + 0.1 * lengths.mean(axis=(1, 2), keepdims=True)
    return lengths / (lengths + 2 * contrast + 1e-6)


def _pool(images: np.ndarray, grid: int) -> np.ndarray:
    """Gaussian means over about grid × grid square cells."""
    shape = images.shape[1:]
    cell = max(1, _side(shape) / grid)
    return _apply(images, *(_gaussian(size, max(1, round(size / cell)), cell / 2) for size in shape))


def _gaussian(size: int, count: int, sigma: float) -> np.ndarray:
    # The floor keeps the tails clear of subnormal numbers, which are slow.
    weights = np.exp(-0.5 * ((np.arange(size) - _centres(size, count)) / sigma) ** 2) + 1e-12
    return weights / weights.sum(axis=1, keepdims=True)


def _interpolation(size: int, count: int) -> np.ndarray:
    return np.maximum(0, 1 - abs(np.arange(size) - np.clip(_centres(size, count), 0, size - 1)))


def _centres(size: int, count: int) -> np.ndarray:
    """Of `count` equal parts of `size` pixels, as a column."""
    return (np.arange(count)[:, None] + 0.5) * size / count - 0.5


def _apply(images: np.ndarray, vertical: np.ndarray, horizontal: np.ndarray) -> np.ndarray:
    """A separable linear filter, given as a matrix for each axis."""
    return vertical.astype(images.dtype) @ (np.ascontiguousarray(images) @ horizontal.T.astype(images.dtype))


def _side(shape: Shape) -> float:
    return math.sqrt(math.prod(shape))


def _rows(images: np.ndarray) -> np.ndarray:
    return np.asarray(images, float).reshape(len(images), -1)

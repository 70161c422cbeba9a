"""The Stein kernel between sets of covariance descriptors, or of vectors."""

from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.features.covariance import FEATURES
from euler_bench.features.determinant import determinant
from euler_bench.numerics.compiled import compiled, inlined

_LANES = 64  # pairs that are factored side by side, so that every step is a vector instruction
_ROWS, _COLUMNS = np.tril_indices(FEATURES)


class SteinKernel(NamedTuple):
    """k(X, Y) = exp(−σS), S = log det((X+Y)/2) − ½ log det(XY), averaged over the cells."""

    tiles: np.ndarray  # (tiles, cells, 28 × lanes): halved lower triangles of the training set
    scales: np.ndarray  # (tiles, cells, lanes): √det
    size: int
    sigma: float
    product: bool  # multiply the cells' kernels rather than average them

    @classmethod
    def fit(cls, descriptors: np.ndarray, sigma: float, product: bool = False) -> Self:
        """Lay out the (n, cells, 7, 7) descriptors that others will be compared with."""
        count, cells = descriptors.shape[:2]
        padded = np.minimum(np.arange(-(-count // _LANES) * _LANES), count - 1).reshape(-1, _LANES)
        halves, scales = _pack(descriptors)
        tiles = np.ascontiguousarray(halves[padded].transpose(0, 2, 3, 1)).reshape(len(padded), cells, -1)
        return cls(
            tiles,
            np.ascontiguousarray(scales[padded].transpose(0, 2, 1)),
            count,
            float(sigma),
            product,
        )

    def __call__(self, descriptors: np.ndarray) -> np.ndarray:
        """The (len(descriptors), size) kernel values."""
        out = np.full((len(descriptors), len(self.tiles) * _LANES), float(self.product))
        _pool_cells(*_pack(descriptors), self.tiles, self.scales, self.sigma, self.product, out)
        return out[:, : self.size] / (1 if self.product else descriptors.shape[1])

    def gram(self, descriptors: np.ndarray) -> np.ndarray:
        """The kernel among the descriptors that it was fitted on, at half the cost."""
        out = np.empty((self.size, self.size))
        for tile, start in enumerate(range(0, self.size, _LANES), 1):
            end = min(start + _LANES, self.size)
            values = self._replace(tiles=self.tiles[:tile], size=end)(descriptors[start:end])
            out[:end, start:end], out[start:end, :end] = values.T, values
        return out


def rank_one_kernel(first: np.ndarray, second: np.ndarray, sigma: float) -> np.ndarray:
    """The kernel between xxᵀ + I and yyᵀ + I, for each row x of `first` and y of `second`.

    det(xxᵀ + I) = 1 + ‖x‖², and their mean's is ((2 + ‖x‖²)(2 + ‖y‖²) − (x·y)²)/4, so no matrix is built.
    """
    x, y = np.vecdot(first, first)[:, None], np.vecdot(second, second)
    ratios = first @ second.T
    ratios **= 2
    np.subtract((2 + x) * (2 + y), ratios, out=ratios)
    ratios /= 4 * np.sqrt((1 + x) * (1 + y))
    ratios **= sigma  # NumPy takes a square root for ½, but not for −½
    return np.reciprocal(ratios, out=ratios)


def is_positive_definite(sigma: float) -> bool:
    """Whether the kernel is a true one, which the sparse-coding problem needs to be convex."""
    return sigma > (FEATURES - 1) / 2 or (sigma > 0 and 2 * sigma == round(2 * sigma))


def _pack(descriptors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    triangles = np.ascontiguousarray(descriptors[..., _ROWS, _COLUMNS])
    scales = np.empty(descriptors.shape[:2])
    _root_determinants(triangles.reshape(-1, len(_ROWS)), scales.reshape(-1))
    return triangles / 2, scales


@compiled
def _root_determinants(triangles: np.ndarray, out: np.ndarray) -> None:
    zero = np.zeros(len(_ROWS) * _LANES)
    for n in range(len(out)):
        out[n] = np.sqrt(_determinant_of_sum(triangles[n], zero, 0))


@compiled
def _pool_cells(
    halves: np.ndarray,
    scales: np.ndarray,
    tiles: np.ndarray,
    tile_scales: np.ndarray,
    sigma: float,
    product: bool,
    out: np.ndarray,
) -> None:
    values = np.empty(_LANES)
    for t in range(len(tiles)):
        for cell in range(tiles.shape[1]):
            tile, tile_scale = tiles[t, cell], tile_scales[t, cell]
            for n in range(len(halves)):
                half, scale = halves[n, cell], scales[n, cell]
                for lane in range(_LANES):
                    values[lane] = np.sqrt(scale * tile_scale[lane] / _determinant_of_sum(half, tile, lane))
                if sigma != 0.5:
                    for lane in range(_LANES):
                        values[lane] **= 2 * sigma
                pooled = out[n, t * _LANES : (t + 1) * _LANES]
                for lane in range(_LANES):
                    pooled[lane] = pooled[lane] * values[lane] if product else pooled[lane] + values[lane]


@inlined
def _determinant_of_sum(x: np.ndarray, tile: np.ndarray, lane: int) -> Any:
    first = _seven_sums(x, tile, lane, 0) + _seven_sums(x, tile, lane, 7)
    return determinant(first + _seven_sums(x, tile, lane, 14) + _seven_sums(x, tile, lane, 21))


@inlined
def _seven_sums(x: np.ndarray, tile: np.ndarray, lane: int, i: int) -> Any:
    return (
        x[i] + tile[i * _LANES + lane],
        x[i + 1] + tile[(i + 1) * _LANES + lane],
        x[i + 2] + tile[(i + 2) * _LANES + lane],
        x[i + 3] + tile[(i + 3) * _LANES + lane],
        x[i + 4] + tile[(i + 4) * _LANES + lane],
        x[i + 5] + tile[(i + 5) * _LANES + lane],
        x[i + 6] + tile[(i + 6) * _LANES + lane],
    )

"""The Stein kernel between sets of covariance descriptors."""

from typing import Any, NamedTuple, Self

import numpy as np

from euler_bench.compiled import compiled, inlined
from euler_bench.features.covariance import FEATURES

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
            tiles, np.ascontiguousarray(scales[padded].transpose(0, 2, 1)), count, float(sigma), product
        )

    def __call__(self, descriptors: np.ndarray) -> np.ndarray:
        """The (len(descriptors), size) kernel values."""
        out = np.full((len(descriptors), len(self.tiles) * _LANES), float(self.product))
        _pool_cells(*_pack(descriptors), self, out)
        return out[:, : self.size] / (1 if self.product else descriptors.shape[1])

    def gram(self, descriptors: np.ndarray) -> np.ndarray:
        """The kernel among the descriptors that it was fitted on, at half the cost."""
        out = np.empty((self.size, self.size))
        for tile, start in enumerate(range(0, self.size, _LANES), 1):
            end = min(start + _LANES, self.size)
            values = self._replace(tiles=self.tiles[:tile], size=end)(descriptors[start:end])
            out[:end, start:end], out[start:end, :end] = values.T, values
        return out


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
def _pool_cells(halves: np.ndarray, scales: np.ndarray, kernel: SteinKernel, out: np.ndarray) -> None:
    values = np.empty(_LANES)
    for t in range(len(kernel.tiles)):
        for cell in range(kernel.tiles.shape[1]):
            tile, tile_scale = kernel.tiles[t, cell], kernel.scales[t, cell]
            for n in range(len(halves)):
                half, scale = halves[n, cell], scales[n, cell]
                for lane in range(_LANES):
                    values[lane] = np.sqrt(scale * tile_scale[lane] / _determinant_of_sum(half, tile, lane))
                if kernel.sigma != 0.5:
                    for lane in range(_LANES):
                        values[lane] **= 2 * kernel.sigma
                pooled = out[n, t * _LANES : (t + 1) * _LANES]
                for lane in range(_LANES):
                    pooled[lane] = (
                        pooled[lane] * values[lane] if kernel.product else pooled[lane] + values[lane]
                    )


@inlined
def _determinant_of_sum(x: np.ndarray, tile: np.ndarray, lane: int) -> Any:
    """det(X + Y) by LDLᵀ, written out so that the matrix stays in registers."""
    # fmt: off
    (a00,
     a10, a11,
     a20, a21, a22,
     a30, a31, a32, a33,
     a40, a41, a42, a43, a44,
     a50, a51, a52, a53, a54, a55,
     a60, a61, a62, a63, a64, a65, a66) = (
        *_seven_sums(x, tile, lane, 0), *_seven_sums(x, tile, lane, 7),
        *_seven_sums(x, tile, lane, 14), *_seven_sums(x, tile, lane, 21))
    r = 1 / a00
    m1, m2, m3, m4, m5, m6 = a10*r, a20*r, a30*r, a40*r, a50*r, a60*r
    a11, a21, a31 = a11 - m1*a10, a21 - m2*a10, a31 - m3*a10
    a41, a51, a61 = a41 - m4*a10, a51 - m5*a10, a61 - m6*a10
    a22, a32, a42, a52, a62 = a22 - m2*a20, a32 - m3*a20, a42 - m4*a20, a52 - m5*a20, a62 - m6*a20
    a33, a43, a53, a63 = a33 - m3*a30, a43 - m4*a30, a53 - m5*a30, a63 - m6*a30
    a44, a54, a64 = a44 - m4*a40, a54 - m5*a40, a64 - m6*a40
    a55, a65, a66 = a55 - m5*a50, a65 - m6*a50, a66 - m6*a60
    r = 1 / a11
    m2, m3, m4, m5, m6 = a21*r, a31*r, a41*r, a51*r, a61*r
    a22, a32, a42, a52, a62 = a22 - m2*a21, a32 - m3*a21, a42 - m4*a21, a52 - m5*a21, a62 - m6*a21
    a33, a43, a53, a63 = a33 - m3*a31, a43 - m4*a31, a53 - m5*a31, a63 - m6*a31
    a44, a54, a64 = a44 - m4*a41, a54 - m5*a41, a64 - m6*a41
    a55, a65, a66 = a55 - m5*a51, a65 - m6*a51, a66 - m6*a61
    r = 1 / a22
    m3, m4, m5, m6 = a32*r, a42*r, a52*r, a62*r
    a33, a43, a53, a63 = a33 - m3*a32, a43 - m4*a32, a53 - m5*a32, a63 - m6*a32
    a44, a54, a64 = a44 - m4*a42, a54 - m5*a42, a64 - m6*a42
    a55, a65, a66 = a55 - m5*a52, a65 - m6*a52, a66 - m6*a62
    r = 1 / a33
    m4, m5, m6 = a43*r, a53*r, a63*r
    a44, a54, a64 = a44 - m4*a43, a54 - m5*a43, a64 - m6*a43
    a55, a65, a66 = a55 - m5*a53, a65 - m6*a53, a66 - m6*a63
    r = 1 / a44
    m5, m6 = a54*r, a64*r
    a55, a65, a66 = a55 - m5*a54, a65 - m6*a54, a66 - m6*a64
    return a00 * a11 * a22 * a33 * a44 * (a55*a66 - a65*a65)
    # fmt: on


@inlined
def _seven_sums(
    x: np.ndarray, tile: np.ndarray, lane: int, i: int
) -> tuple[Any, Any, Any, Any, Any, Any, Any]:
    return (
        x[i] + tile[i * _LANES + lane],
        x[i + 1] + tile[(i + 1) * _LANES + lane],
        x[i + 2] + tile[(i + 2) * _LANES + lane],
        x[i + 3] + tile[(i + 3) * _LANES + lane],
        x[i + 4] + tile[(i + 4) * _LANES + lane],
        x[i + 5] + tile[(i + 5) * _LANES + lane],
        x[i + 6] + tile[(i + 6) * _LANES + lane],
    )

"""Stored numbers to grey levels in [0, 1], and flat rows to upright images."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from euler_bench.data.spec import option
from euler_bench.errors import UserError

_WHITES = (1, 255, 65535)
_ROUNDING = 1e-5
_UNLIKE = 20  # times as bright as the other, a half is on another scale
_PROBED_SAMPLES = 256


def pixel_range(where: str, halves: Sequence[np.ndarray]) -> tuple[float, float]:
    """The values that mean black and white, judged by content: MATLAB keeps 0–255 in doubles."""
    low, high = float(min(half.min() for half in halves)), float(max(half.max() for half in halves))
    means = [float(half.mean()) for half in halves]
    if max(means) > _UNLIKE * min(means) >= 0:
        raise UserError(
            f"{where}: the training pixels average {means[0]:.3g}, and the test pixels {means[1]:.3g}. Save "
            f"both on one scale; or, if they are on one, give {option('pixel_range', f'{low:g} {high:g}')}."
        )
    white = next((white for white in _WHITES if high <= white * (1 + _ROUNDING)), None)
    # Just past one scale is more likely overshoot from a resize than a very dark set on the next.
    overshoot = any(white * (1 + _ROUNDING) < high < 1.5 * white for white in _WHITES)
    if white is None or overshoot or low < -_ROUNDING * white:
        raise UserError(
            f"{where} has values from {low:g} to {high:g}, which is no pixel scale (0–1, 0–255, 0–65535). "
            f"Give black and white with {option('pixel_range', f'{low:g} {high:g}')}, "
            f"or use {option('vectors')} if these are not images."
        )
    return 0, white


def to_unit(values: np.ndarray, black: float, white: float) -> np.ndarray:
    """Divides in double precision, so that every stored type of the same picture gives the same floats."""
    scaled = np.subtract(values, black, dtype=np.float64)
    scaled /= white - black
    return np.clip(scaled, 0, 1, out=scaled).astype(np.float32)


def grey_levels(image: Image.Image) -> np.ndarray:
    """The 8-bit luma of a picture as a viewer shows it: what is transparent is white."""
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def luma(colours: np.ndarray) -> np.ndarray:
    """The same in full precision, from channels in [0, 1] along the last axis."""
    grey = colours[..., :3] @ np.array([0.299, 0.587, 0.114])
    return grey if colours.shape[-1] == 3 else 1 - colours[..., 3] * (1 - grey)


def unflatten(rows: np.ndarray, shape: tuple[int, int], order: str) -> np.ndarray:
    if order == "row":
        return rows.reshape(-1, *shape)
    return rows.reshape(-1, shape[1], shape[0]).transpose(0, 2, 1)


def probe(samples: np.ndarray) -> np.ndarray:
    """A few samples from all over the set, enough to judge its layout."""
    return samples[:: max(1, len(samples) // _PROBED_SAMPLES)].astype(np.float64)


def roughness(rows: np.ndarray, stride: int) -> float:
    """How much values differ `stride` apart. It dips where that is the length of an image's lines."""
    return float(np.abs(rows[:, stride:] - rows[:, :-stride]).mean()) if stride < rows.shape[1] else np.inf


def is_smooth(rows: np.ndarray) -> bool:
    """Whether neighbouring values are clearly closer than those a little further apart."""
    return roughness(rows, 1) < 0.9 * roughness(rows, 3)


def is_line_length(rows: np.ndarray, stride: int) -> bool:
    """Whether values `stride` apart are clearly closer than those a little less or more apart."""
    step = max(2, stride // 8)
    beside = min(roughness(rows, stride - step), roughness(rows, stride + step)) if stride > step else 0
    return roughness(rows, stride) < 0.9 * beside


def evident_order(rows: np.ndarray, shape: tuple[int, int]) -> str | None:
    """How oblong images were flattened, where only one order joins their lines up."""
    rows = probe(rows)
    by_row, by_column = roughness(rows, shape[1]), roughness(rows, shape[0])
    if min(shape) == 1 or min(by_row, by_column) >= 0.95 * max(by_row, by_column):
        return None
    return "row" if by_row < by_column else "column"


def lies_on_its_side(images: np.ndarray) -> bool:
    """Whether the mean image mirrors itself far better top to bottom than left to right.

    The mean of upright faces, or of objects on a turntable, is close to its own mirror image.
    """
    mean = images.mean(axis=0, dtype=np.float64)
    return _asymmetry(mean.T) < 0.6 * _asymmetry(mean)


def _asymmetry(image: np.ndarray) -> float:
    """Of the horizontal edges, about the best upright axis: side light and a turned head count for little."""
    edges, width = np.diff(image, axis=0), image.shape[1]
    windows = [
        edges[:, max(0, shift) : width + min(0, shift)] for shift in range(-width // 4, width // 4 + 1)
    ]
    return min((1 - (w * w[:, ::-1]).sum() / (w * w).sum() for w in windows if w.any()), default=1.0)

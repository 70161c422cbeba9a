"""The Euler map from intensities to the complex circle, and back."""

import numpy as np

from euler_bench.numerics.compiled import compiled

# A range this small beside the values themselves is rounding, and stretching would amplify it.
_FLAT = 1e-6


def stretch(rows: np.ndarray) -> np.ndarray:
    """Scale each row to [0, 1] by its own minimum and maximum. A flat row becomes 0."""
    low, high = rows.min(axis=1, keepdims=True), rows.max(axis=1, keepdims=True)
    flat = high - low <= _FLAT * np.maximum(abs(low), abs(high))
    stretched = np.subtract(rows, low, dtype=float)
    return np.divide(stretched, np.where(flat, np.inf, high - low), out=stretched)


def euler_map(rows: np.ndarray, gamma: float) -> np.ndarray:
    """e^{iγπx}/√2, element by element."""
    mapped = np.empty(rows.shape, np.complex128)
    _turn(np.ravel(np.asarray(rows, float)), gamma / 2, mapped.reshape(-1).view(float))
    return mapped


@compiled
def _turn(values: np.ndarray, turns: float, out: np.ndarray) -> None:
    """A series for a quarter of each angle, doubled twice. Unlike the C library's sine, it vectorises."""
    for k in range(len(values)):
        angle = (turns * values[k] - np.rint(turns * values[k])) * (np.pi / 2)
        cosine = sine = 1.0
        for n in range(16, 0, -2):
            cosine, sine = 1 - cosine * angle**2 / (n * (n - 1)), 1 - sine * angle**2 / (n * (n + 1))
        sine *= angle
        for _ in range(2):
            cosine, sine = cosine**2 - sine**2, 2 * cosine * sine
        out[2 * k], out[2 * k + 1] = np.sqrt(0.5) * cosine, np.sqrt(0.5) * sine


def euler_unmap(mapped: np.ndarray, gamma: float) -> np.ndarray:
    """The intensities in [0, 1] whose phases are nearest to those of `mapped`."""
    return np.clip(0.5 + np.angle(mapped * np.exp(-0.5j * gamma * np.pi)) / (gamma * np.pi), 0, 1)

"""The Euler map from intensities to the complex circle, and back."""

import numpy as np

# A range this small beside the values themselves is rounding, and stretching would amplify it.
_FLAT = 1e-6


def stretch(rows: np.ndarray) -> np.ndarray:
    """Scale each row to [0, 1] by its own minimum and maximum. A flat row becomes 0."""
    low, high = rows.min(axis=1, keepdims=True), rows.max(axis=1, keepdims=True)
    flat = high - low <= _FLAT * np.maximum(abs(low), abs(high))
    return (rows - low) / np.where(flat, np.inf, high - low)


def euler_map(rows: np.ndarray, gamma: float) -> np.ndarray:
    """e^{iγπx}/√2, element by element."""
    angles = gamma * np.pi * rows
    mapped = np.empty(rows.shape, np.complex128)
    np.cos(angles, out=mapped.real)
    np.sin(angles, out=mapped.imag)
    mapped *= np.sqrt(0.5)
    return mapped


def euler_unmap(mapped: np.ndarray, gamma: float) -> np.ndarray:
    """The intensities in [0, 1] whose phases are nearest to those of `mapped`."""
    return np.clip(0.5 + np.angle(mapped * np.exp(-0.5j * gamma * np.pi)) / (gamma * np.pi), 0, 1)

"""Scaling: a set's pixels to [0, 1], and each sample to unit length."""

import warnings
from typing import NamedTuple, Self

import numpy as np


class PixelScale(NamedTuple):
    """The values that become 0 and 1."""

    black: float = 0
    white: float = 1

    @classmethod
    def of_type(cls, rows: np.ndarray) -> Self | None:
        """8- and 16-bit pixels state their own."""
        return cls(0, np.iinfo(rows.dtype).max) if rows.dtype in (np.uint8, np.uint16) else None

    @classmethod
    def of_values(cls, rows: np.ndarray) -> Self:
        """0 to 1, which filters overshoot; 0 to 255; or else, as for a standardised set, their range."""
        low, high = float(rows.min()), float(rows.max())
        if low == high or (low >= -0.5 and high <= 2):
            return cls(0, 255 if high > 2 else 1)
        return cls(0, 255) if low >= 0 and high < 256 else cls(low, high)

    def apply(self, rows: np.ndarray) -> np.ndarray:
        """In double precision."""
        if self == (0, 1):
            return np.asarray(rows, complex if np.iscomplexobj(rows) else float)
        floats = np.subtract(rows, self.black, dtype=float)
        return np.divide(floats, self.white - self.black, out=floats)

    def check(self, rows: np.ndarray) -> None:
        """Tell images that are evidently on another scale."""
        advice = f"but the training images ran from {self.black:g} to {self.white:g}. Scale both alike."
        if (mean := rows.mean()) > self.black + 4 * (self.white - self.black):
            raise ValueError(f"X has a mean of {mean:g}, {advice}")
        if self == (0, 255) and 0 < rows.max() <= 1:  # it may be no more than dark
            warnings.warn(f"X has no pixel above 1, {advice}", stacklevel=2)


def lengths(rows: np.ndarray) -> np.ndarray:
    """Each row's length, as a column."""
    return np.sqrt(np.vecdot(rows, rows).real)[:, None]


def unit_length(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1. A zero row stays zero."""
    divisors = lengths(rows)
    return rows / np.where(divisors > 0, divisors, 1)

"""Scaling each sample by itself."""

import numpy as np


def lengths(rows: np.ndarray) -> np.ndarray:
    """Each row's length, as a column."""
    return np.sqrt(np.vecdot(rows, rows).real)[:, None]


def unit_length(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1. A zero row stays zero."""
    divisors = lengths(rows)
    return rows / np.where(divisors > 0, divisors, 1)

"""The factor F of G = FFᴴ that ADMM steps with."""

import threading
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.rows import padded


class Factor(NamedTuple):
    """F has orthogonal columns, of squared lengths Λ. A code times F is called its image.

    Its rows and images are stored as reals: the real parts, then the imaginary ones. A real row just fills
    both halves, so that one kernel serves both kinds.
    """

    rows: np.ndarray  # F ÷ √scale, in single precision
    spectrum: np.ndarray  # Λ ÷ scale, for each column of `rows`
    scale: float  # the atoms' mean squared length
    is_complex: bool
    width: int  # the columns of each half that are not padding

    @classmethod
    def of(cls, dictionary: Dictionary) -> Self:
        factor, spectrum = dictionary.orthogonal_factor()
        scale, rank = float(spectrum.sum()) / dictionary.size, len(spectrum)
        halves = padded(2 * len(factor), rank if dictionary.is_complex else -(-rank // 2), np.float32)
        rows = halves.reshape(len(factor), -1)
        np.divide(factor.real, scale**0.5, out=rows[:, :rank])
        if dictionary.is_complex:
            np.divide(factor.imag, scale**0.5, out=halves[1::2, :rank])
            spectrum = np.tile(np.pad(spectrum, (0, halves.shape[1] - rank)), 2)
        return cls(
            rows,
            np.pad(spectrum / scale, (0, rows.shape[1] - len(spectrum))),
            scale,
            dictionary.is_complex,
            min(rank, halves.shape[1]),
        )

    def images(self, codes: np.ndarray) -> np.ndarray:
        """codes · F."""
        images = codes.real.astype(np.float32) @ self.rows
        return images + _times_i(codes.imag.astype(np.float32) @ self.rows) if self.is_complex else images

    def correlate(self, images: np.ndarray) -> np.ndarray:
        """images · Fᴴ, as (n, parts, atoms): the real part, and the imaginary one if there is any."""
        parts = np.stack(
            [images, _times_i(-images)] if self.is_complex else [images], axis=1, dtype=np.float32
        )
        return (parts.reshape(-1, parts.shape[2]) @ self.rows.T).reshape(*parts.shape[:2], -1)


def _times_i(images: np.ndarray) -> np.ndarray:
    half = images.shape[1] // 2
    return np.concatenate([-images[:, half:], images[:, :half]], axis=1)


_factors: WeakKeyDictionary[Dictionary, Factor] = WeakKeyDictionary()
_factoring = threading.Lock()


def factor_of(dictionary: Dictionary) -> Factor:
    """Return the dictionary's factor, which is computed once and kept out of its pickle."""
    with _factoring:
        if dictionary not in _factors:
            _factors[dictionary] = Factor.of(dictionary)
        return _factors[dictionary]

"""The factor F of G = FFᴴ that ADMM steps with."""

import threading
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from euler_bench.numerics.devices import Device, namespace
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.rows import padded


class Factor(NamedTuple):
    """All that ADMM needs of a dictionary, on the device that runs it."""

    rows: Any  # F ÷ √scale, in single precision
    spectrum: Any  # Λ ÷ scale
    scale: float  # the atoms' mean squared length
    weight: float  # in `next_rho`
    gram_chain: tuple[Any, ...]

    @classmethod
    def of(cls, dictionary: Dictionary, device: Device) -> Self:
        factor, spectrum = dictionary.orthogonal_factor(device)
        scale = float(spectrum.sum()) / dictionary.size
        rows = padded(len(factor), len(spectrum), np.complex64 if dictionary.is_complex else np.float32)
        rows[:, : len(spectrum)] = factor / scale**0.5
        spectrum = np.pad(spectrum / scale, (0, rows.shape[1] - len(spectrum)))
        # Measured: the best ρ is higher for real codes, and where the atoms are nearly independent.
        independence = dictionary.dimensions / dictionary.size
        weight = 0.75 + 0.65 * independence**2 if dictionary.is_complex else 1.8
        return cls(
            device.put(rows),
            device.put(spectrum),
            scale,
            weight,
            tuple(map(device.put, dictionary.gram_chain)),
        )


def image_of(codes: Any, factor: Factor) -> Any:
    """codes · F, multiplied in single precision."""
    xp = namespace(codes)
    return xp.astype(xp.astype(codes, factor.rows.dtype) @ factor.rows, codes.dtype)


_factors: WeakKeyDictionary[Dictionary, Factor] = WeakKeyDictionary()
_factoring = threading.Lock()


def factor_of(dictionary: Dictionary, device: Device) -> Factor:
    """Computed on first use, and kept for as long as the dictionary is."""
    with _factoring:
        if dictionary not in _factors:
            _factors[dictionary] = Factor.of(dictionary, device)
        return _factors[dictionary]

"""Multiply by (aG + wB + λI)⁻¹, where B is G within classes, without an N×N matrix.

The atoms are sorted by class. Each class's part of wB + λI is inverted through its singular vectors, and aG
is added by Woodbury's identity.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve, svd


class RidgeInverse:
    def __init__(
        self, atoms: np.ndarray, classes: Sequence[slice], joint: float, within: float, ridge: float
    ) -> None:
        self._ridge, self._parts = ridge, []
        for members in classes if within else ():
            left, lengths, _ = svd(atoms[members], full_matrices=False, check_finite=False)
            self._parts.append((members, left, 1 / (within * lengths**2 + ridge) - 1 / ridge))
        self._scaled = self._by_class(atoms.conj().T)
        core = self._scaled @ atoms + np.eye(atoms.shape[1]) / joint
        # Hermitian, but a Cholesky factor fails where λ is near rounding.
        self._solved = solve(core, self._scaled, check_finite=False)
        self.coding = self._solved / joint  # Aᴴ times the inverse, so that a signal's code is b @ coding

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self._by_class(rows) - (rows @ self._scaled.conj().T) @ self._solved

    def _by_class(self, rows: np.ndarray) -> np.ndarray:
        """rows @ (wB + λI)⁻¹."""
        result = rows / self._ridge
        for members, left, gains in self._parts:
            result[:, members] += (rows[:, members] @ left * gains) @ left.conj().T
        return result

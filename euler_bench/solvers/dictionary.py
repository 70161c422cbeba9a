"""What the solvers know of the training samples: their Gram matrix, and the samples where there are any.

Samples are rows, so G[i, j] = Σ aᵢ·conj(aⱼ), a signal's correlations are c = b·Aᴴ, and the slope of
the fit at a code z is c − zG.
"""

from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from euler_bench.numerics.compiled import compiled
from euler_bench.numerics.devices import Device
from euler_bench.solvers.rows import padded

MAX_ATOMS = 20_000
ROUNDING = 1e-14  # the error of an inner product, relative to the two lengths


def check_size(atoms: int, dtype: Any) -> None:
    """Refuse, before any work, a dictionary whose Gram matrix is past the limit."""
    if atoms > MAX_ATOMS:
        needed = atoms**2 * np.dtype(dtype).itemsize / 1e9
        raise ValueError(
            f"{atoms:,} atoms (training samples) are past the limit of {MAX_ATOMS:,}: "
            f"their Gram matrix alone would need {needed:,.1f} GB of memory. Use fewer."
        )


class Dictionary:
    """Of atoms that are equal up to rounding only the first is kept, so that no solver has to choose."""

    def __init__(self, padded_gram: np.ndarray, atoms: np.ndarray | None) -> None:
        self.original_size = len(padded_gram)
        self.kept = np.flatnonzero(_first_copies(padded_gram))
        self.size = len(self.kept)
        self.padded_gram, self.atoms = padded_gram, atoms
        if self.size < self.original_size:
            self.padded_gram = padded(self.size, self.size, padded_gram.dtype)
            for target, row in zip(self.gram, self.kept, strict=True):
                target[:] = padded_gram[row, self.kept]
            self.atoms = None if atoms is None else atoms[self.kept]

    @classmethod
    def of_atoms(cls, atoms: np.ndarray) -> Self:
        check_size(len(atoms), atoms.dtype)
        gram = padded(len(atoms), len(atoms), atoms.dtype)
        np.matmul(atoms, atoms.conj().T, out=gram[:, : len(atoms)])
        if not np.isfinite(gram.diagonal()).all():
            raise ValueError("the atoms are so large that their squares overflow; scale them down")
        return cls(gram, atoms)

    @classmethod
    def of_kernel(cls, kernel: np.ndarray) -> Self:
        gram = padded(len(kernel), len(kernel), kernel.dtype)
        gram[:, : len(kernel)] = kernel
        return cls(gram, None)

    @property
    def gram(self) -> np.ndarray:
        return self.padded_gram[:, : self.size]

    @property
    def is_complex(self) -> bool:
        return np.iscomplexobj(self.padded_gram)

    @property
    def dimensions(self) -> int:
        """An upper bound on the rank."""
        return self.size if self.atoms is None else min(self.atoms.shape)

    def correlate(self, signals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each signal's correlations with the atoms, and its squared length."""
        return signals @ self._adjoint, np.vecdot(signals, signals).real

    @property
    def gram_chain(self) -> tuple[np.ndarray, ...]:
        """Matrices whose product is G: the cheapest way to multiply by it."""
        if self.atoms is not None and 2 * self.dimensions < self.size:
            return self.atoms, self._adjoint
        return (self.gram,)

    def restore(self, codes: np.ndarray) -> np.ndarray:
        """The codes over all the atoms that were given: later copies get zero."""
        if self.size == self.original_size:
            return codes
        restored = np.zeros((len(codes), self.original_size), codes.dtype)
        restored[:, self.kept] = codes
        return restored

    def orthogonal_factor(self, device: Device) -> tuple[np.ndarray, np.ndarray]:
        """F with FFᴴ ≈ G and orthogonal columns, and the columns' squared lengths."""
        if self.atoms is not None and self.dimensions < self.size:
            values, vectors = _eigenpairs(self._adjoint @ self.atoms, device)
            return self.atoms @ vectors, values
        # F steers the steps, not where they end; a kernel's spectrum is narrow enough for single precision.
        values, vectors = _eigenpairs(
            self.gram.astype(np.float32) if self.atoms is None else self.gram, device
        )
        return vectors * np.sqrt(values), values

    @cached_property
    def rough_gram(self) -> np.ndarray:
        """A real G in single precision. It only guides a search, so an overflow does no harm."""
        rough = padded(self.size, self.size, np.float32)
        with np.errstate(over="ignore"):
            rough[:, : self.size] = self.gram
        return rough

    @cached_property
    def longest(self) -> float:
        """The length of the longest atom."""
        return float(np.sqrt(self.gram.diagonal().real.max()))

    @cached_property
    def _adjoint(self) -> np.ndarray:
        assert self.atoms is not None
        return self.atoms.conj().T


def _eigenpairs(matrix: np.ndarray, device: Device) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = eigh(matrix, driver="evd") if device.is_host else device.eigh(matrix)
    return np.maximum(values, 0, dtype=float), vectors


@compiled
def _first_copies(gram: np.ndarray) -> np.ndarray:
    size = len(gram)
    squared = np.array([gram[i, i].real for i in range(size)])
    first = np.ones(size, np.bool_)
    for i in range(size):
        # Equal atoms have equal rows in G, which tells them from those that are merely very close.
        bar, close = squared[i] * (4 * ROUNDING - 1), 0
        for j in range(i):
            close += squared[j] - 2 * gram[i, j].real <= bar
        for j in range(i if close else 0):
            if squared[j] - 2 * gram[i, j].real <= bar and first[j]:
                k = 0
                while k < size and abs(gram[i, k] - gram[j, k]) <= ROUNDING * np.sqrt(
                    squared[i] * squared[k]
                ):
                    k += 1
                if k == size:
                    first[i] = False
                    break
    return first


def sparse_product(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """codes @ rows, for codes that use few of the rows."""
    return csr_array(codes) @ rows

"""What the solvers know of the training samples: the samples, their Gram matrix, or both.

Samples are rows, so G[i, j] = Σ aᵢ·conj(aⱼ), a signal's correlations are c = b·Aᴴ, and the slope of
the fit at a code z is c − zG.
"""

from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from euler_bench.numerics.memory import MAX_GRAM
from euler_bench.solvers.duplicates import first_atoms, first_in_gram
from euler_bench.solvers.rows import padded

# Atoms up to which G is kept however short they are. Complex codes seldom have a use for it.
_CHEAP_GRAM = {False: 8192, True: 3000}
_CHUNK = 4096  # atoms that are copied at once


def check_kernel_size(atoms: int) -> None:
    """Refuse, before any work, a kernel that is past the limit."""
    if atoms > MAX_GRAM:
        raise ValueError(
            f"{atoms:,} training samples are past the limit of {MAX_GRAM:,} for a kernel method: "
            f"their kernel matrix alone would need {atoms**2 * 8 / 1e9:,.1f} GB of memory. Use fewer."
        )


class Dictionary:
    """Of atoms that are equal up to rounding only the first is kept, so that no solver has to choose."""

    def __init__(self, padded_gram: np.ndarray | None, atoms: np.ndarray | None, squares: np.ndarray) -> None:
        """`squares` is G's diagonal."""
        self.original_size, self.longest = len(squares), float(np.sqrt(squares.max()))
        self._gram, self.atoms = padded_gram, atoms
        self.kept = (
            first_in_gram(padded_gram) if self.has_gram else first_atoms(self._atoms, np.sqrt(squares))
        )
        self.size = len(self.kept)
        if self.size < self.original_size:
            self.atoms = None if atoms is None else atoms[self.kept]
            if padded_gram is not None:
                self._gram = padded(self.size, self.size, padded_gram.dtype)
                for target, row in zip(self.gram, self.kept, strict=True):
                    target[:] = padded_gram[row, self.kept]

    @classmethod
    def of_atoms(cls, atoms: np.ndarray) -> Self:
        """Many atoms get no Gram matrix, so that memory stays linear in their number."""
        squares = np.vecdot(atoms, atoms).real
        if not np.isfinite(squares).all():
            raise ValueError("the atoms are so large that their squares overflow; scale them down")
        has_gram = len(atoms) <= min(MAX_GRAM, max(_CHEAP_GRAM[np.iscomplexobj(atoms)], 2 * atoms.shape[1]))
        return cls(_padded_gram(atoms) if has_gram else None, atoms, squares)

    @classmethod
    def of_kernel(cls, kernel: np.ndarray) -> Self:
        gram = padded(len(kernel), len(kernel), kernel.dtype)
        gram[:, : len(kernel)] = kernel
        return cls(gram, None, kernel.diagonal())

    def part(self, chosen: np.ndarray) -> Self:
        """The dictionary of these atoms alone, with its Gram matrix."""
        atoms = self._atoms[chosen]
        return type(self)(_padded_gram(atoms), atoms, np.vecdot(atoms, atoms).real)

    @property
    def has_gram(self) -> bool:
        return self._gram is not None

    @property
    def padded_gram(self) -> np.ndarray:
        assert self._gram is not None
        return self._gram

    @property
    def gram(self) -> np.ndarray:
        return self.padded_gram[:, : self.size]

    def gram_of(self, chosen: np.ndarray) -> np.ndarray:
        """G among these atoms."""
        return self.gram[np.ix_(chosen, chosen)] if self.has_gram else _gram(self._atoms[chosen])

    @property
    def is_complex(self) -> bool:
        return self.atoms is not None and np.iscomplexobj(self.atoms)

    @property
    def dimensions(self) -> int:
        """An upper bound on the rank."""
        return self.size if self.atoms is None else min(self.atoms.shape)

    def correlate(self, signals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each signal's correlations with the atoms, and its squared length."""
        return self._times_adjoint(signals), np.vecdot(signals, signals).real

    def times_gram(self, codes: np.ndarray) -> np.ndarray:
        """zG, by the cheapest way."""
        if not self.has_gram:
            return self._times_adjoint(sparse_product(codes, self._atoms))
        return (
            self._times_adjoint(codes @ self._atoms) if 2 * self.dimensions < self.size else codes @ self.gram
        )

    def restore(self, codes: np.ndarray) -> np.ndarray:
        """The codes over all the atoms that were given: later copies get zero."""
        if self.size == self.original_size:
            return codes
        restored = np.zeros((len(codes), self.original_size), codes.dtype)
        restored[:, self.kept] = codes
        return restored

    def orthogonal_factor(self) -> tuple[np.ndarray, np.ndarray]:
        """F with orthogonal columns and FFᴴ = G (to single precision at least), and FᴴF's diagonal."""
        if self.atoms is not None and (self.dimensions < self.size or not self.has_gram):
            chunks = [self.atoms[start : start + _CHUNK] for start in range(0, self.size, _CHUNK)]
            values, vectors = _eigenpairs(sum(chunk.conj().T @ chunk for chunk in chunks))
            return self.atoms @ vectors, values
        # Only a kernel's spectrum is narrow enough to be found in single precision.
        values, vectors = _eigenpairs(self.gram.astype(np.float32) if self.atoms is None else self.gram)
        return vectors * np.sqrt(values), values

    @cached_property
    def rough_gram(self) -> np.ndarray:
        """A real G in single precision. It only guides a search, so an overflow does no harm."""
        rough = padded(self.size, self.size, np.float32)
        with np.errstate(over="ignore"):
            rough[:, : self.size] = self.gram
        return rough

    @property
    def _atoms(self) -> np.ndarray:
        assert self.atoms is not None
        return self.atoms

    def _times_adjoint(self, rows: np.ndarray) -> np.ndarray:
        """rows · Aᴴ, with no conjugate copy of A."""
        product = rows.conj() @ self._atoms.T
        return np.conjugate(product, out=product) if self.is_complex else product


def _gram(atoms: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    return np.matmul(atoms, atoms.conj().T, out=out)


def _padded_gram(atoms: np.ndarray) -> np.ndarray:
    gram = padded(len(atoms), len(atoms), atoms.dtype)
    _gram(atoms, gram[:, : len(atoms)])
    return gram


def _eigenpairs(matrix: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = eigh(matrix, driver="evd")
    return np.maximum(values, 0, dtype=float), vectors


def sparse_product(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """codes @ rows, for codes that use few of the rows."""
    places = np.divmod(
        np.flatnonzero(codes != 0), codes.shape[1]
    )  # several times quicker than SciPy's search
    return csr_array((codes[places], places), codes.shape) @ rows

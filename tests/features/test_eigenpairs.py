"""Against matrices that are built from their eigenvalues."""

from functools import cache

import numpy as np
import pytest

from euler_bench.features import eigenpairs
from euler_bench.features.pca import Projector

SIZE = 600
RANKS = np.arange(1.0, SIZE + 1)
SPECTRA = {
    "as images have": (1 / RANKS**1.5, True),
    "tiny": (1e-200 / RANKS, False),
    "steep": (1 / RANKS**4, True),
    "ten copies": (1 / np.where((RANKS > 3) & (RANKS < 14), 4, RANKS), True),
    "more copies than a block": (1 / np.where((RANKS > 3) & (RANKS < 25), 4, RANKS), False),
    "nearly copies": ((1 - 1e-13 * RANKS) / np.where((RANKS > 3) & (RANKS < 25), 4, RANKS), False),
    "flat": (2 - RANKS / SIZE, False),
    "low rank": ((RANKS < 40) / RANKS, False),
    "all equal": (np.ones(SIZE), False),
    "zero": (np.zeros(SIZE), False),
}


@cache
def unitary(kind):
    real, imaginary = np.random.default_rng(1).normal(size=(2, SIZE, SIZE))
    return np.linalg.qr(real + 1j * imaginary if kind is complex else real)[0]


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("name", SPECTRA)
@pytest.mark.slow
def test_no_pair_is_missed_or_rough(monkeypatch, name, kind, count):
    monkeypatch.setattr(eigenpairs, "_LEAST_SIZE", 0)
    spectrum, suits_lanczos = SPECTRA[name]
    matrix = unitary(kind) * spectrum @ unitary(kind).conj().T
    if suits_lanczos:
        assert eigenpairs._by_lanczos(np.tril(matrix), count)
    values, vectors = eigenpairs.top_eigenpairs(np.tril(matrix), count)
    assert abs(values[::-1] - spectrum[:count]).max() <= 1e-13 * spectrum[0]
    assert abs(matrix @ vectors - vectors * values).max() <= 1e-13 * spectrum[0]
    assert abs(vectors.conj().T @ vectors - np.eye(count)).max() < 1e-11


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("count", [SIZE - 50, SIZE + 50])
def test_pca_by_lanczos_gives_the_singular_vectors(monkeypatch, kind, count):
    sizes, by_lapack = [], eigenpairs._by_lapack
    monkeypatch.setattr(eigenpairs, "_LEAST_SIZE", 0)
    monkeypatch.setattr(
        eigenpairs, "_by_lapack", lambda lower, k: sizes.append(len(lower)) or by_lapack(lower, k)
    )
    rows = np.random.default_rng(0).normal(size=(count, SIZE)) / RANKS @ unitary(kind)
    theirs = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)[2][:20]
    np.testing.assert_allclose(abs(Projector.fit(rows, 20).axes @ theirs.conj().T), np.eye(20), atol=1e-9)
    assert max(sizes) <= SIZE // 2

"""How hot loops are compiled."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import overload, register_jitable

from euler_bench.numerics.locking import locked

# Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}


class _SharedCache(FunctionCache):
    """numba's own has no lock, so two processes can mix up its files; and a full disk fails the run."""

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError), locked(Path(self.cache_path, "euler-bench.writing")):
            super().save_overload(sig, data)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and keep the machine code on disk."""
    # numba's cache notices a change only in the function's own file, so its name carries the folder's hash.
    function.__qualname__ += "_" + _folder_digest(function.__module__.split(".")[1])
    dispatcher: Any = numba.njit(function, **_OPTIONS)
    with suppress(RuntimeError):  # no writable folder for the cache
        dispatcher._cache = _SharedCache(function)
    return dispatcher


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Inline into compiled callers, whose loops vectorise only without calls. Python sees no change.

    It cannot allocate: without numba's runtime, passing an array costs no atomic reference count.
    """
    return register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function)


def squared(x: Any) -> Any:
    return abs(x) ** 2


@overload(squared, jit_options={"forceinline": True})
def _squared_without_a_root(x: Any) -> Any:
    def implementation(x: Any) -> Any:
        return x.real * x.real + x.imag * x.imag

    return implementation


def product(x: Any, y: Any) -> Any:
    """Return x·y. On complex numbers numba's own product takes four times as long, on Python 3.14."""
    return x * y


@overload(product, jit_options={"forceinline": True, "fastmath": _OPTIONS["fastmath"]})
def _plain_product(x, y):  # type: ignore[no-untyped-def]  # numba compares the signatures
    if isinstance(x, numba.types.Complex) and isinstance(y, numba.types.Complex):
        return lambda x, y: complex(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real)
    if isinstance(x, numba.types.Complex):
        return lambda x, y: complex(x.real * y, x.imag * y)
    return lambda x, y: x * y


def number_like(kind: Any, real: Any, imaginary: Any) -> Any:
    """In double precision: complex if `kind` is, and otherwise the real part."""
    return complex(real, imaginary) if isinstance(kind, complex) else float(real)


@overload(number_like, jit_options={"forceinline": True})
def _number_by_type(kind, real, imaginary):  # type: ignore[no-untyped-def]  # numba compares the signatures
    if isinstance(kind, numba.types.Complex):
        return lambda kind, real, imaginary: complex(np.float64(real), np.float64(imaginary))
    return lambda kind, real, imaginary: np.float64(real)


@cache
def _folder_digest(name: str) -> str:
    sources = [Path(__file__), *sorted((Path(__file__).parents[1] / name).rglob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]

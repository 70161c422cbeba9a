"""How hot loops are compiled."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.extending import overload, register_jitable

# Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and keep the machine code on disk."""
    # numba's cache notices a change only in the function's own file, so its name carries the folder's hash.
    function.__qualname__ += "_" + _folder_digest(function.__module__.split(".")[1])
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # no writable folder for the cache
        return numba.njit(function, **_OPTIONS)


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


@cache
def _folder_digest(name: str) -> str:
    sources = [Path(__file__), *sorted((Path(__file__).parents[1] / name).rglob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]

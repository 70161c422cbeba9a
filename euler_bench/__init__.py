"""Sparse-coding classifiers, and the benchmark of the Euler SRC paper (AAAI-18)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from euler_bench.classifiers.euler_src import EulerSRC
    from euler_bench.classifiers.orientation_src import OrientationSRC
    from euler_bench.classifiers.rsr import RSR, VectorRSR
    from euler_bench.classifiers.src import SRC
    from euler_bench.solvers.coder import sparse_code

__all__ = ["RSR", "SRC", "EulerSRC", "OrientationSRC", "VectorRSR", "sparse_code"]

# Exports load on first use: scikit-learn and numba take over a second to import.
_HOMES = {
    "EulerSRC": "classifiers.euler_src",
    "OrientationSRC": "classifiers.orientation_src",
    "RSR": "classifiers.rsr",
    "SRC": "classifiers.src",
    "VectorRSR": "classifiers.rsr",
    "sparse_code": "solvers.coder",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

"""Sparse-coding classifiers, and the benchmark of the Euler SRC paper (AAAI-18). Start with `run`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from euler_bench.api.calls import analyse_errors, compare, export, plot, run, sweep, table
    from euler_bench.api.data import load
    from euler_bench.api.result_calls import clean_records, list_runs, read_results, show_run, verify_run
    from euler_bench.classifiers.cesr import CESR
    from euler_bench.classifiers.crc import CRC
    from euler_bench.classifiers.crnrc import CRNRC
    from euler_bench.classifiers.dpl import DPL
    from euler_bench.classifiers.dsrc import DSRC
    from euler_bench.classifiers.euler_crc import EulerCRC
    from euler_bench.classifiers.euler_map import EulerMap
    from euler_bench.classifiers.euler_nn import EulerNN
    from euler_bench.classifiers.euler_src import EulerSRC
    from euler_bench.classifiers.fddl import FDDL
    from euler_bench.classifiers.lc_ksvd import LCKSVD
    from euler_bench.classifiers.linear_svm import LinearSVM
    from euler_bench.classifiers.lrc import LRC
    from euler_bench.classifiers.nmr import NMR
    from euler_bench.classifiers.nn import NN
    from euler_bench.classifiers.nrc import NRC
    from euler_bench.classifiers.orientation_src import OrientationSRC
    from euler_bench.classifiers.procrc import ProCRC
    from euler_bench.classifiers.robust_src import RobustSRC
    from euler_bench.classifiers.rrc import RRC
    from euler_bench.classifiers.rrc_l2 import RRCL2
    from euler_bench.classifiers.rsr import VectorRSR
    from euler_bench.classifiers.rsr_regions import RSR
    from euler_bench.classifiers.src import SRC
    from euler_bench.errors import MethodError, UserError
    from euler_bench.solvers.coder import sparse_code

__all__ = [
    "CESR",
    "CRC",
    "CRNRC",
    "DPL",
    "DSRC",
    "FDDL",
    "LCKSVD",
    "LRC",
    "NMR",
    "NN",
    "NRC",
    "RRC",
    "RRCL2",
    "RSR",
    "SRC",
    "EulerCRC",
    "EulerMap",
    "EulerNN",
    "EulerSRC",
    "LinearSVM",
    "MethodError",
    "OrientationSRC",
    "ProCRC",
    "RobustSRC",
    "UserError",
    "VectorRSR",
    "analyse_errors",
    "clean_records",
    "compare",
    "export",
    "list_runs",
    "load",
    "plot",
    "read_results",
    "run",
    "show_run",
    "sparse_code",
    "sweep",
    "table",
    "verify_run",
]

# Exports load on first use: pandas, scikit-learn and numba take seconds to import.
_EXPORTS = {
    "api.calls": ("analyse_errors", "compare", "export", "plot", "run", "sweep", "table"),
    "api.data": ("load",),
    "api.result_calls": ("clean_records", "list_runs", "read_results", "show_run", "verify_run"),
    "classifiers.euler_map": ("EulerMap",),
    "errors": ("MethodError", "UserError"),
    "solvers.coder": ("sparse_code",),
}


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    if name[:1].isupper():
        from euler_bench.classifiers.built_in import built_in_classes

        for method in built_in_classes().values():
            if method.class_name == name:
                return getattr(import_module(method.module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

"""A record's key: a hash of everything that could change its predictions."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from euler_bench.experiments.sources import own_sources
from euler_bench.protocols.method import Method
from euler_bench.protocols.splits import Split

_PACKAGE = Path(__file__).resolve().parent.parent
NUMERICAL_LIBRARIES = ("numba", "numpy", "pillow", "scikit-learn", "scipy")
NUMERICAL_CODE = (
    "classifiers/**/*.py",
    "features/**/*.py",
    "solvers/**/*.py",
    "compiled.py",
    "devices.py",
    "threads.py",
    "experiments/estimators.py",
    "experiments/evaluation.py",
    "experiments/preprocessing.py",
    "experiments/tuning.py",
)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def split_digest(split: Split) -> str:
    indices = np.concatenate([[len(split.train)], split.train, split.test])
    return hashlib.sha256(indices.astype("<i8").tobytes()).hexdigest()


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in NUMERICAL_LIBRARIES}


@cache
def package_digest(patterns: tuple[str, ...]) -> str:
    matches = {pattern: list(_PACKAGE.glob(pattern)) for pattern in patterns}
    if unmatched := [pattern for pattern, paths in matches.items() if not paths]:
        raise FileNotFoundError(f"{_PACKAGE} has no {unmatched[0]}, which the records' keys must cover")
    return _files_digest(path for paths in matches.values() for path in paths)


def method_identity(method: Method) -> str:
    return digest([method.recipe(), str(method.folder)])


def own_code_digest(method: Method) -> str:
    """Of a user's files and the other packages that they import, as they are on disk now."""
    files, versions = own_sources(method)
    return digest([_files_digest(files), versions])


def code_digest(own_code: str) -> str:
    return digest([package_digest(NUMERICAL_CODE), library_versions(), own_code])


def file_state(path: Path) -> str:
    """Of its place and its bytes. A path that a method computes may lead elsewhere in a copy of a project."""
    try:
        return digest([str(path.resolve()), hashlib.sha256(path.read_bytes()).hexdigest()])[:32]
    except OSError:
        return "unreadable"


def _files_digest(paths: Iterable[Path]) -> str:
    """The same wherever the files lie, and whichever line ends git gave them."""
    texts = ((path.name, path.read_bytes().replace(b"\r\n", b"\n")) for path in paths)
    return digest(sorted((name, hashlib.sha256(text).hexdigest()) for name, text in texts))

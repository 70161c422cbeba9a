"""A record's key: a hash of everything that could change its predictions."""

import hashlib
from functools import cache
from importlib.metadata import version

import numpy as np

from euler_bench.experiments.hashing import digest, files_digest
from euler_bench.protocols.splits import Split
from euler_bench.shipped import PACKAGE

NUMERICAL_LIBRARIES = ("numba", "numpy", "pillow", "scikit-learn", "scipy")
NUMERICAL_CODE = (
    "classifiers/**/*.py",
    "features/**/*.py",
    "solvers/**/*.py",
    "numerics/*.py",
    "experiments/methods/building.py",
    "experiments/assembly.py",
    "experiments/evaluation.py",
    "experiments/image_sets.py",
    "experiments/stages.py",
    "experiments/tuning.py",
    "protocols/entry.py",
    "protocols/objects.py",
)


def split_digest(split: Split) -> str:
    indices = np.concatenate([[len(split.train)], split.train, split.test])
    return hashlib.sha256(indices.astype("<i8").tobytes()).hexdigest()


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in NUMERICAL_LIBRARIES}


@cache
def package_digest(patterns: tuple[str, ...]) -> str:
    matches = {pattern: list(PACKAGE.glob(pattern)) for pattern in patterns}
    if unmatched := [pattern for pattern, paths in matches.items() if not paths]:
        raise FileNotFoundError(f"{PACKAGE} has no {unmatched[0]}, which the records' keys must cover")
    return files_digest(path for paths in matches.values() for path in paths)


def code_digest(own_code: str) -> str:
    return digest([package_digest(NUMERICAL_CODE), library_versions(), own_code])

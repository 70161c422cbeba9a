"""Data sets, decoded only when there is something to compute."""

import dataclasses
import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from euler_bench.data.dataset import Catalogue, Dataset
from euler_bench.data.loading import load, source_digest
from euler_bench.data.spec import DataSpec, InMemory
from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.keys import library_versions, package_digest
from euler_bench.experiments.store import write_atomically

_DATA_CODE = ("data/**/*.py", "features/resize.py", "experiments/data_cache.py")
_ARRAYS = ("labels", "shots", "order", "fixed_train")


class DataCache:
    """Keeps each set's catalogue under --out, keyed by its files, its spec and the code that reads it."""

    def __init__(self, data_dir: Path, out: Path | None, *, reread: bool = False) -> None:
        self._data_dir, self._folder, self._reread = data_dir, out and out / "catalogues", reread
        self._catalogues: dict[str, Catalogue] = {}
        self._datasets: dict[str, Dataset] = {}

    def catalogue(self, spec: DataSpec) -> Catalogue:
        name = spec.model_dump_json()
        if name not in self._catalogues:
            path = self._path(spec)
            self._catalogues[name] = (_read(path) if path and not self._reread else None) or self._load(
                spec, path
            )
        return self._catalogues[name]

    def dataset(self, spec: DataSpec) -> Dataset:
        name, planned = spec.model_dump_json(), self.catalogue(spec)
        if name not in self._datasets and _text(self._load(spec, self._path(spec))) != _text(planned):
            raise UserError(f"{spec.name or spec.path} changed as the run began. Run the command again.")
        return self._datasets[name]

    def _load(self, spec: DataSpec, path: Path | None) -> Catalogue:
        dataset = self._datasets[spec.model_dump_json()] = load(spec, self._data_dir)
        if path:
            with suppress(UserError):  # only a cache: stored results must open in a read-only folder too
                write_atomically(path, _text(dataset.catalogue))
        return dataset.catalogue

    def _path(self, spec: DataSpec) -> Path | None:
        if self._folder is None or isinstance(spec, InMemory):
            return None
        source = [source_digest(spec, self._data_dir), spec.model_dump(mode="json")]
        return self._folder / f"{digest([source, package_digest(_DATA_CODE), library_versions()])[:32]}.json"


def _text(catalogue: Catalogue) -> str:
    return json.dumps(dataclasses.asdict(catalogue), default=lambda array: array.tolist())


def _read(path: Path) -> Catalogue | None:
    try:
        fields = json.loads(path.read_bytes())
        for name, value in fields.items():
            if isinstance(value, list):
                fields[name] = np.array(value) if name in _ARRAYS else tuple(value)
        return Catalogue(**fields)
    except OSError, ValueError, TypeError, AttributeError:
        return None

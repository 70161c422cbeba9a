"""Find and import what `module:Name` and `file.py:Name` refer to."""

import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import reduce
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, Self

from euler_bench.errors import UserError
from euler_bench.shipped import PACKAGE

INSTALLED = {"site-packages", "dist-packages"}
_OURS_AND_PYTHONS = (PACKAGE, Path(os.__file__).parent, Path(sys.base_exec_prefix, "DLLs"))


@dataclass(frozen=True)
class ImportPath:
    module: str
    attribute: str
    folder: Path  # searched before the installed packages

    @classmethod
    def parse(cls, text: str, folder: Path) -> Self:
        module, _, attribute = text.rpartition(":")
        if module.endswith(".py"):
            path = (folder / Path(module).expanduser()).resolve()
            return cls(path.stem, attribute, path.parent)
        return cls(module, attribute, folder)

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


def import_paths_in(recipe: Any, folder: Path) -> Iterator[ImportPath]:
    """Every estimator that a method's recipe names, at any depth."""
    if isinstance(recipe, dict):
        if isinstance(recipe.get("estimator"), str):
            yield ImportPath.parse(recipe["estimator"], folder)
        recipe = list(recipe.values())
    if isinstance(recipe, list):
        for part in recipe:
            yield from import_paths_in(part, folder)


def find_module(name: str, folder: Path) -> ModuleSpec | None:
    """Where `import name` would lead from `folder`. Nothing is imported."""
    package, *parts = name.split(".")
    spec = PathFinder.find_spec(package, [str(folder), *sys.path]) or _find_by_hook(package)
    for part in parts:
        if spec is None or spec.submodule_search_locations is None:
            return None
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return spec


def _find_by_hook(package: str) -> ModuleSpec | None:
    """Editable installs may be known only to an import hook."""
    try:
        return importlib.util.find_spec(package)
    except ValueError:
        return None


def is_users_file(file: str) -> bool:
    """Whether it may change under one version: it is not Python's, ours or an installed package's."""
    path = Path(file)
    versioned = INSTALLED.intersection(path.parts) or any(map(path.is_relative_to, _OURS_AND_PYTHONS))
    return not versioned and os.path.exists(file)  # noqa: PTH110  (Path.exists raises on a long, made-up name)


class Importer:
    """Imports one user's method at a time.

    Two methods may each have a `helper.py`, and either may edit `sys.path`. So after `reset` the next starts
    from the same path, with none of the other's modules.
    """

    def __init__(self) -> None:
        self._path, self._modules = sys.path.copy(), set(sys.modules)
        self._folder: Path | None = None

    def load(self, target: ImportPath) -> Any:
        local = PathFinder.find_spec(target.package, [str(target.folder)])
        if local and target.package != "euler_bench":
            self._enter(target.folder)
            taken = _file_of(sys.modules.get(target.package))
            if local.has_location and target.package in sys.modules and taken != local.origin:
                raise UserError(f"the module name '{target.package}' is already taken. Rename your file.")
        module = importlib.import_module(target.module)
        return reduce(getattr, filter(None, target.attribute.split(".")), module)

    def reset(self) -> None:
        self._forget_modules()
        sys.path[:], self._folder = self._path, None

    def _enter(self, folder: Path) -> None:
        if folder != self._folder:
            self._forget_modules()
            self._folder = folder
            sys.path.insert(0, str(folder))

    def _forget_modules(self) -> None:
        new = [name for name in list(sys.modules) if name.partition(".")[0] not in self._modules]
        for name, file in [(name, _file_of(sys.modules[name])) for name in new]:
            if file and is_users_file(file):
                del sys.modules[name]


@contextmanager
def passing_importer() -> Iterator[Importer]:
    """Yield one that leaves this process's imports as it found them, and its standard output clean."""
    importer, before, sys.dont_write_bytecode = Importer(), sys.dont_write_bytecode, True
    try:
        with redirect_stdout(sys.stderr):
            yield importer
    finally:
        importer.reset()
        sys.dont_write_bytecode = before


def _file_of(module: object) -> str | None:
    """Or the first folder of a package that has no file. A lazy module's attributes are left asleep."""
    fields = getattr(module, "__dict__", {})
    return fields.get("__file__") or next(iter(fields.get("__path__") or ()), None)

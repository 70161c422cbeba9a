"""Find the modules that `module:Name` and `file.py:Name` refer to."""

import importlib.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, Self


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

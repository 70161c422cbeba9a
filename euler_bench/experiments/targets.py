"""Find and import the modules that `module:Name` and `file.py:Name` refer to."""

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, Self

from euler_bench.errors import UserError


@dataclass(frozen=True)
class Target:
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


def targets_in(recipe: Any, folder: Path) -> Iterator[Target]:
    """Every estimator that a method's recipe names, at any depth."""
    if isinstance(recipe, dict):
        if isinstance(recipe.get("estimator"), str):
            yield Target.parse(recipe["estimator"], folder)
        recipe = list(recipe.values())
    if isinstance(recipe, list):
        for part in recipe:
            yield from targets_in(part, folder)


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


class Importer:
    """Imports from one user's folder at a time: two methods may each have a `model.py` of their own."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self.digests: dict[str, str] = {}  # of each method's files, when they were imported

    def load(self, target: Target) -> Any:
        local = PathFinder.find_spec(target.package, [str(target.folder)])
        if local and target.package != "euler_bench":
            self._enter(target.folder)
            if local.has_location and target.package in sys.modules and not self._is_local(target.package):
                raise UserError(f"the module name '{target.package}' is already taken. Rename your file.")
        return reduce(getattr, target.attribute.split("."), importlib.import_module(target.module))

    def _enter(self, folder: Path) -> None:
        if folder == self._folder:
            return
        if self._folder:
            for name in [name for name in list(sys.modules) if self._is_local(name)]:
                del sys.modules[name]
            sys.path.remove(str(self._folder))
        self._folder = folder
        self.digests.clear()
        sys.path.insert(0, str(folder))
        # Python trusts cached bytecode when an edit keeps the file's size and falls in the same second.
        sys.dont_write_bytecode = True

    def _is_local(self, name: str) -> bool:
        package, module = name.partition(".")[0], getattr(sys.modules[name], "__dict__", {})
        places = [module["__file__"]] if module.get("__file__") else list(module.get("__path__", []))
        if self._folder is None or package == "euler_bench" or not places:
            return False
        home = self._folder / package
        return Path(places[0]).is_relative_to(home) or Path(places[0]).with_suffix("") == home

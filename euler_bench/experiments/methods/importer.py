"""Import one user's method at a time, and see which files it runs.

Two methods may each have a `helper.py`, and either may edit `sys.path`. So each starts from the same path,
with none of the other's modules.
"""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType
from typing import Any

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import file_state
from euler_bench.experiments.methods.import_paths import ImportPath
from euler_bench.experiments.methods.tracing import (
    is_users_file,
    own_code_digest,
    own_import_paths,
    own_sources,
)
from euler_bench.protocols.method import Method


class Importer:
    def __init__(self) -> None:
        self._path, self._modules = sys.path.copy(), set(sys.modules)
        self._targets: set[object] = set()  # of the method whose modules are loaded
        self._folder: Path | None = None
        self._digest = ""
        self._traced: dict[str, str] = {}  # the state of each file that the record's key covers
        self._executed: dict[str, str] = {}  # and of each file as it was run

    def watch(self) -> None:
        """For the rest of the process's life, so only for a worker."""
        sys.addaudithook(self._note)

    def begin(self, method: Method) -> str:
        """The digest of the source that the method runs. Later edits change neither."""
        targets = _targets(method)
        if not targets:
            return own_code_digest(method)
        if targets != self._targets:
            self.reset()
            self._traced = {str(path.resolve()): file_state(path) for path in own_sources(method)[0]}
            self._targets, self._digest = targets, own_code_digest(method)
        return self._digest

    def untraced(self, method: Method) -> dict[str, str]:
        """The files that the method has run and its key does not cover, each with its state."""
        executed = self._executed.items() if _targets(method) else ()
        return {path: state for path, state in executed if self._traced.get(path) != state}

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
        sys.path[:], self._folder, self._targets, self._executed = self._path, None, set(), {}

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

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Unlike `sys.modules`, this also sees what `runpy` and `exec_module` run."""
        if event == "exec" and isinstance(arguments[0], CodeType):
            file = arguments[0].co_filename
        elif event == "import":  # it has a file for a compiled module alone
            file = arguments[1]
        else:
            return
        if self._targets and file and is_users_file(file):
            path = Path(file).resolve()
            self._executed.setdefault(str(path), file_state(path))


@contextmanager
def passing_importer() -> Iterator[Importer]:
    """One that leaves this process's imports as it found them."""
    importer, before, sys.dont_write_bytecode = Importer(), sys.dont_write_bytecode, True
    try:
        yield importer
    finally:
        importer.reset()
        sys.dont_write_bytecode = before


def _targets(method: Method) -> set[object]:
    targets: set[object] = {(path.module, path.folder) for path in own_import_paths(method)}
    return targets | {method.pickled.digest} if method.pickled else targets


def _file_of(module: object) -> str | None:
    """Or the first folder of a package that has no file. A lazy module's attributes are left asleep."""
    fields = getattr(module, "__dict__", {})
    return fields.get("__file__") or next(iter(fields.get("__path__") or ()), None)

"""See which files a user's method runs or reads, so that a change to one of them recomputes it."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from types import CodeType
from typing import Any

from euler_bench.experiments.hashing import file_state
from euler_bench.experiments.methods.tracing import (
    named_files,
    object_digests,
    own_code_digest,
    own_import_paths,
    own_sources,
    runs_own_code,
)
from euler_bench.experiments.store import relative_path
from euler_bench.protocols.entry import Method
from euler_bench.protocols.importing import Importer, is_users_file

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/")
_CACHE_SUFFIXES = (".pyc", ".nbi", ".nbc")  # Python's and numba's
_CONFIGURATION_SUFFIXES = (".json", ".yaml", ".yml")
_WEIGHT_SUFFIXES = (
    ".safetensors",
    ".onnx",
    ".h5",
    ".hdf5",
    ".pb",
    ".tflite",
    ".gguf",
)  # read by compiled code
_WRITING = os.O_WRONLY | os.O_TRUNC | os.O_CREAT
_WORKING_FOLDER = "./"


class Watcher:
    """Holds the imports of one user's method at a time, and the state of each file that it has used."""

    def __init__(self) -> None:
        self.importer = Importer()
        self._targets: set[object] = set()  # of the method whose modules are loaded
        self._digest = ""
        self._traced: set[str] = set()  # the states of the files that the record's key covers
        self._states: dict[str, str] = {}  # of each file, as it was first used
        self._written: set[str] = set()  # logs and caches, which are no input

    def start(self) -> None:
        """It lasts for the rest of the process's life, so it is only for a worker."""
        sys.addaudithook(self._hear)

    def begin(self, method: Method) -> str:
        """Return the digest of the source that the method runs. Later edits change neither."""
        if not runs_own_code(method):
            return own_code_digest(method)
        targets: set[object] = {
            *((path.module, path.folder) for path in own_import_paths(method)),
            *object_digests(method),
        }
        if targets != self._targets:
            self.importer.reset()
            self._targets, self._digest = targets, own_code_digest(method)
            self._traced, self._states = set(map(file_state, own_sources(method)[0])), {}
        for path in named_files(method):  # compiled code, such as HDF5's, opens files unheard
            self._note(str(path))
        return self._digest

    def files(self) -> dict[str, str]:
        """Return the state of each file that has been run or read."""
        return {
            file: state
            for file, state in list(self._states.items())
            if os.path.realpath(file) not in self._written
        }

    def add(self, files: Mapping[str, str]) -> None:
        """Count these too: they went into a result that the method shares with another."""
        self._states = {**files, **self._states}

    def untraced(self, method: Method) -> dict[str, str]:
        """Return those of `files` that the method's key does not cover."""
        files = self.files() if runs_own_code(method) else {}
        return {file: state for file, state in files.items() if state not in self._traced}

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Unlike `sys.modules`, this also sees what `runpy` and `exec_module` run."""
        if not self._targets:
            return
        if event == "exec" and isinstance(arguments[0], CodeType):
            self._note(arguments[0].co_filename)
        elif event == "import" and arguments[1]:  # it has a file for a compiled module alone
            self._note(arguments[1])
        elif event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            file = os.fsdecode(arguments[0])
            if arguments[2] & _WRITING:
                self._written.add(os.path.realpath(file))
            else:
                self._note(file)

    def _note(self, file: str) -> None:
        if file in self._states or file.startswith(_SYSTEM_FOLDERS) or file.endswith(_CACHE_SUFFIXES):
            return
        if is_users_file(file) and Path(file).is_file():
            self._states[file] = ""  # reading it for its state is heard too
            self._states[file] = file_state(Path(file))
            if file.endswith(_CONFIGURATION_SUFFIXES):  # a saved network's, whose weights lie beside it
                for sibling in Path(file).parent.glob("*"):
                    if sibling.suffix in _WEIGHT_SUFFIXES:
                        self._note(str(sibling))


watcher = Watcher()  # imports and audit hooks belong to the whole process


def stored_name(file: str, folder: Path) -> str:
    """Return a used file's name for a record: from the method's folder, or else from the working one."""
    return (
        relative_path(file, folder) if Path(file).is_absolute() else _WORKING_FOLDER + Path(file).as_posix()
    )


def located(name: str, folder: Path) -> Path:
    """Return the file that a record's name for it means now."""
    return Path(name) if name.startswith(_WORKING_FOLDER) else folder / name

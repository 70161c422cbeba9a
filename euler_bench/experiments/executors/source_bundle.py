"""Carry the source of users' own methods to machines that do not share this disk."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from euler_bench.experiments.methods.tracing import method_identity, own_import_paths, own_sources
from euler_bench.experiments.tasks import Task
from euler_bench.protocols.entry import Method
from euler_bench.protocols.importing import ImportPath


class SourceBundle:
    """Each folder that a method imports from becomes a numbered one, holding only the files in use."""

    def __init__(self) -> None:
        self._files: dict[PurePosixPath, bytes] = {}
        self._folders: list[str] = []
        self._packed: dict[str, Method] = {}

    def pack(self, task: Task) -> Task:
        """Take in the task's files, and point its methods at their places in the bundle."""
        return replace(task, methods={key: self._pack(method) for key, method in task.methods.items()})

    def unpack(self, root: Path) -> None:
        for name, content in self._files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)

    @staticmethod
    def unpacked(task: Task, root: Path) -> Task:
        """A packed task, for a bundle that was unpacked in `root`."""
        methods = {
            key: method.model_copy(update={"folder": root / method.folder})
            for key, method in task.methods.items()
        }
        return replace(task, methods=methods)

    def _pack(self, method: Method) -> Method:
        name = method_identity(method)
        if name not in self._packed:
            files, _ = own_sources(method)
            for folder in {target.folder for target in own_import_paths(method)}:
                for path in (path for path in files if path.is_relative_to(folder)):
                    place = PurePosixPath(self._number(folder), *path.relative_to(folder).parts)
                    self._files[place] = path.read_bytes()
            moved = Method(
                **self._repoint(method.model_dump(), method.folder),
                folder=method.folder,
                objects=method.objects,
            )
            # A pure path unpickles on any system.
            self._packed[name] = moved.model_copy(
                update={"folder": PurePosixPath(self._number(method.folder))}
            )
        return self._packed[name]

    def _repoint(self, value: Any, folder: Path) -> Any:
        """Rewrite each `file.py:Name`, at any depth."""
        if isinstance(value, list | tuple):
            return [self._repoint(part, folder) for part in value]
        if not isinstance(value, dict):
            return value
        entry = {key: self._repoint(part, folder) for key, part in value.items()}
        if isinstance(text := entry.get("estimator"), str) and ".py:" in text:
            target = ImportPath.parse(text, folder)
            entry["estimator"] = f"../{self._number(target.folder)}/{target.module}.py:{target.attribute}"
        return entry

    def _number(self, folder: Path) -> str:
        if str(folder) not in self._folders:
            self._folders.append(str(folder))
        return str(self._folders.index(str(folder)))

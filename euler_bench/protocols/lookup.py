"""Find a protocol, a method, a reading or a paper by its built-in name or its YAML file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from euler_bench.errors import UserError
from euler_bench.protocols.documents import is_yaml, read_mapping, suggestion
from euler_bench.shipped import CONFIGS


class Lookup[Entry]:
    """`build` makes an entry from a file's values, its path, and the name that it has by default."""

    def __init__(self, kind: str, build: Callable[[dict[str, Any], Path, str], Entry], advice: str) -> None:
        self.kind, self.folder, self._build, self._advice = kind, CONFIGS / f"{kind}s", build, advice
        self._built: dict[Path, Entry] = {}

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.yaml"))

    def built_in(self, name: str) -> Entry:
        path = self.folder / f"{name}.yaml"
        if path not in self._built:
            self._built[path] = self._build(read_mapping(path), path, name)
        return self._built[path]

    def yaml(self, name: str) -> bytes:
        """Return a built-in entry as a file to copy and edit."""
        return (self.folder / f"{name}.yaml").read_bytes()

    def find(self, name_or_path: str, folder: Path = Path(), source: str = "") -> Entry:
        names = self.names()
        if name_or_path.lower() in names:
            return self.built_in(name_or_path.lower())
        if is_yaml(name_or_path):
            path = folder / Path(name_or_path).expanduser()
            # A user's coil20.yaml must not pass for ours.
            return self._build(read_mapping(path), path, path.name if path.stem in names else path.stem)
        start = f"{source}: there" if source else "There"
        hint = suggestion(name_or_path, names)
        raise UserError(f"{start} is no {self.kind} '{name_or_path}'. {hint} {self._advice}".rstrip())

"""Each experiment's files get a readable name of their own, and never replace another experiment's."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.runner import Result
from euler_bench.experiments.store import write_atomically, writing_in
from euler_bench.shipped import CONFIGS

_LONGEST_NAME = 150  # bytes: with an identity and a suffix it fits any file system


@dataclass(frozen=True)
class Experiment:
    """`words` make its name. `identity` tells it from another that has the same words."""

    words: tuple[str, ...]
    identity: Any

    @classmethod
    def of(cls, words: Iterable[str], results: Sequence[Result], out: Path) -> Self:
        """A new release, or an edit to a method's source or label, makes no other experiment."""
        absent = dict.fromkeys(str(r.cell.protocol.data.name) for r in results if r.missing)
        shortfalls = ["without", *absent] if absent else []
        if any(result.failure for result in results):
            shortfalls.append("incomplete")
        return cls((*words, *shortfalls), [_identity(result, out.resolve().parent) for result in results])

    @property
    def name(self) -> str:
        name = "-".join(re.sub(r"[^\w-]+", "_", word) for word in self.words)
        encoding = sys.getfilesystemencoding()
        return name.encode(encoding, "ignore")[:_LONGEST_NAME].decode(encoding, "ignore")

    def save(self, out: Path, files: Mapping[str, str | bytes]) -> list[Path]:
        """Write the files, whose paths under `out` have {} for the name, and return those paths."""
        from filelock import FileLock  # slow to import, and --reference writes nothing

        identity, owners = digest([self.words, self.identity]), out / ".names"
        with writing_in(out), FileLock(owners / "lock"):
            for name in (self.name, f"{self.name}-{identity[:6]}", f"{self.name}-{identity}"):
                paths = [out / template.format(name) for template in files]
                owner = owners / paths[0].relative_to(out)
                if not any(path.exists() for path in paths):
                    write_atomically(owner, identity)
                if owner.is_file() and owner.read_bytes() == identity.encode():
                    for path, content in zip(paths, files.values(), strict=True):
                        write_atomically(path, content)
                    return paths
        raise UserError(f"{paths[0]} is in the way. Move it, or choose another --out.")


def _identity(result: Result, project: Path) -> Any:
    cell, folder = result.cell, result.cell.method.folder
    if folder.is_relative_to(CONFIGS):
        folder = Path()
    return [
        result.catalogue and [result.catalogue.fingerprint, result.catalogue.classes],
        cell.protocol.model_dump(mode="json", include={"split", "repeats", "seed"}),
        [cell.preprocess, cell.preprocessing, cell.corruption, cell.device],
        cell.method.recipe(),
        # Two folders may each have a model.py. The project as a whole may move.
        (folder.relative_to(project) if folder.is_relative_to(project) else folder).as_posix(),
    ]

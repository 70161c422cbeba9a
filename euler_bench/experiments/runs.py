"""A run: the files that one experiment wrote under --out, and how they were made.

Each experiment has a readable name of its own, and never replaces another's files.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.jobs import timestamp
from euler_bench.experiments.methods.tracing import own_import_paths
from euler_bench.experiments.runner import Result
from euler_bench.experiments.store import as_bytes, refuse_newer, write_atomically, writing_in
from euler_bench.experiments.stored_cells import StoredCell
from euler_bench.numerics.locking import locked
from euler_bench.shipped import CONFIGS

FORMAT = 1
_LONGEST_NAME = 150  # bytes: with an identity and a suffix it fits any file system

Files = Callable[[str], Mapping[str, str | bytes]]  # from a run's name, its files, by their paths under --out


class Run(BaseModel):
    """runs/NAME.json. docs/results.md describes each field."""

    format: int = FORMAT
    name: str
    identity: str = ""
    command: str = ""
    created: str = ""
    files: dict[str, str] = {}  # the SHA-256 of each, by its path under --out
    table: dict[str, Any] = {}  # its title, its notes and the like
    cells: list[StoredCell] = []
    sources: dict[str, dict[str, str]] = {}  # of the users' methods, by label and then by file

    @property
    def has_table(self) -> bool:
        return f"tables/{self.name}.json" in self.files

    def exists_in(self, out: Path) -> bool:
        return any((out / file).exists() for file in self.files)


def read_run(path: Path) -> Run:
    text = path.read_bytes()
    refuse_newer(path, text, FORMAT)
    return Run.model_validate_json(text)


@dataclass(frozen=True)
class Experiment:
    """`words` make its name. Its results, and `more`, tell it from another that has the same words.

    A new release, or an edit to a method's source or label, makes no other experiment.
    """

    words: Sequence[str]
    command: str
    results: Sequence[Result] = ()
    more: Any = None
    table: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        words = [*self.words, *without(r.cell.protocol.data.name for r in self.results if r.missing)]
        if any(result.failure for result in self.results):
            words.append("incomplete")
        return file_word("-".join(words))

    def identity(self, out: Path) -> str:
        return digest(
            [self.words, self.more, [_identity(result, out.resolve().parent) for result in self.results]]
        )

    def save(self, out: Path, files: Files) -> Run:
        identity = self.identity(out)
        for name in (self.name, f"{self.name}-{identity[:6]}", f"{self.name}-{identity}"):
            contents = {path: as_bytes(content) for path, content in files(name).items()}
            with writing_in(out / "runs"), locked(out / "runs" / ".writing"):
                if _is_free(out, name, identity, contents):
                    return self._write(out, name, identity, contents)
        raise UserError(f"{out / next(iter(contents))} is in the way. Move it, or choose another --out.")

    def _write(self, out: Path, name: str, identity: str, contents: Mapping[str, bytes]) -> Run:
        present = [result for result in self.results if not result.missing]
        run = Run(
            name=name,
            identity=identity,
            command=self.command,
            created=timestamp(),
            files={path: hashlib.sha256(content).hexdigest() for path, content in contents.items()},
            table=dict(self.table),
            cells=[StoredCell.of(result, out) for result in present],
            sources={r.cell.method.label: dict(r.sources) for r in present if r.sources},
        )
        write_atomically(out / "runs" / f"{name}.json", run.model_dump_json(indent=1) + "\n")
        for path, content in contents.items():
            write_atomically(out / path, content)
        return run


def file_word(text: str) -> str:
    encoding = sys.getfilesystemencoding()
    return re.sub(r"[^\w-]+", "_", text).encode(encoding, "ignore")[:_LONGEST_NAME].decode(encoding, "ignore")


def without(absent: Iterable[str | None]) -> list[str]:
    """Return the words that a file's name has for missing data sets."""
    names = [str(name) for name in dict.fromkeys(absent)]
    return ["without", *names] if names else []


def _is_free(out: Path, name: str, identity: str, paths: Iterable[str]) -> bool:
    with suppress(FileNotFoundError, ValueError):  # then nobody is known to own the files
        owner = read_run(out / "runs" / f"{name}.json")
        if owner.identity == identity or owner.exists_in(out):
            return owner.identity == identity
    return not any((out / path).exists() for path in paths)


def _identity(result: Result, project: Path) -> Any:
    cell, folder = result.cell, result.cell.method.folder
    if folder.is_relative_to(CONFIGS) or not own_import_paths(cell.method):
        folder = Path()
    return [
        result.catalogue and [result.catalogue.fingerprint, result.catalogue.classes],
        [[record.train, record.test] for record in result.records]
        if cell.protocol.split.is_listed
        else cell.protocol.model_dump(mode="json", include={"split", "repeats"}, exclude_none=True),
        cell.protocol.seed,
        [cell.preprocess, cell.preprocessing, cell.damage],
        cell.method.recipe(),
        # Two folders may each have a model.py. The project as a whole may move.
        (folder.relative_to(project) if folder.is_relative_to(project) else folder).as_posix(),
    ]

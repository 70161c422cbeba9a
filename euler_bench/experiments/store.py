"""The files under --out."""

import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from euler_bench.errors import UserError
from euler_bench.experiments.record import FORMAT, Record


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. Finished records are kept. "
            "Make room or allow writing there, or choose another --out."
        ) from None


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write so that a reader sees the old file or the whole new one, whatever becomes of this process."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with writing_in(path.parent):
            with partial.open("wb") as file:
                file.write(as_bytes(content))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def refuse_newer(path: Path, text: bytes, known_format: int) -> None:
    with suppress(ValueError, KeyError, TypeError):
        if (found := json.loads(text)["format"]) > known_format:
            raise UserError(
                f"{path} has format {found}, and this euler-bench reads up to {known_format}. "
                "It is left untouched. Upgrade euler-bench, or choose another --out."
            )


def read_records(out: str | Path) -> dict[str, Record]:
    """Return every record under `out`, by key, whichever release made it."""
    folder = Path(out) / "records"
    if not folder.is_dir():
        raise UserError(f"There is no {folder}. Name the folder that a run was given as --out.")
    return {path.stem: read_record(out, path.stem) for path in sorted(folder.glob("*.json"))}


def read_table(out: str | Path, name: str) -> list[dict[str, Any]]:
    """Return a stored table's cells as `--format json` prints them, but with their `records` opened."""
    path = Path(out) / "tables" / f"{name}.json"
    try:
        return [
            cell | {"records": [read_record(out, key) for key in cell["records"]]}
            for cell in json.loads(_stored_bytes(path))
        ]
    except ValueError, KeyError, TypeError:
        raise UserError(f"{path} is damaged, or is not a table's cells. Run its command again.") from None


def read_record(out: str | Path, key: str) -> Record:
    path = Path(out) / "records" / f"{key}.json"
    if record := _parse(path, _stored_bytes(path)):
        return record
    raise UserError(f"{path} is truncated or damaged. Delete it, or run its command again.")


def _stored_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise UserError(f"There is no {path}. Check the name, or run its command again.") from None


def _parse(path: Path, text: bytes) -> Record | None:
    """Return the record, or None if it is damaged."""
    with suppress(ValueError):
        record = Record.model_validate_json(text)
        if record.format <= FORMAT and record.key == path.stem:
            return record
    refuse_newer(path, text, FORMAT)
    return None


class RecordStore:
    """With no folder, it holds nothing and keeps nothing."""

    def __init__(self, out: Path | None, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = out and out / "records", tell

    def read(self, key: str) -> Record | None:
        if self._folder is None:
            return None
        path = self._folder / f"{key}.json"
        try:
            record = _parse(path, path.read_bytes())
        except FileNotFoundError, NotADirectoryError:
            return None
        if record is None:
            self._tell(f"{path} is truncated or damaged; computing it again.")
        return record

    def write(self, record: Record) -> None:
        if self._folder:
            write_atomically(self._folder / f"{record.key}.json", record.model_dump_json() + "\n")

    def check_writable(self) -> None:
        """Fail before the work, not after it."""
        if self._folder:
            probe = self._folder / f".{uuid.uuid4().hex}.partial"
            write_atomically(probe, "\n")
            probe.unlink()


def relative_path(file: str | Path, folder: Path) -> str:
    """Results are shared, so they name as little of this machine as they can."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # on another drive
        return str(file)

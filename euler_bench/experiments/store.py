"""The files under --out."""

import json
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from euler_bench.errors import UserError
from euler_bench.experiments.record import FORMAT, Record


def write_atomically(path: Path, text: str) -> None:
    """A reader sees the old file or the whole new one, whatever becomes of this process."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(text.encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise UserError(
            f"Cannot write in {path.parent}: {error.strerror}. Finished records are kept. "
            "Make room or allow writing there, or choose another --out."
        ) from None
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


class RecordStore:
    def __init__(self, out: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = out / "records", tell

    def read(self, key: str) -> Record | None:
        path = self._path(key)
        try:
            text = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        with suppress(ValueError):
            record = Record.model_validate_json(text)
            if record.format <= FORMAT and record.key == key:
                return record
        refuse_newer(path, text, FORMAT)
        self._tell(f"{path} is truncated or damaged; computing it again.")
        return None

    def write(self, record: Record) -> None:
        write_atomically(self._path(record.key), record.model_dump_json() + "\n")

    def check_writable(self) -> None:
        """Fail before the work, not after it."""
        probe = self._folder / f".{uuid.uuid4().hex}.partial"
        write_atomically(probe, "\n")
        probe.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

"""Digests of values and of files."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_state(path: Path) -> str:
    """Of its place and its bytes. A path that a method computes may lead elsewhere in a copy of a project."""
    try:
        found = path.stat()
        return _state(path.resolve(), found.st_size, found.st_mtime_ns, found.st_ctime_ns)
    except OSError:
        return "unreadable"


@cache
def _state(path: Path, *_: int) -> str:
    """Every record of a method names its weights, which may be large."""
    with path.open("rb") as file:
        return digest([str(path), hashlib.file_digest(file, "sha256").hexdigest()])[:32]


def files_digest(paths: Iterable[Path]) -> str:
    """The same wherever the files lie, and whichever line ends git gave them."""
    texts = ((path.name, path.read_bytes().replace(b"\r\n", b"\n")) for path in paths)
    return digest(sorted((name, hashlib.sha256(text).hexdigest()) for name, text in texts))

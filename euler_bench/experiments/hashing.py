"""Digests of values and of files."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_state(path: Path) -> str:
    """Of its place and its bytes. A path that a method computes may lead elsewhere in a copy of a project."""
    try:
        return digest([str(path.resolve()), hashlib.sha256(path.read_bytes()).hexdigest()])[:32]
    except OSError:
        return "unreadable"


def files_digest(paths: Iterable[Path]) -> str:
    """The same wherever the files lie, and whichever line ends git gave them."""
    texts = ((path.name, path.read_bytes().replace(b"\r\n", b"\n")) for path in paths)
    return digest(sorted((name, hashlib.sha256(text).hexdigest()) for name, text in texts))

"""A lock between processes that works on any file system. Some Lustre and NFS mounts have no `flock`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PATIENCE = 10  # seconds. A holder needs moments, so one that takes longer has been killed.


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the lock that this folder's existence stands for."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            folder.mkdir()
            break
        time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(OSError):
            folder.rmdir()

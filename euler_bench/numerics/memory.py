"""How much more memory this process, and those that it starts, may take."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil

MAX_GRAM = 20_000  # training samples up to which a method of ours may hold a matrix over their pairs

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_INTERFACES = (  # Linux has two
    ("", "memory.max", "memory.current", "memory.stat", ""),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "memory.stat", "total_"),
)


def free_memory() -> int:
    """In bytes, for all of them together. A container or a Slurm job may allow less than the machine has."""
    return max(0, min([psutil.virtual_memory().available, *_free_in_groups()]))


def free_for_one_process() -> int:
    """Less than `free_memory` under `ulimit -v`."""
    process, free = psutil.Process(), free_memory()
    limit = process.rlimit(psutil.RLIMIT_AS)[0] if hasattr(process, "rlimit") else -1
    return free if limit < 0 else min(free, limit - process.memory_info().vms)


def _free_in_groups() -> Iterator[int]:
    """Yield what is left in each of this process's control groups and their parents, whoever has used it."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text(encoding="utf-8").splitlines():
            group = Path(line.split(":", 2)[2].lstrip("/"))
            for folder, (mount, *files, prefix) in product((group, *group.parents), _INTERFACES):
                with suppress(OSError, ValueError):  # absent, or "max"
                    limit, used, stat = (
                        (_GROUPS / mount / folder / name).read_text("utf-8") for name in files
                    )
                    counts = dict(row.split() for row in stat.splitlines())
                    cached = sum(
                        int(counts.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive")
                    )
                    yield int(limit) - int(used) + cached  # the kernel drops cached files to make room

"""How much more memory this process, and those that it starts, may take."""

from contextlib import suppress
from pathlib import Path

import psutil

MAX_GRAM = 20_000  # training samples up to which a method of ours may hold a matrix over their pairs


def free_memory() -> int:
    """In bytes, for all of them together. A container or a Slurm job may allow less than the machine has."""
    used = psutil.Process().memory_info().rss
    return max(0, min([psutil.virtual_memory().available, *(limit - used for limit in _group_limits())]))


def free_for_one_process() -> int:
    """Less than `free_memory` under `ulimit -v`."""
    process, free = psutil.Process(), free_memory()
    limit = process.rlimit(psutil.RLIMIT_AS)[0] if hasattr(process, "rlimit") else -1
    return free if limit < 0 else min(free, limit - process.memory_info().vms)


def _group_limits() -> list[int]:
    """Of this process's control groups and their parents, in either version of Linux's interface."""
    limits = []
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines():
            group = Path(line.split(":", 2)[2].lstrip("/"))
            for folder in (group, *group.parents):
                for file in (folder / "memory.max", "memory" / folder / "memory.limit_in_bytes"):
                    with suppress(OSError, ValueError):  # absent, or "max"
                        limits.append(int(Path("/sys/fs/cgroup", file).read_text(encoding="utf-8")))
    return limits

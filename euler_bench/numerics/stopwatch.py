"""Wall time without compiling."""

import time
from collections.abc import Callable
from typing import Any

from numba.core import event


def timed[Value](work: Callable[..., Value], *arguments: Any) -> tuple[Value, float]:
    """The result and its seconds, less those in which numba compiled or loaded code, ours or a user's."""
    compiling: list[float] = []
    with event.install_timer("numba:compiler_lock", compiling.append):
        start = time.perf_counter()
        result = work(*arguments)
        seconds = time.perf_counter() - start
    return result, max(0.0, seconds - sum(compiling))

"""Parallel work whose result does not depend on the number of threads.

BLAS sums in another order when it has more threads. So it gets one, and whole blocks of rows run side by
side on as many threads as it was allowed (by OMP_NUM_THREADS or threadpoolctl, else all cores).
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded to be found)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController, threadpool_limits

Arrays = tuple[np.ndarray, ...]

_BLOCK_BYTES = 32_000_000  # of one array; the work on a block holds up to ten

_watcher: ContextVar[Callable[[float], None]] = ContextVar("watcher", default=lambda _: None)
_stated_limit: ContextVar[int | None] = ContextVar("limit", default=None)


class BlockSizes(NamedTuple):
    least: int = 100
    most: int = 256


_USUAL = BlockSizes()


def block_sizes(row_bytes: int) -> BlockSizes:
    """For work whose widest array has so many bytes a row."""
    return BlockSizes(*(min(size, max(1, _BLOCK_BYTES // row_bytes)) for size in _USUAL))


@contextmanager
def limit_threads(count: int) -> Iterator[None]:
    """For every library, and for `map_blocks` even where BLAS cannot be told."""
    with _holding(_stated_limit, count), threadpool_limits(count):
        yield


def watching(watcher: Callable[[float], None]) -> AbstractContextManager[None]:
    """Within this, `map_blocks` tells the watcher what share of its rows is done."""
    return _holding(_watcher, watcher)


@contextmanager
def _holding(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _threads_without_blas() -> int:
    """threadpoolctl cannot see Apple's Accelerate."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return _stated_limit.get() or (int(asked) if asked.isdecimal() else 0) or cpu_count()


class _SharedLimit:
    """BLAS's limit is global: the first caller sets it, and the last to leave lifts it."""

    def __init__(self) -> None:
        self._blas = ThreadpoolController().select(user_api="blas")
        self._lock, self._undo = threading.Lock(), ExitStack()
        self._callers, self._allowed = 0, 1

    @contextmanager
    def __call__(self) -> Iterator[int]:
        with self._lock:
            if not self._callers:
                counts = [library.num_threads for library in self._blas.lib_controllers]
                self._allowed = min(counts) if counts else _threads_without_blas()
                if self._allowed > 1:
                    self._undo.enter_context(self._blas.limit(limits=1))
            self._callers += 1
        try:
            yield self._allowed
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._undo.close()


one_blas_thread = _SharedLimit()


def map_blocks(work: Callable[[slice], Arrays], count: int, sizes: BlockSizes = _USUAL) -> list[np.ndarray]:
    """Call `work` on consecutive blocks of `count` rows, and join each of the arrays that it returns."""
    size = min(max(-(-count // 4), sizes.least), sizes.most)
    blocks = [slice(start, start + size) for start in range(0, max(count, 1), size)]
    joined: list[np.ndarray] = []
    with one_blas_thread() as threads, ExitStack() as cleanup:
        run: Callable[..., Iterator[Arrays]] = map
        if len(blocks) > 1 and threads > 1:
            pool = ThreadPoolExecutor(threads)
            cleanup.callback(pool.shutdown, cancel_futures=True)
            run = pool.map
        for block, parts in zip(blocks, run(work, blocks), strict=True):
            joined = joined or [np.empty((count, *part.shape[1:]), part.dtype) for part in parts]
            for whole, part in zip(joined, parts, strict=True):
                whole[block] = part
            _watcher.get()(min(1.0, block.stop / max(count, 1)))
    return joined

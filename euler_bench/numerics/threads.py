"""Parallel work whose result does not depend on the number of threads.

BLAS sums in another order when it has more threads. So it gets one, and whole blocks of rows run side by
side on as many threads as it was allowed (by OMP_NUM_THREADS or threadpoolctl, else all cores).
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np
import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded to be found)
from threadpoolctl import ThreadpoolController

from euler_bench.numerics.devices import CPU, Device

Arrays = tuple[np.ndarray, ...]

_SMALLEST_BLOCK, _LARGEST_BLOCK = 100, 256
_GPU_BLOCK = 4096  # with fewer, a GPU waits for its kernels to be launched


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
                self._allowed = min(
                    (library.num_threads for library in self._blas.lib_controllers), default=1
                )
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


def map_blocks(work: Callable[[slice], Arrays], count: int, device: Device = CPU) -> list[np.ndarray]:
    """Call `work` on consecutive blocks of `count` rows, and join each of the arrays that it returns."""
    size = min(max(-(-count // 4), _SMALLEST_BLOCK), _LARGEST_BLOCK) if device.is_host else _GPU_BLOCK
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
    return joined

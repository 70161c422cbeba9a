"""The local executor: worker processes that report each method as it finishes."""

import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any

from euler_bench.data.dataset import Dataset
from euler_bench.data.sizes import size_advice
from euler_bench.data.wording import times
from euler_bench.errors import UserError
from euler_bench.experiments.executors.worker import compile_solver, serve
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.numerics.memory import free_for_one_process, free_memory

START_METHOD = "spawn"  # a fork would inherit the locks of a script's threads
# Shared out, longest first. Otherwise every worker would compile all of them.
_COMPILE_STEPS = (
    partial(compile_solver, "active-set", complex),
    partial(compile_solver, "admm", complex),
    partial(compile_solver, "active-set", float),
)
_hiding = threading.Lock()


@dataclass(frozen=True)
class LocalExecutor:
    jobs: int | None = None  # cores to use; None for all

    def __call__(self, tasks: Sequence[Task], datasets: Mapping[str, Dataset]) -> Generator[Reply]:
        from joblib import cpu_count  # it knows a container's limits, but is slow to import

        cores = min(self.jobs or cpu_count(), cpu_count())
        count = min(cores, len(tasks), _jobs_that_fit(tasks, datasets))
        pool = _Pool(deque(tasks), datasets, threads=cores // count)
        try:
            pool.start(count)
            yield from pool.replies()
        finally:
            pool.stop()


def _jobs_that_fit(tasks: Sequence[Task], datasets: Mapping[str, Dataset]) -> int:
    largest = max(tasks, key=lambda task: task.memory(datasets[task.fingerprint]))
    samples = datasets[largest.fingerprint].samples
    if (needed := largest.memory(datasets[largest.fingerprint])) <= (free := free_for_one_process()):
        return max(1, free_memory() // (needed + max(task.pair_memory for task in tasks)))
    count, *shape = samples.shape
    cure = f"Shrink the images with {size_advice(shape, count)}" if len(shape) == 2 else "Use fewer of them"
    raise UserError(
        f"One job on {count:,} samples of {times(shape)} needs about {needed / 1e9:.1f} GB of memory, and "
        f"{free / 1e9:.1f} GB is free. {cure}."
    )


class WorkerProcess:
    def __init__(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs,), daemon=True)
        with _ctrl_c_held_back(), _main_hidden():
            self._process.start()
        theirs.close()
        self.task: Task | None = None  # the methods that it has yet to report
        self._fingerprint = ""  # of the one data set that it holds
        self.crashed = False

    def call(self, function: Callable[[], object]) -> None:
        """Have it run a function. What that returns comes in place of the next None from `receive`."""
        self._send(function)

    def assign(self, task: Task, datasets: Mapping[str, Dataset], threads: int) -> None:
        dataset = None if self._fingerprint == task.fingerprint else datasets[task.fingerprint]
        self.task, self._fingerprint = task, task.fingerprint
        self._send((task, dataset, threads))

    def receive(self) -> Any:
        """A reply, or None when it is ready for more."""
        try:
            reply = self.pipe.recv()
        except EOFError, OSError:
            reply = self._report_crash()
        if self.task and isinstance(reply, tuple) and not isinstance(reply[1], float):
            rest = {key: method for key, method in self.task.methods.items() if key != reply[0]}
            self.task = replace(self.task, methods=rest)
        return reply

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.kill()
        self._process.join()
        self.pipe.close()

    def _send(self, request: object) -> None:
        with suppress(OSError):  # it has died, which the next receive reports
            self.pipe.send(request)

    def _report_crash(self) -> Reply:
        self.stop()
        self.crashed = True
        ending = f"ended with status {self._process.exitcode}"
        if not (self.task and self.task.methods):
            raise UserError(f"A worker process {ending}. If memory ran out, lower --jobs and run again.")
        return next(iter(self.task.methods)), Failure(f"its process {ending}: a crash, or too little memory")


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, and so prints no traceback if Ctrl-C comes while Python is starting."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A child would run the user's script again. It needs none of it: its classes travel by value."""
    with _hiding:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


class _Pool:
    def __init__(self, queue: deque[Task], datasets: Mapping[str, Dataset], threads: int) -> None:
        self._queue, self._datasets, self._threads = queue, datasets, threads
        self._workers: list[WorkerProcess] = []

    def start(self, count: int) -> None:
        for _ in range(count):
            self._workers.append(WorkerProcess())
        methods = (method for task in self._queue for method in task.methods.values())
        if count > 1 and any(method.declared.has_classify for method in methods):
            self._share_out(_COMPILE_STEPS)  # in the workers, which keeps numba out of this process

    def _share_out(self, steps: Sequence[Callable[[], None]]) -> None:
        """Give each step to a free worker, and wait for all. `replies` reads their last messages."""
        workers = {worker.pipe: worker for worker in self._workers}
        busy = []
        for step in steps:
            free = wait(list(workers))
            worker = next(worker for pipe, worker in workers.items() if pipe in free)
            worker.receive()
            worker.call(step)
            busy.append(worker)
        for worker in busy:
            worker.pipe.poll(None)

    def replies(self) -> Iterator[Reply]:
        while self._workers:
            ready = wait([worker.pipe for worker in self._workers])
            for worker in [worker for worker in self._workers if worker.pipe in ready]:
                if reply := worker.receive():
                    yield reply
                elif self._queue:
                    worker.assign(self._queue.popleft(), self._datasets, self._threads)
                else:
                    worker.stop()
                    self._workers.remove(worker)
                if worker.crashed:
                    self._replace(worker)

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()

    def _replace(self, crashed: WorkerProcess) -> None:
        self._workers.remove(crashed)
        if crashed.task and crashed.task.methods:
            self._queue.appendleft(crashed.task)
        if self._queue:
            self._workers.append(WorkerProcess())

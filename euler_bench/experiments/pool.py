"""The local executor: worker processes that report each method as it finishes."""

import multiprocessing
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import wait

from euler_bench.data.dataset import Dataset
from euler_bench.errors import UserError
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.experiments.worker import WARM_UP, serve


@dataclass(frozen=True)
class LocalExecutor:
    jobs: int | None = None  # cores to use; None for all

    def __call__(
        self, tasks: Sequence[Task], datasets: Mapping[str, Dataset]
    ) -> Generator[Reply, None, None]:
        from joblib import cpu_count  # it knows a container's limits, but is slow to import

        cores = self.jobs or cpu_count()
        pool = _Pool(deque(tasks), datasets, threads=max(1, cores // len(tasks)))
        try:
            pool.start(min(cores, len(tasks)))
            yield from pool.replies()
        finally:
            pool.stop()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.task: Task | None = None  # the methods that it has yet to report
        self.fingerprint = ""  # of the one data set that it holds
        self.crashed = False

    def receive(self) -> Reply | None:
        """A reply, or None when the worker is ready for a task."""
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
        self.crashed = True
        ending = f"ended with status {self.process.exitcode}"
        if not (self.task and self.task.methods):
            raise UserError(f"A worker process {ending}. If memory ran out, lower --jobs and run again.")
        return next(iter(self.task.methods)), Failure(f"its process {ending}: a crash, or too little memory")

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class _Pool:
    def __init__(self, queue: deque[Task], datasets: Mapping[str, Dataset], threads: int) -> None:
        self._queue, self._datasets, self._threads = queue, datasets, threads
        self._workers: list[_Worker] = []

    def start(self, count: int) -> None:
        for _ in range(count):
            self._workers.append(_Worker())
        methods = (method for task in self._queue for method in task.methods.values())
        if count > 1 and any(method.estimator.startswith("euler_bench") for method in methods):
            # One worker compiles the solvers for all, which keeps numba out of this process.
            first = self._workers[0]
            first.receive()
            first.pipe.send(WARM_UP)
            first.pipe.poll(None)

    def replies(self) -> Iterator[Reply]:
        while self._workers:
            ready = wait([worker.pipe for worker in self._workers])
            for worker in [worker for worker in self._workers if worker.pipe in ready]:
                if reply := worker.receive():
                    self._strike_off(worker, reply)
                    yield reply
                else:
                    self._assign(worker)

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()

    def _assign(self, worker: _Worker) -> None:
        if not self._queue:
            worker.stop()
            self._workers.remove(worker)
            return
        task = worker.task = self._queue.popleft()
        dataset = None if worker.fingerprint == task.fingerprint else self._datasets[task.fingerprint]
        worker.fingerprint = task.fingerprint
        with suppress(OSError):  # it has died, which the next receive reports
            worker.pipe.send((task, dataset, self._threads))

    def _strike_off(self, worker: _Worker, reply: Reply) -> None:
        assert worker.task is not None
        rest = {key: method for key, method in worker.task.methods.items() if key != reply[0]}
        worker.task = replace(worker.task, methods=rest)
        if worker.crashed:
            worker.stop()
            self._workers.remove(worker)
            if rest:
                self._queue.appendleft(worker.task)
            if self._queue:
                self._workers.append(_Worker())

"""What runs on a Dask cluster.

A Dask worker's threads share the random generators, the imports and BLAS's thread limit. So each thread hands
its task to a process of the kind that a local run uses, which also keeps a crashing method from the worker.
"""

import asyncio
import multiprocessing
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from distributed import Reschedule, Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from euler_bench.data.dataset import Dataset
from euler_bench.errors import UserError
from euler_bench.experiments.executors.local import WorkerProcess
from euler_bench.experiments.executors.source_bundle import SourceBundle
from euler_bench.experiments.keys import NUMERICAL_CODE, library_versions, package_digest
from euler_bench.experiments.methods.tracing import own_code_digest
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.protocols.entry import Method


def run_task(run: str, task: Task) -> list[Reply]:
    plugin = get_worker().plugins[run]
    assert isinstance(plugin, RunPlugin)
    return plugin.run(task)


def installation() -> dict[str, str]:
    """All that a record's key takes from the machine that computes it."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {"euler-bench code": package_digest(NUMERICAL_CODE)[:12], "Python": python, **library_versions()}


class RunPlugin(WorkerPlugin):
    """One run's data and source files. Each worker gets them once, however late it joins."""

    def __init__(self, datasets: Mapping[str, Dataset], bundle: SourceBundle) -> None:
        self._datasets, self._bundle, self._wanted = datasets, bundle, installation()
        self._started: list[WorkerProcess] = []
        self._idle: list[WorkerProcess] = []
        self._closed = False

    def setup(self, worker: Worker) -> None:
        multiprocessing.current_process().daemon = False  # a daemon may have no children; ours die with it
        self._address = worker.address
        self._folder = tempfile.TemporaryDirectory(dir=worker.local_directory, ignore_cleanup_errors=True)
        self._root = Path(self._folder.name).resolve()
        self._bundle.unpack(self._root)

    def teardown(self, worker: Worker) -> None:
        self._closed = True
        for process in self._started:
            process.kill()  # a thread that waits on it will tidy up
        while self._idle:
            self._idle.pop().stop()
        self._folder.cleanup()

    def run(self, task: Task) -> list[Reply]:
        task = SourceBundle.unpacked(task, self._root)
        replies: list[Reply] = []
        tried: set[str] = set()
        while task.methods:
            process = self._take_process()
            process.assign(task, self._datasets, threads=1)
            while not process.crashed and (reply := process.receive()):
                key, outcome = reply
                if isinstance(outcome, float):
                    continue
                if process.crashed and key not in tried:
                    tried.add(key)  # a job that is ending may lose this process just before the worker
                    break
                replies.append(self._explained(reply, task))
                task = replace(task, methods={name: m for name, m in task.methods.items() if name != key})
            if self._closed:
                raise Reschedule
            if not process.crashed:
                self._idle.append(process)
        return replies

    def _take_process(self) -> WorkerProcess:
        with suppress(IndexError):
            return self._idle.pop()
        process = WorkerProcess()
        self._started.append(process)
        try:
            process.receive()
            process.call(installation)  # a new process runs what is on disk now; this one may be older
            self._refuse_other(process.receive())
        finally:
            if self._closed:
                process.stop()
                raise Reschedule
        return process

    def _refuse_other(self, found: Mapping[str, str]) -> None:
        wanted = self._wanted.items()
        if others := [
            f"{name} {found.get(name)}, not {ours}" for name, ours in wanted if found.get(name) != ours
        ]:
            raise UserError(
                f"The worker at {self._address} has {'; '.join(others)}. Its results could differ, so "
                "none is stored. Install the same euler-bench and libraries there as on this machine."
            )

    def _explained(self, reply: Reply, task: Task) -> Reply:
        """A method whose source differs here has failed, but with a cause that misleads."""
        key, outcome = reply
        if isinstance(outcome, Failure) and not _has_source(task.methods[key], task.own_code[key]):
            cause = f"a package that it imports is missing or different on the worker at {self._address}"
            return key, Failure(f"{cause}; install the same there ({outcome.cause})")
        return reply


def _has_source(method: Method, digest: str) -> bool:
    try:
        return own_code_digest(method) == digest
    except UserError:
        return False


class CleanupPlugin(SchedulerPlugin):
    """Takes a run's plugins down when its client goes, even one that was killed."""

    def __init__(self, run: str) -> None:
        self._run = run

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client != self._run:
            return
        scheduler.remove_plugin(self._run)
        if self._run in scheduler.worker_plugins:
            asyncio.ensure_future(scheduler.unregister_worker_plugin(None, self._run))  # noqa: RUF006

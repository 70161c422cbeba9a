"""`compute`: from a list of cells to their results, running only what is not stored."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from euler_bench.data.dataset import Catalogue
from euler_bench.errors import MissingDataError
from euler_bench.experiments.data_cache import DataCache
from euler_bench.experiments.executors.local import LocalExecutor
from euler_bench.experiments.jobs import Job, Planner, group_into_tasks
from euler_bench.experiments.methods.tracing import source_texts
from euler_bench.experiments.methods.watching import located
from euler_bench.experiments.progress import Progress, tell
from euler_bench.experiments.record import Record
from euler_bench.experiments.store import RecordStore
from euler_bench.experiments.tasks import Executor, Failure
from euler_bench.protocols.cell import Cell


@dataclass(frozen=True)
class Workspace:
    """Where the data is, where results go, and what runs the work."""

    data_dir: Path
    out: Path | None  # None stores nothing
    force: bool = False
    executor: Executor = field(default_factory=LocalExecutor)
    tell: Callable[[str], None] = tell

    @cached_property
    def data(self) -> DataCache:
        return DataCache(self.data_dir, self.out, reread=self.force)

    @cached_property
    def store(self) -> RecordStore:
        return RecordStore(self.out, self.tell)


@dataclass(frozen=True)
class Result:
    """A cell has a record for every repeat, or none and the reason."""

    cell: Cell
    catalogue: Catalogue | None = None
    records: tuple[Record, ...] = ()
    failure: str | None = None  # why the method failed
    missing: str | None = None  # how to get the data set
    traceback: str = ""  # of the failure
    sources: Mapping[str, str] = field(default_factory=dict)  # the text of a user's method, by file


def compute(cells: Iterable[Cell], workspace: Workspace) -> list[Result]:
    """Return a result for each cell, in order. Missing data and failing methods stop no other cell."""
    planner = Planner()
    # Read under --force too: a record of a newer format must not be overwritten.
    read = cache(workspace.store.read)
    plans = [_plan(cell, planner, workspace.data, read) for cell in cells]
    jobs = {job.key: job for plan in plans if isinstance(plan, list) for job in plan}
    done: dict[str, Record | Failure] = {
        key: record for key in jobs if (record := read(key)) and not workspace.force
    }
    for key, job in jobs.items():
        if job.given and key not in done:
            done[key] = _keep(job.record(job.given), workspace)
    if pending := {key: job for key, job in jobs.items() if key not in done}:
        done |= _run(pending, len(done), workspace)
    for key, new in done.items():
        old = read(key) if workspace.force else None
        if old and isinstance(new, Record) and (difference := new.difference(old)):
            workspace.tell(f"Replaced the record of {jobs[key].cell}, repeat {new.repeat}: {difference}.")
    return [_result(plan, done) if isinstance(plan, list) else plan for plan in plans]


def _plan(
    cell: Cell, planner: Planner, data: DataCache, read: Callable[[str], Record | None]
) -> list[Job] | Result:
    def current(job: Job) -> Job:
        while (record := read(job.key)) and (later := job.successor(record)):
            job = later
        return job

    try:
        return list(map(current, planner.jobs(cell, data.catalogue(cell.protocol.data))))
    except MissingDataError as error:
        return Result(cell, missing=str(error))


def _run(jobs: Mapping[str, Job], n_stored: int, workspace: Workspace) -> dict[str, Record | Failure]:
    workspace.store.check_writable()
    datasets = {
        job.catalogue.fingerprint: workspace.data.dataset(job.cell.protocol.data) for job in jobs.values()
    }
    tasks = group_into_tasks(jobs.values())
    costs = {key: task.cost for task in tasks for key in task.methods}
    workspace.tell(f"Computing {len(jobs)} record(s); {n_stored} already stored.")
    done: dict[str, Record | Failure] = {}
    with Progress(costs, workspace.tell) as progress, closing(workspace.executor(tasks, datasets)) as replies:
        for key, reply in replies:
            if isinstance(reply, float):
                progress.advance(key, reply)
                continue
            done[key] = reply if isinstance(reply, Failure) else _keep(jobs[key].record(reply), workspace)
            progress.finish(key)
    return done


def _keep(record: Record, workspace: Workspace) -> Record:
    workspace.store.write(record)
    return record


def _result(jobs: list[Job], done: Mapping[str, Record | Failure]) -> Result:
    cell, catalogue, records = jobs[0].cell, jobs[0].catalogue, []
    for job in jobs:
        if isinstance(record := done[job.key], Failure):
            return Result(cell, catalogue, failure=record.cause, traceback=record.traceback)
        records.append(record)
    used = {located(name, cell.method.folder) for record in records for name in record.imported}
    imported = source_texts(cell.method, used)
    return Result(cell, catalogue, tuple(records), sources={**imported, **jobs[0].sources})

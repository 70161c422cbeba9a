"""Break cells into jobs, one for each record, and group the missing ones into tasks."""

import platform
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, cached_property
from importlib.metadata import version
from typing import Self

from euler_bench.data.dataset import Catalogue
from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest, file_state
from euler_bench.experiments.keys import code_digest, library_versions, split_digest
from euler_bench.experiments.methods.tracing import method_identity, own_code_digest, source_texts
from euler_bench.experiments.methods.watching import located, stored_name
from euler_bench.experiments.predictions import PredictionsFile
from euler_bench.experiments.record import Outcome, Record
from euler_bench.experiments.tasks import Task
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.splits import Split, make_splits, split_summary


@cache
def versions() -> dict[str, str]:
    return {"euler-bench": version("euler-bench"), "python": platform.python_version(), **library_versions()}


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Job:
    """One repeat of one cell."""

    cell: Cell
    catalogue: Catalogue
    split: Split
    own_code: str
    sources: Mapping[str, str]  # the text behind `own_code`
    revision: tuple[str, ...] = ()  # see `successor`
    given: Outcome | None = None  # by a file of predictions, which leaves nothing to compute

    @property
    def seed(self) -> int:
        return self.cell.seed_of(self.split.repeat)

    @cached_property
    def task_key(self) -> str:
        """Return a digest that jobs share if they differ only in their method or their corruption's level."""
        cell = self.cell
        kind = cell.corruption and cell.corruption.kind
        data = [self.catalogue.fingerprint, self.catalogue.classes, split_digest(self.split)]
        return digest([data, cell.preprocess, cell.preprocessing, self.seed, kind])

    @cached_property
    def key(self) -> str:
        return digest(
            [
                self.task_key,
                self.cell.damage,
                self.cell.method.recipe(),
                code_digest(self.own_code),
                *self.revision,
            ]
        )[:32]

    def successor(self, record: Record) -> Self | None:
        """Return the job to look for instead, if the record stands on a file that has changed since.

        Which files a method reads, or imports by a computed name, is known only once it has run.
        """
        now = {name: file_state(located(name, self.cell.method.folder)) for name in record.imported}
        return None if now == record.imported else replace(self, revision=(*self.revision, digest(now)))

    def record(self, outcome: Outcome) -> Record:
        folder = self.cell.method.folder
        imported = {stored_name(file, folder): state for file, state in outcome.imported.items()}
        return Record(
            key=self.key,
            created=timestamp(),
            protocol=self.cell.protocol.name,
            preprocess=self.cell.preprocess,
            method=self.cell.method.name,
            repeat=self.split.repeat,
            seed=self.cell.protocol.seed,
            quota=split_summary(self.cell.protocol, self.catalogue),
            preprocessing=self.cell.preprocessing,
            corruption=self.cell.corruption.recipe() if self.cell.corruption else None,
            recipe=self.cell.method.recipe(),
            fingerprint=self.catalogue.fingerprint,
            code=code_digest(self.own_code),
            versions=versions(),
            classes=list(self.catalogue.classes),
            train=self.split.train.tolist(),
            test=self.split.test.tolist(),
            truth=self.catalogue.labels[self.split.test].tolist(),
            **dict(outcome.model_copy(update={"imported": imported})),
        )


class Planner:
    """Remembers splits and code digests, which many cells share."""

    def __init__(self) -> None:
        self._splits: dict[Hashable, list[Split]] = {}
        self._own_code: dict[str, tuple[str, dict[str, str]]] = {}
        self._predictions = cache(PredictionsFile)

    def splits(self, cell: Cell, catalogue: Catalogue) -> list[Split]:
        _check(cell, catalogue)
        protocol = catalogue.fingerprint, cell.protocol.split, cell.protocol.repeats, cell.protocol.seed
        if protocol not in self._splits:
            self._splits[protocol] = make_splits(cell.protocol, catalogue)
        return self._splits[protocol]

    def jobs(self, cell: Cell, catalogue: Catalogue) -> list[Job]:
        splits = self.splits(cell, catalogue)
        if file := cell.method.predictions_file:
            outcomes = (self._predictions(file).outcome(cell, catalogue, split) for split in splits)
            return [
                Job(cell, catalogue, split, digest(outcome.predictions), {}, given=outcome)
                for split, outcome in zip(splits, outcomes, strict=True)
            ]
        method = method_identity(cell.method)
        if method not in self._own_code:
            self._own_code[method] = own_code_digest(cell.method), source_texts(cell.method)
        return [Job(cell, catalogue, split, *self._own_code[method]) for split in splits]


def _check(cell: Cell, catalogue: Catalogue) -> None:
    protocol = cell.protocol
    if obstacle := cell.obstacle(catalogue.shape):
        raise UserError(
            f"{obstacle}, but {protocol.name} holds plain vectors. Leave it out; "
            "or, if they are flattened images, give their shape with --image-shape."
        )
    if protocol.corruption and protocol.level is None:
        raise UserError(f"{protocol.name}: a corruption needs a level from 0 to 1. Add --set level=0.3, say.")
    if protocol.level is not None and not protocol.corruption:
        raise UserError(
            f"{protocol.name}: level is that of a corruption. Add --set corruption=pixels, "
            "salt-and-pepper, block or lighting; or, for a method's parameter, write METHOD.level. In a "
            "paper's file, put the corruption under the table's `set`."
        )


def group_into_tasks(jobs: Iterable[Job]) -> list[Task]:
    """Return the tasks with the longest first, so that no core idles at the end."""
    groups: dict[str, list[Job]] = {}
    for job in jobs:
        groups.setdefault(job.task_key, []).append(job)
    return sorted(map(_task, groups.values()), key=lambda task: -task.cost * len(task.methods))


def _task(jobs: list[Job]) -> Task:
    first = jobs[0]
    return Task(
        fingerprint=first.catalogue.fingerprint,
        split=first.split,
        preprocess=first.cell.preprocess,
        preprocessing=first.cell.preprocessing,
        seed=first.seed,
        methods={job.key: job.cell.method for job in jobs},
        own_code={job.key: job.own_code for job in jobs},
        corruptions={job.key: job.cell.corruption for job in jobs},
    )

"""Compute a stored run again, and say how what is stored differs. Nothing is written."""

import hashlib
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from euler_bench.api.options import Options
from euler_bench.api.past_runs import find_run, stored_table
from euler_bench.errors import MissingDataError, UserError
from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result, compute
from euler_bench.experiments.runs import Run
from euler_bench.experiments.store import read_record


def verify(out: Path, name: str, options: Options) -> list[str]:
    run = find_run(out, name)
    if not run.identity:
        raise UserError(f"Nothing says how {run.name} was made. Run its command again, and verify that run.")
    if not run.cells:
        raise UserError(f"{run.name} rests on no predictions, so there is nothing to recompute.")
    cells = [cell for stored in run.cells if (cell := stored.rebuilt(out, run.name))]
    if len(cells) < len(run.cells):
        raise UserError(
            f"{run.name} had an estimator or an array that only its script holds. Run that again with "
            "force=True, which names every record that changes."
        )
    results = compute(cells, replace(options.workspace, out=None))
    if missing := dict.fromkeys(result.missing for result in results if result.missing):
        raise MissingDataError(" ".join(missing))
    fresh = {
        key: record
        for stored, result in zip(run.cells, results, strict=True)
        for key, record in zip(stored.records, result.records, strict=False)
    }
    differences = [*_in_files(out, run), *_in_table(out, run, fresh), *_in_sources(run, results)]
    for stored, result in zip(run.cells, results, strict=True):
        differences += _in_records(out, stored.records, result)
    return list(dict.fromkeys(differences))


def _in_files(out: Path, run: Run) -> Iterator[str]:
    for file, sha256 in run.files.items():
        if not (out / file).is_file():
            yield f"{file} is missing."
        elif hashlib.sha256((out / file).read_bytes()).hexdigest() != sha256:
            yield f"{file} has changed since it was written."


def _in_table(out: Path, run: Run, fresh: Mapping[str, Record]) -> Iterator[str]:
    try:
        table = stored_table(out, run)
    except UserError as error:
        yield str(error)
        return
    for cell in table.cells if table else ():
        accuracies = [fresh[key].accuracy for key in cell.records if key in fresh]
        if accuracies and (cell.accuracies, cell.mean) != (accuracies, statistics.fmean(accuracies)):
            yield (
                f"{cell.method_label} on {cell.protocol} ({cell.preprocess}): the table's accuracies differ "
                f"(mean {cell.mean or 0:.2f}% stored, {statistics.fmean(accuracies):.2f}% recomputed)."
            )


def _in_sources(run: Run, results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        label = result.cell.method.label
        for file, text in run.sources.get(label, {}).items():
            if result.records and result.sources.get(file) != text:
                yield (
                    f"{label}: its source, {file}, has changed. `results show {run.name}` prints the old one."
                )


def _in_records(out: Path, keys: Sequence[str], result: Result) -> Iterator[str]:
    if result.failure:
        yield f"{result.cell} failed: {result.failure}"
    elif len(keys) != len(result.records):
        yield f"{result.cell} has {len(keys)} stored split(s), and {len(result.records)} when recomputed."
    for key, record in zip(keys, result.records, strict=False):
        try:
            stored = read_record(out, key)
        except UserError as error:
            yield f"{result.cell}, repeat {record.repeat}: {error}"
            continue
        if difference := record.difference(stored):
            then = [
                f"{name} {old}" for name, old in stored.versions.items() if record.versions.get(name) != old
            ]
            note = f" It was made with {', '.join(then)}." if then else ""
            yield f"{result.cell}, repeat {record.repeat}: {difference}.{note}"

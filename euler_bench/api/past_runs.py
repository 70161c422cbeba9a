"""Open what is stored under --out, without the data and without computing."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from euler_bench.errors import UserError
from euler_bench.experiments.record import Record
from euler_bench.experiments.runs import Run, read_run
from euler_bench.experiments.store import RecordStore, read_record, read_records, read_table
from euler_bench.protocols.documents import suggestion, validate
from euler_bench.protocols.method import METHODS, built_in_method
from euler_bench.reporting.summary import Measured, Summary
from euler_bench.reporting.table import Table, View

_KEY = re.compile(r"[0-9a-f]{32}")  # anything else in records/ is the user's own


def stored_runs(out: Path) -> dict[str, Run]:
    """Return the runs by name, oldest first, apart from those whose files have all been deleted."""
    if not any((out / folder).is_dir() for folder in ("runs", "tables", "records")):
        raise UserError(f"{out} holds no results. Name the folder that a run was given as --out.")
    # A table may be older than the files that describe runs.
    runs = {
        path.stem: Run(name=path.stem, files={f"tables/{path.name}": ""})
        for path in out.glob("tables/*.json")
    }
    for path in out.glob("runs/*.json"):
        try:
            runs[path.stem] = read_run(path)
        except ValueError:
            raise UserError(f"{path} is damaged. Delete it, or restore it.") from None
    ordered = sorted(runs.values(), key=lambda run: (run.created, run.name))
    return {run.name: run for run in ordered if run.exists_in(out)}


def find_run(out: Path, name: str) -> Run:
    runs = stored_runs(out)
    for word in (name, Path(name).stem):  # the path of one of its files will do
        if word in runs:
            return runs[word]
    raise UserError(f"There is no run '{name}' in {out}. {suggestion(name, runs) if runs else ''}".rstrip())


def stored_table(out: Path, run: Run) -> Table | None:
    """Return the run's table, or None if it has none."""
    path = out / "tables" / f"{run.name}.json"
    if not run.has_table or not path.exists():
        return None
    try:
        cells = TypeAdapter(tuple[Summary, ...]).validate_json(path.read_bytes())
        heading: dict[str, Any] = {"name": run.name, "title": run.name, **run.table}
        heading["view"] = View(**heading.get("view", {}))
    except ValueError:
        raise UserError(f"{path} is damaged, or is not a table's cells. Run its command again.") from None
    return Table(cells=cells, stem=run.name, **heading)


def describe(run: Run) -> str:
    """Return a text that says how the run was made, and what it wrote."""
    lines = [f"Made {run.created} by: {run.command}"] if run.identity else ["Its command was not recorded."]
    lines.append(f"Files: {', '.join(run.files)}")
    for label, sources in run.sources.items():
        lines += [f"\n# {label}: {file}\n{text.rstrip()}" for file, text in sources.items()]
    return "\n".join(lines) + "\n"


def shown_run(out: Path, run: Run, view: Mapping[str, Any]) -> list[Table]:
    """Return the run's table, if it has one, with these changes to its view."""
    table = stored_table(out, run)
    return [table.seen_as(validate(View, {**table.view.model_dump(), **view}, ""))] if table else []


def unused_records(out: Path, delete: bool = False) -> list[dict[str, Any]]:
    """Describe the records that no table, figure or report under `out` rests on."""
    used: set[str] = set()
    for run in stored_runs(out).values():
        table = stored_table(out, run)
        used.update(key for cell in run.cells for key in cell.records)
        used.update(key for cell in (table.cells if table else ()) for key in cell.records)
    paths = [
        path for path in out.glob("records/*.json") if path.stem not in used and _KEY.fullmatch(path.stem)
    ]
    rows = sorted((_describe_record(path, out) for path in paths), key=lambda row: list(row.values()))
    if delete:
        for path in paths:
            path.unlink()
    return rows


def _describe_record(path: Path, out: Path) -> dict[str, Any]:
    record = RecordStore(out, lambda _: None).read(path.stem)
    words = {
        name: getattr(record, name, "damaged") for name in ("protocol", "preprocess", "method", "created")
    }
    return words | {"record": path.stem, "bytes": path.stat().st_size}


def stored_cells(out: Path, name: str | None) -> list[Measured]:
    """Return one run's cells or, with no name, a cell for each record, named as in the newest table."""
    run = None if name is None else find_run(out, name)
    if run and run.has_table:
        cells = read_table(out, run.name)
        return [Measured(Summary.model_validate(cell | {"records": []}), cell["records"]) for cell in cells]
    tables = filter(None, (stored_table(out, each) for each in stored_runs(out).values()))
    headings = {key: cell for table in tables for cell in table.cells for key in cell.records}
    if run:
        found = {key: read_record(out, key) for cell in run.cells for key in cell.records}
    else:
        found = read_records(out)
    records = sorted(found.values(), key=lambda r: (r.protocol, r.preprocess, r.method, r.repeat))
    return [Measured(headings.get(record.key) or _heading(record), [record]) for record in records]


def _heading(record: Record) -> Summary:
    """Return a heading for a record that no table names."""
    label = built_in_method(record.method).label if record.method in METHODS.names() else record.method
    return Summary(
        **record.model_dump(include={"protocol", "preprocess", "method", "preprocessing", "fingerprint"}),
        protocol_label=record.protocol,
        method_label=label.rpartition(":")[2],
        method_as_named=record.method.rpartition(":")[2],
    )

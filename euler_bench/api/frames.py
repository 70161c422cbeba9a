"""Results as a DataFrame with a row for each split, and such a DataFrame as cells again."""

import statistics
from collections.abc import Iterable, Sequence
from typing import Any, Self

import pandas as pd

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.record import Record
from euler_bench.protocols.splits import LISTED
from euler_bench.reporting.summary import Measured, Summary, mean_times
from euler_bench.reporting.wording import spelt

_NAMES = ("protocol", "preprocess", "method")
_FIGURES = ("accuracy", "fit_seconds", "predict_seconds")
_COLUMNS = (*_NAMES, "repeat", "n_train", "n_test", *_FIGURES)


class RecordKey(str):
    """A record's key that keeps hold of the record. It survives filters and joins, and saves as text."""

    heading: Summary
    record: Record

    @classmethod
    def of(cls, heading: Summary, record: Record) -> Self:
        key = cls(record.key)
        key.heading, key.record = heading, record
        return key


def to_frame(cells: Iterable[Measured]) -> pd.DataFrame:
    keys = [RecordKey.of(heading, record) for heading, records in cells for record in records]
    frame = pd.DataFrame([_row(key.heading, key.record) for key in keys], columns=None if keys else _COLUMNS)
    return frame.astype(dict.fromkeys(_FIGURES, float)).assign(record=pd.Series(keys, dtype=object))


def _method(cell: Summary) -> str:
    return cell.method_as_named or cell.method


def _row(heading: Summary, record: Record) -> dict[str, Any]:
    names = (heading.protocol, heading.preprocess, _method(heading), record.repeat)
    figures = (
        len(record.train),
        len(record.test),
        record.accuracy,
        record.fit_seconds,
        record.predict_seconds,
    )
    row = dict(zip(_COLUMNS, names + figures, strict=True)) | (record.quota or {})
    if record.corruption:
        row |= {"corruption": record.corruption["kind"], "level": record.corruption["level"]}
    row |= heading.point
    unlisted = {key: value for key, value in heading.settings.items() if key not in (*row, "repeats", "seed")}
    return row | {
        "class_mean": record.class_mean,
        "seed": record.seed,
        "settings": spelt(unlisted),
        "parameters": spelt(record.resolved_parameters),
        "dimensions_used": record.dimensions,
        "threads": record.threads,
        "abstained": len(record.abstained),
        "unconverged": len(record.unconverged),
        "max_gap": record.max_gap,
        "created": record.created,
    }


def from_frame(frame: pd.DataFrame) -> list[Measured]:
    """Rows that have lost their records, as in a CSV file, give accuracies without notes or tests."""
    if not isinstance(frame, pd.DataFrame) or not len(frame) or {*_NAMES, "accuracy"} - set(frame.columns):
        raise UserError(f"Give a DataFrame as run() returns it, with rows, {', '.join(_NAMES)} and accuracy.")
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    sizes: dict[str, set[Any]] = {}
    for row in rows:
        sizes.setdefault(row["protocol"], set()).add(
            row.get(LISTED) or row.get("n_train")
        )  # given splits may differ in size
    groups: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        row["point"] = _point(row, len(sizes[row["protocol"]] - {None}) > 1)
        groups.setdefault(repr([row[key] for key in (*_NAMES, "point")]), []).append(row)
    return list(map(_cell, groups.values()))


def _point(row: dict[str, Any], sizes_differ: bool) -> dict[str, Any]:
    point = row["record"].heading.point if isinstance(row.get("record"), RecordKey) else {}
    if not sizes_differ:
        return point
    for key, kind in (("train_per_class", int), ("train_fraction", float), (LISTED, str), ("n_train", int)):
        if row.get(key) is not None:
            return point | {key: kind(row[key])}
    return point


def _cell(rows: Sequence[dict[str, Any]]) -> Measured:
    rows = list({row.get("record") or number: row for number, row in enumerate(rows)}.values())
    protocol, step, method = (str(rows[0][column]) for column in _NAMES)
    held = [
        key
        for row in rows
        if isinstance(key := row.get("record"), RecordKey) and key.record.accuracy == row["accuracy"]
    ]
    repeats = [row["repeat"] for row in rows if row.get("repeat")]
    if len(set(repeats)) < len(repeats) or len({_experiment(key.record) for key in held}) > 1:
        raise UserError(
            f"The rows of {method} on {protocol} ({step}) come from different experiments, which must not be "
            "averaged. Keep the n_train column; filter them by a column in which they differ, such as seed, "
            "settings, parameters or created; or give each another name in the method column. Of stored "
            "results, read_results(out, NAME) gives one run's."
        )
    names: dict[str, Any] = {
        "protocol": protocol,
        "preprocess": step,
        "method": method,
        "point": rows[0]["point"],
    }
    if len(held) < len(rows):
        return Measured(
            Summary(**names, **_figures(rows), protocol_label=protocol, method_label=method, fingerprint=""),
            (),
        )
    heading = held[0].heading
    if protocol != heading.protocol:
        names["protocol_label"] = protocol
    if method != _method(heading):
        names["method_label"] = label = method.removeprefix("latex:")
        names["latex_labels"] = [*heading.latex_labels, *([label] if label != method else [])]
    return Measured(
        heading.model_copy(update=names), sorted((key.record for key in held), key=lambda r: r.repeat)
    )


def _experiment(record: Record) -> str:
    """Equal for the repeats of one cell."""
    fields = {"fingerprint", "seed", "preprocessing", "corruption", "recipe", "code"}
    return digest(record.model_dump(mode="json", include=fields))


def _figures(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    accuracies = [float(row["accuracy"]) for row in rows if row["accuracy"] is not None]
    times = [(row.get("fit_seconds"), row.get("predict_seconds"), row.get("n_test") or 1) for row in rows]
    return {
        "accuracies": accuracies,
        "class_means": [row["class_mean"] for row in rows if row.get("class_mean") is not None],
        "mean": statistics.fmean(accuracies) if accuracies else None,
        "std": statistics.stdev(accuracies) if len(accuracies) > 1 else None,
        "n_train": rows[0].get("n_train"),
        "n_test": rows[0].get("n_test"),
        "threads": sorted({int(row["threads"]) for row in rows if row.get("threads")}),
        **mean_times(times),
    }

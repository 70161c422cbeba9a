"""Results as a DataFrame with a row for each split, and such a DataFrame as cells again."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.record import Record
from euler_bench.experiments.settings import SPLIT_KEYS
from euler_bench.protocols.splits import LISTED
from euler_bench.reporting.summary import Measured, Summary, mean_figures, split_figures
from euler_bench.reporting.wording import settings_text

_NAMES = ("protocol", "preprocess", "method")
_FIGURES = ("accuracy", "fit_seconds", "predict_seconds")
_COLUMNS = (*_NAMES, "repeat", "n_train", "n_test", *_FIGURES)
_OUTCOMES = ("class_mean", "dimensions_used", "threads", "abstained", "unconverged", "max_gap", "created")
_SIZES = {
    "train_per_class": int,
    "train_fraction": float,
    LISTED: str,
    "n_train": int,
}  # the best heading first
_NO_SETTINGS = {*_COLUMNS, *_OUTCOMES, *_SIZES, "settings", "parameters", "record"}

Row = dict[str, Any]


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


def _row(heading: Summary, record: Record) -> Row:
    names = (heading.protocol, heading.preprocess, _method(heading), record.repeat)
    row = dict(zip(_COLUMNS, names, strict=False)) | split_figures(record) | (record.quota or {})
    if record.corruption:
        row |= {"corruption": record.corruption["kind"], "level": record.corruption["level"]}
    row |= heading.point
    unlisted = {key: value for key, value in heading.settings.items() if key not in (*row, "repeats", "seed")}
    return row | {
        "seed": record.seed,
        "settings": settings_text(unlisted),
        "parameters": settings_text(record.resolved_parameters),
        "dimensions_used": record.dimensions,
        "abstained": len(record.abstained),
        "unconverged": len(record.unconverged),
        "max_gap": record.max_gap,
        "created": record.created,
    }


def from_frame(frame: pd.DataFrame) -> list[Measured]:
    """Return its cells. Rows that have lost their records, as in a CSV file, give no notes or tests."""
    if not isinstance(frame, pd.DataFrame) or not len(frame) or {*_NAMES, "accuracy"} - set(frame.columns):
        raise UserError(f"Give a DataFrame as run() returns it, with rows, {', '.join(_NAMES)} and accuracy.")
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    for protocol_rows in _grouped(rows, "protocol"):
        _set_sizes(protocol_rows)
    varied = [key for each in _grouped(rows, *_NAMES, "point") for key in _varied_columns(each)]
    for row in rows:
        if isinstance(key := row.get("record"), RecordKey):
            row["point"] = {k: v for k, v in key.heading.point.items() if k not in SPLIT_KEYS} | row["point"]
        else:
            row["point"] = {key: row[key] for key in varied if row[key] is not None} | row["point"]
    return list(map(_cell, _grouped(rows, *_NAMES, "point")))


def _grouped(rows: Sequence[Row], *columns: str) -> list[list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(repr([row[column] for column in columns]), []).append(row)
    return list(groups.values())


def _set_sizes(rows: Sequence[Row]) -> None:
    """Start the point of each of one protocol's rows with its training size, if the sizes differ.

    Equal sizes get one heading, however each was asked for.
    """
    headings: dict[Any, Row] = {}
    for row in rows:
        held = row.get("record")
        known = row | (held.record.quota or {}) if isinstance(held, RecordKey) else row
        heading = next(({k: kind(known[k])} for k, kind in _SIZES.items() if known.get(k) is not None), {})
        # Given splits may differ in size.
        row["point"] = headings.setdefault(row.get(LISTED) or row.get("n_train") or repr(heading), heading)
    if sum(map(bool, headings.values())) < 2:
        for row in rows:
            row["point"] = {}


def _varied_columns(rows: Sequence[Row]) -> list[str]:
    """Return the columns that tell apart the experiments in one method's rows, such as a sweep's values."""
    repeats = _grouped([{"repeat": None} | row for row in rows], "repeat")

    def is_varied(key: str) -> bool:
        """A setting has the same values in every repeat, which a figure that the user derived has not."""
        values = {frozenset(repr(row[key]) for row in repeat) for repeat in repeats}
        return len(values) == 1 and len(values.pop()) > 1

    settings = [key for key in rows[0] if key not in _NO_SETTINGS and not str(key).startswith("Unnamed")]
    return list(filter(is_varied, settings))


def _held_record(row: Row) -> RecordKey | None:
    """Return its record, unless its accuracy has been changed by more than rounding."""
    key = row.get("record")
    if isinstance(key, RecordKey):
        exact = key.record.accuracy
        if row["accuracy"] in (exact, *(np.round(exact, digits) for digits in range(15))):
            return key
    return None


def _cell(rows: Sequence[Row]) -> Measured:
    rows = list({row.get("record") or number: row for number, row in enumerate(rows)}.values())
    protocol, step, method = (str(rows[0][column]) for column in _NAMES)
    held = list(filter(None, map(_held_record, rows)))
    repeats = [row["repeat"] for row in rows if row.get("repeat")]
    if len(set(repeats)) < len(repeats) or len({_experiment(key.record) for key in held}) > 1:
        raise UserError(
            f"The rows of {method} on {protocol} ({step}) come from different experiments, which must not be "
            "averaged. Keep n_train and the swept columns, unrounded; filter them by a column in which they "
            "differ, such as seed, settings, parameters or created; or give each another name in the method "
            "column. Of stored results, read_results(out, NAME) gives one run's."
        )
    names: Row = {"protocol": protocol, "preprocess": step, "method": method, "point": rows[0]["point"]}
    if len(held) < len(rows):
        names |= {"protocol_label": protocol, "method_label": method, "corruption": rows[0].get("corruption")}
        changes = {key: rows[0].get(key) for key in ("corruption", "level") if key not in names["point"]}
        words = (
            settings_text({key: value for key, value in changes.items() if value}),
            rows[0].get("settings"),
        )
        names["notes"] = [f"Changed: {each}." for each in words if each]
        return Measured(Summary(**names, **mean_figures(rows)), ())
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
    """Return a digest that is equal for the repeats of one cell."""
    fields = {"fingerprint", "seed", "preprocessing", "corruption", "recipe", "code"}
    return digest(record.model_dump(mode="json", include=fields))

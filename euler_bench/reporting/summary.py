"""A cell's figures over its repeats: the object that `--format json` prints."""

import json
import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from euler_bench.experiments.record import Record, mean_of_classes
from euler_bench.experiments.runner import Result
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.paper import published_figure
from euler_bench.reporting.statistics import accuracy_interval
from euler_bench.shipped import CONFIGS

Row = tuple[str, str, str]


class Comparison(BaseModel):
    """A cell's accuracy minus that of another method in its row."""

    against: str
    difference: float
    low: float | None
    high: float | None
    p: float | None
    p_holm: float | None = None
    test: str


class Summary(BaseModel):
    protocol: str
    preprocess: str
    method: str
    mean: float | None = None
    std: float | None = None
    accuracies: list[float] = []
    class_means: list[float] = []  # the mean of the classes' accuracies: in each repeat, or in all together
    low: float | None = None  # of the mean's 95% interval
    high: float | None = None
    n_train: int | None = None
    n_test: int | None = None
    preprocessing: dict[str, Any] = {}  # as it was asked for
    dimensions: list[int] = []  # the axes or pixels really used, in each repeat
    whole: bool = False  # whether the method took its input without the protocol's PCA or projection
    own_axes: list[int] = []  # of a PCA that the estimator was built with, in each repeat
    paper_mean: float | None = None
    paper_std: float | None = None
    paper_note: str = ""
    difference: float | None = None
    max_gap: float | None = None
    unconverged: int = 0
    abstained: int = 0
    comparable: bool = False
    seconds: float = 0
    fit_seconds: float | None = None  # the mean over the repeats
    predict_ms: float | None = None  # for one test sample
    threads: list[int] = []  # the numbers of them that the repeats were timed on
    failure: str | None = None
    source: Literal["run", "reference"] = "run"
    settings: dict[str, Any] = {}
    point: dict[str, Any] = {}  # of a sweep
    chosen: list[dict[str, Any]] = []  # by tuning, in each repeat
    comparisons: list[Comparison] = []
    reading: str | None = None  # only where it changed the cell
    reading_description: str = ""
    protocol_label: str
    method_label: str
    method_as_named: str = ""  # in a DataFrame
    latex_labels: list[str] = []  # those of the two labels that are written in LaTeX
    built_in: bool = True  # whether the method is one of ours
    protocol_notes: list[str] = []
    method_notes: list[str] = []
    notes: list[str] = []  # on this cell alone
    fingerprint: str
    records: list[str] = []

    @property
    def row(self) -> Row:
        """Equal for cells that differ only in their method."""
        return self.protocol, self.preprocess, json.dumps(self.point)

    def without_paper(self) -> "Summary":
        return self.model_copy(
            update=dict.fromkeys(("paper_mean", "paper_std", "difference")) | {"paper_note": ""}
        )


def rows_of(cells: Iterable[Summary], by_preprocess: bool = True) -> dict[Row, dict[str, Summary]]:
    """Each row's cells, by method."""
    rows: dict[Row, dict[str, Summary]] = {}
    for cell in cells:
        protocol, preprocess, point = cell.row
        rows.setdefault((protocol, preprocess if by_preprocess else "", point), {})[cell.method] = cell
    return rows


class Measured(NamedTuple):
    """A cell's names and notes, with the records that give its figures."""

    heading: Summary
    records: Sequence[Record]

    @classmethod
    def of(cls, result: Result, point: Mapping[str, Any] | None = None) -> Self:
        """For a result whose data set is present."""
        return cls(_heading(result, point or {}), result.records)

    def summary(self) -> Summary:
        if not self.records:
            return self.heading
        figures, paper = _figures(self), self.heading.paper_mean
        difference = None if paper is None else figures["mean"] - paper
        return self.heading.model_copy(update=figures | {"difference": difference, "comparisons": []})


def summarise(result: Result) -> Summary:
    """For a result whose data set is present."""
    return Measured.of(result).summary()


def _heading(result: Result, point: Mapping[str, Any]) -> Summary:
    cell, catalogue = result.cell, result.catalogue
    assert catalogue is not None
    figures: dict[str, Any] = {}
    if figure := published_figure(cell):
        figures.update(
            paper_mean=figure.mean,
            paper_std=figure.std,
            paper_note=figure.note,
            comparable=catalogue.comparable,
        )
    if cell.reading:
        as_read = cell.treatment == cell.reading.read
        description = cell.reading.description if as_read else "altered by further settings"
        figures.update(reading=cell.reading.name, reading_description=description)
    return Summary(
        protocol=cell.protocol.name,
        preprocess=cell.preprocess,
        method=cell.method.name,
        failure=result.failure,
        preprocessing=cell.preprocessing,
        settings=dict(cell.changes),
        point=dict(point),
        built_in=cell.method.folder.is_relative_to(CONFIGS),
        latex_labels=[each.label for each in (cell.protocol, cell.method) if each.latex],
        protocol_label=cell.protocol.label,
        method_label=cell.method.label,
        method_as_named=cell.method.as_named,
        protocol_notes=list(
            filter(None, [cell.protocol.note, *catalogue.notes, _corruption_note(cell), _splits_note(cell)])
        ),
        method_notes=list(filter(None, [cell.method.note])),
        notes=_cell_notes(cell),
        fingerprint=catalogue.fingerprint,
        **figures,
    )


def _cell_notes(cell: Cell) -> list[str]:
    as_written = not cell.reading and dict(cell.changes).keys() <= {"repeats", "seed"}
    note = cell.protocol.method_notes.get(cell.method.name)
    return [note] if note and as_written else []


def _corruption_note(cell: Cell) -> str:
    """Of a protocol's own corruption. One that options asked for is among the settings."""
    if not cell.corruption or dict(cell.changes).keys() & {"corruption", "level"}:
        return ""
    return f"The test images are corrupted: {cell.corruption.kind}, level {cell.corruption.level:g}."


def _splits_note(cell: Cell) -> str:
    rule = cell.protocol.split
    source = f"those of {rule.path.resolve().name}" if rule.path else "given by the script"
    return f"The splits are {source}." if rule.is_listed else ""


def _figures(result: Measured) -> dict[str, Any]:
    records = result.records
    accuracies = [record.accuracy for record in records]
    low, high = accuracy_interval(result) or (None, None)
    return {
        "mean": statistics.fmean(accuracies),
        "std": statistics.stdev(accuracies) if len(records) > 1 else None,
        "accuracies": accuracies,
        "class_means": _class_means(records),
        "low": low,
        "high": high,
        "chosen": [record.tuning.chosen for record in records if record.tuning],
        "n_train": len(records[0].train),
        "n_test": len(records[0].test),
        "dimensions": [record.dimensions for record in records if record.dimensions is not None],
        "whole": records[0].whole,
        "own_axes": [record.own_axes for record in records if record.own_axes is not None],
        "threads": sorted({record.threads for record in records if record.threads}),
        "max_gap": max((record.max_gap for record in records if record.max_gap is not None), default=None),
        "unconverged": sum(len(record.unconverged) for record in records),
        "abstained": sum(len(record.abstained) for record in records),
        "seconds": round(sum(record.seconds for record in records), 4),
        **mean_times([(r.fit_seconds, r.predict_seconds, len(r.test)) for r in records]),
        "records": [record.key for record in records],
    }


def _class_means(records: Sequence[Record]) -> list[float]:
    """Return one for each repeat; or one in all, where the repeats test different classes."""
    if len({frozenset(record.truth) for record in records}) == 1:
        return [record.class_mean for record in records]
    truth = np.concatenate([record.truth for record in records])
    return [mean_of_classes(truth, np.concatenate([record.correct for record in records]))]


def mean_times(repeats: Sequence[tuple[Any, Any, int]]) -> dict[str, float | None]:
    """From each repeat's seconds of fitting and of predicting, and its number of test samples."""
    fitting, predicting, counts = zip(*repeats, strict=True)
    if None in fitting or None in predicting:
        return {"fit_seconds": None, "predict_ms": None}
    return {"fit_seconds": statistics.fmean(fitting), "predict_ms": 1000 * sum(predicting) / sum(counts)}

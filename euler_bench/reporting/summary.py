"""A cell's figures over its repeats: the object that `--format json` prints."""

import json
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from euler_bench.experiments.published import Published, published_figure
from euler_bench.experiments.record import Record, mean_of_classes
from euler_bench.experiments.runner import Result
from euler_bench.reporting.headings import Words, words_of
from euler_bench.reporting.statistics import accuracy_interval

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


class Figures(BaseModel):
    """docs/results.md describes each field."""

    protocol: str
    preprocess: str
    method: str
    point: dict[str, Any] = {}
    mean: float | None = None
    std: float | None = None
    accuracies: list[float] = []
    class_means: list[float] = []
    low: float | None = None
    high: float | None = None
    n_train: int | None = None
    n_test: int | None = None
    preprocessing: dict[str, Any] = {}
    dimensions: list[int] = []
    whole: bool = False
    own_axes: list[int] = []
    paper_mean: float | None = None
    paper_std: float | None = None
    difference: float | None = None
    comparable: bool = False
    max_gap: float | None = None
    unconverged: int = 0
    abstained: int = 0
    seconds: float = 0
    fit_seconds: float | None = None
    predict_ms: float | None = None
    threads: list[int] = []
    failure: str | None = None
    source: Literal["run", "reference", "claimed"] = "run"
    settings: dict[str, Any] = {}
    chosen: list[dict[str, Any]] = []
    comparisons: list[Comparison] = []
    fingerprint: str = ""
    records: list[str] = []


class Summary(Words, Figures):
    @property
    def row(self) -> Row:
        """Return a key that is equal for cells that differ only in their method."""
        return self.protocol, self.preprocess, json.dumps(self.point, sort_keys=True)

    @property
    def is_claimed(self) -> bool:
        """Whether it has only a published figure, for a method that was not run."""
        return self.source == "claimed"

    def beside(self, figure: Published | None) -> Self:
        """Return it with this published figure, or with none."""
        changes = {
            "paper_mean": figure and figure.mean,
            "paper_std": figure and figure.std,
            "paper_note": f"The paper is {figure.cite.rstrip('.')}." if figure else "",
            "difference": self.mean - figure.mean if figure and self.mean is not None else None,
        }
        return self.model_copy(update=changes)


def rows_of(cells: Iterable[Summary]) -> dict[Row, dict[str, Summary]]:
    """Return each row's cells, by method."""
    rows: dict[Row, dict[str, Summary]] = {}
    for cell in cells:
        rows.setdefault(cell.row, {})[cell.method] = cell
    return rows


class Measured(NamedTuple):
    """A cell's names and notes, with the records that give its figures."""

    heading: Summary
    records: Sequence[Record]

    @classmethod
    def of(cls, result: Result, figures: Iterable[Published] | None = None) -> Self:
        """The result's data set must be present. Its published figure is looked for among `figures`."""
        cell, catalogue = result.cell, result.catalogue
        assert catalogue is not None
        figure = published_figure(cell, figures)
        heading = Summary(
            protocol=cell.protocol.name,
            preprocess=cell.preprocess,
            method=cell.method.name,
            point=cell.point,
            failure=result.failure,
            preprocessing=cell.preprocessing,
            settings=cell.changes,
            fingerprint=catalogue.fingerprint,
            comparable=bool(figure) and catalogue.comparable,
            **dict(words_of(cell, catalogue)),
        )
        return cls(heading.beside(figure), result.records)

    def summary(self) -> Summary:
        if not self.records:
            return self.heading
        figures, paper = _figures(self), self.heading.paper_mean
        difference = None if paper is None else figures["mean"] - paper
        return self.heading.model_copy(update=figures | {"difference": difference, "comparisons": []})


def summarise(result: Result) -> Summary:
    """Return the figures of a result whose data set is present."""
    return Measured.of(result).summary()


def _figures(measured: Measured) -> dict[str, Any]:
    records = measured.records
    low, high = accuracy_interval(measured) or (None, None)
    return mean_figures([split_figures(record) for record in records]) | {
        "class_means": _class_means(records),
        "low": low,
        "high": high,
        "chosen": [record.tuning.chosen for record in records if record.tuning],
        "dimensions": [record.dimensions for record in records if record.dimensions is not None],
        "whole": records[0].whole,
        "own_axes": [record.own_axes for record in records if record.own_axes is not None],
        "max_gap": max((record.max_gap for record in records if record.max_gap is not None), default=None),
        "unconverged": sum(len(record.unconverged) for record in records),
        "abstained": sum(len(record.abstained) for record in records),
        "seconds": round(sum(record.seconds for record in records), 4),
        "records": [record.key for record in records],
    }


def _class_means(records: Sequence[Record]) -> list[float]:
    """Return one for each repeat; or one in all, where the repeats test different classes."""
    if len({frozenset(record.truth) for record in records}) == 1:
        return [record.class_mean for record in records]
    truth = np.concatenate([record.truth for record in records])
    return [mean_of_classes(truth, np.concatenate([record.correct for record in records]))]


def split_figures(record: Record) -> dict[str, Any]:
    """Return the figures of one split, as a DataFrame's row has them."""
    names = ("accuracy", "fit_seconds", "predict_seconds", "class_mean", "threads")
    sizes = {"n_train": len(record.train), "n_test": len(record.test)}
    return sizes | {name: getattr(record, name) for name in names}


def mean_figures(splits: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Return the fields of a summary that follow from the splits' figures, any of which may be missing."""

    def known(name: str) -> list[Any]:
        return [split[name] for split in splits if split.get(name) is not None]

    is_timed = all(len(known(name)) == len(splits) for name in ("fit_seconds", "predict_seconds", "n_test"))
    return mean_and_deviation(known("accuracy")) | {
        "accuracies": known("accuracy"),
        "class_means": known("class_mean"),
        "n_train": splits[0].get("n_train"),
        "n_test": splits[0].get("n_test"),
        "threads": sorted(set(known("threads"))),
        "fit_seconds": fmean(known("fit_seconds")) if is_timed else None,
        "predict_ms": 1000 * sum(known("predict_seconds")) / sum(known("n_test")) if is_timed else None,
    }


def mean_and_deviation(values: Sequence[float]) -> dict[str, Any]:
    return {"mean": fmean(values) if values else None, "std": stdev(values) if len(values) > 1 else None}

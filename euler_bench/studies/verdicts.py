"""Whether a cell of Tables 3–6 reproduces."""

from enum import StrEnum
from statistics import fmean

from euler_bench.experiments.published import published_figure
from euler_bench.experiments.runner import Result
from euler_bench.reporting.scores import TOLERANCE, is_within_tolerance

RULE = (
    f"A cell is reproduced if our mean is within {TOLERANCE} points of the paper's, and otherwise above or "
    "below it. It is not comparable if this copy of the data is not the paper's."
)


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    ABOVE = "above"
    BELOW = "below"
    NOT_COMPARABLE = "not comparable"
    NOT_RUN = "not run"


def mean_accuracy(result: Result) -> float:
    return fmean(record.accuracy for record in result.records)


def is_comparable(result: Result) -> bool:
    """Whether it has records, on a copy of the data that is equivalent to the paper's."""
    return bool(result.records and result.catalogue and result.catalogue.comparable)


def paper_mean(result: Result) -> float:
    """Return the published mean of one of the paper's cells."""
    figure = published_figure(result.cell)
    assert figure is not None
    return figure.mean


def judge(difference: float) -> Verdict:
    if is_within_tolerance(difference):
        return Verdict.REPRODUCED
    return Verdict.ABOVE if difference > 0 else Verdict.BELOW


def cell_verdict(result: Result) -> Verdict:
    if not result.records:
        return Verdict.NOT_RUN
    if not is_comparable(result):
        return Verdict.NOT_COMPARABLE
    return judge(mean_accuracy(result) - paper_mean(result))

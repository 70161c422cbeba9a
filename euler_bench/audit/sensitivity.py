"""How each reading moves the paper's cells, beside the default on the same splits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from euler_bench.audit.verdicts import Verdict, is_comparable, judge, mean_accuracy, paper_mean
from euler_bench.experiments.runner import Result


class Place(NamedTuple):
    """Which of the paper's cells."""

    protocol: str
    preprocess: str
    method: str

    @classmethod
    def of(cls, result: Result) -> "Place":
        return cls(result.cell.protocol.name, result.cell.preprocess, result.cell.method.name)


@dataclass(frozen=True)
class Shift:
    """One cell under one reading. Accuracies are in %."""

    accuracy: float
    default: float  # over as many of the first splits
    paper: float
    comparable: bool
    data: str  # the data set's name

    @property
    def change(self) -> float:
        return self.accuracy - self.default

    @property
    def approach(self) -> float:
        """How much nearer to the paper's figure the reading comes than the default does."""
        return abs(self.default - self.paper) - abs(self.accuracy - self.paper)

    @property
    def within_tolerance(self) -> bool:
        return judge(self.accuracy - self.paper) == Verdict.REPRODUCED


Shifts = dict[Place, Shift]


class Tally(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Tally":
        outcomes = list(outcomes)
        return cls(sum(outcomes), len(outcomes))

    def __str__(self) -> str:
        return f"{self.hits} of {self.total}"


@dataclass(frozen=True)
class Sensitivity:
    """`default` has every cell that ran; each of `readings` has those that it changes."""

    default: Shifts
    readings: dict[str, Shifts]
    repeats: dict[str, int]  # by protocol

    def whole(self, reading: str | None) -> Shifts:
        """Every cell under a reading, or under the default."""
        return self.default | (self.readings[reading] if reading else {})

    def reproduced(self, reading: str | None) -> Tally:
        return Tally.of(shift.within_tolerance for shift in self.whole(reading).values() if shift.comparable)

    def leads(self, reading: str | None, rival: str) -> Tally:
        """Rows in which Euler SRC's mean is above the rival's."""
        cells = self.whole(reading)
        return Tally.of(
            shift.accuracy > cells[other].accuracy
            for place, shift in cells.items()
            if place.method == "euler-src" and (other := place._replace(method=rival)) in cells
        )

    def more_accurate(self, reading: str) -> Tally:
        return _sets_that_gain(self.readings[reading].values(), lambda shift: shift.change)

    def nearer_the_paper(self, reading: str) -> Tally:
        comparable = [shift for shift in self.readings[reading].values() if shift.comparable]
        return _sets_that_gain(comparable, lambda shift: shift.approach)


def sensitivity(paper: Sequence[Result], readings: Mapping[str, Sequence[Result]]) -> Sensitivity:
    ran = {name: [result for result in results if result.records] for name, results in readings.items()}
    repeats = {r.cell.protocol.name: len(r.records) for results in ran.values() for r in results}
    defaults = {
        Place.of(result): replace(result, records=result.records[: repeats.get(result.cell.protocol.name)])
        for result in paper
        if result.records
    }

    def shifts(results: Iterable[Result]) -> Shifts:
        return {place: _shift(r, defaults[place]) for r in results if (place := Place.of(r)) in defaults}

    changed = {name: found for name, results in ran.items() if (found := shifts(results))}
    return Sensitivity(shifts(defaults.values()), changed, repeats)


def _shift(read: Result, default: Result) -> Shift:
    return Shift(
        accuracy=mean_accuracy(read),
        default=mean_accuracy(default),
        paper=paper_mean(default),
        comparable=is_comparable(default),
        data=str(default.cell.protocol.data.name),
    )


def _sets_that_gain(shifts: Iterable[Shift], gain: Callable[[Shift], float]) -> Tally:
    """Data sets on which the mean gain over the changed cells is above zero."""
    gains: dict[str, list[float]] = {}
    for shift in shifts:
        gains.setdefault(shift.data, []).append(gain(shift))
    return Tally.of(round(fmean(values), 9) > 0 for values in gains.values())

"""How each reading moves the paper's cells, beside the default on the same splits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from euler_bench.experiments.runner import Result
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import PAPER_METHODS, built_in_protocol
from euler_bench.reporting import plots
from euler_bench.reporting.layout import Layout, plain_table
from euler_bench.reporting.scores import TOLERANCE, is_within_tolerance
from euler_bench.studies import cells as plan
from euler_bench.studies.cells import PREPROCESSINGS
from euler_bench.studies.evidence import ONE_PROTOCOL_A_SET, Evidence
from euler_bench.studies.study_figure import StudyFigure, copy_notes, flagged
from euler_bench.studies.verdicts import is_comparable, mean_accuracy, paper_mean

_FULL_COLOUR = 12  # points


class Place(NamedTuple):
    """Which of the paper's cells."""

    protocol: str
    preprocess: str
    method: str

    @classmethod
    def of(cls, result: Result) -> Place:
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
        """Return how much nearer to the paper's figure the reading comes than the default does."""
        return abs(self.default - self.paper) - abs(self.accuracy - self.paper)

    @property
    def within_tolerance(self) -> bool:
        return is_within_tolerance(self.accuracy - self.paper)


Shifts = dict[Place, Shift]


class Tally(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> Tally:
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
        """Return every cell under a reading, or under the default."""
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


def results_by_reading(evidence: Evidence) -> dict[str, list[Result]]:
    """Return the results of the cells that each reading changes."""
    return evidence.run(
        {name: plan.reading_cells(name, evidence.full) for name in plan.study_plan().readings}
    )


def measured(evidence: Evidence) -> Sensitivity:
    return sensitivity(evidence.paper, results_by_reading(evidence))


def figure(evidence: Evidence) -> StudyFigure | None:
    study = measured(evidence)
    if not study.readings:
        return None
    counts = ", ".join(f"{study.repeats[p]} on {built_in_protocol(p).label}" for p in _protocols(study))
    caption = [
        "Each reading's accuracy minus the default's, in points, on the same splits (a reading that changes "
        "the training size has the same seeds). A blank cell is one that the reading does not change.",
        f"Number of splits: {counts}.",
        *_zero_code_notes(evidence),
    ]
    if not evidence.full:
        caption.append("So few splits leave small changes in doubt; `--full` runs them all.")
    tables = [_overview(study), *_details(study)]
    return StudyFigure(
        "How each reading moves the cells",
        " ".join(caption),
        lambda: _draw(study),
        ONE_PROTOCOL_A_SET,
        tables,
        [*evidence.paper, *chain(*results_by_reading(evidence).values())],
        copy_notes(evidence, study.repeats),
    )


def _zero_code_notes(evidence: Evidence) -> Iterator[str]:
    for name, results in results_by_reading(evidence).items():
        if count := sum(len(record.abstained) for result in results for record in result.records):
            yield f"Under {name}, {count:,} codes are all zero and count as errors."


def _protocols(study: Sensitivity) -> list[str]:
    return list(dict.fromkeys(place.protocol for place in study.default if place.protocol in study.repeats))


def _labels(study: Sensitivity) -> list[str]:
    comparable = {place.protocol: shift.comparable for place, shift in study.default.items()}
    return [flagged(built_in_protocol(name).label, comparable[name]) for name in _protocols(study)]


def _overview(study: Sensitivity) -> Layout:
    def standing(name: str | None) -> list[str]:
        return [str(study.reproduced(name)), str(study.leads(name, "src")), str(study.leads(name, "rsr"))]

    rows = [
        [name, *standing(name), str(study.more_accurate(name)), str(study.nearer_the_paper(name))]
        for name in study.readings
    ]
    header = [
        "reading",
        f"cells within {TOLERANCE} points",
        "Euler SRC above SRC",
        "Euler SRC above RSR",
        "more accurate on",
        "nearer the paper on",
    ]
    notes = [
        "The first column counts comparable cells, and the next two count rows by their means, untested. The "
        "last two count data sets, by the mean over the cells that the reading changes; the very last takes "
        "comparable data only. The default's row is for the same splits, so it can differ from Tables 3–6."
    ]
    return plain_table(
        "The readings at a glance", header, [["default", *standing(None), "", ""], *rows], notes
    )


def _details(study: Sensitivity) -> Iterator[Layout]:
    protocols = _protocols(study)
    for method in PAPER_METHODS:
        for step in PREPROCESSINGS:
            places = [Place(protocol, step, method) for protocol in protocols]
            defaults = [study.default.get(place) for place in places]
            rows = [
                ["paper", *(f"{each.paper:.1f}" if each else "" for each in defaults)],
                ["default", *(f"{each.default:.1f}" if each else "" for each in defaults)],
                *(
                    [name, *(_beside_default(shifts.get(place)) for place in places)]
                    for name, shifts in study.readings.items()
                    if shifts.keys() & set(places)
                ),
            ]
            yield plain_table(
                f"{built_in_method(method).label} with {step}, by reading",
                ["", *_labels(study)],
                rows,
                ["Accuracy in %, and the change from the default."],
            )


def _beside_default(shift: Shift | None) -> str:
    return f"{shift.accuracy:.1f} ({shift.change:+z.1f})" if shift else ""


@plots.style()
def _draw(study: Sensitivity) -> Figure:
    protocols = _protocols(study)
    panels = {method: rows for method in PAPER_METHODS if (rows := _changes(study, method))}
    heights = [len(rows) for rows in panels.values()]
    figure = plots.new_figure(1.4 + 0.2 * sum(heights))
    grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (method, rows) in zip(grid, panels.items(), strict=True):
        changes = np.array(list(rows.values()))
        axes.imshow(changes, cmap="RdBu", vmin=-_FULL_COLOUR, vmax=_FULL_COLOUR, aspect="auto")
        for y, x in np.argwhere(np.isfinite(changes)):
            colour = "white" if abs(changes[y, x]) > 0.6 * _FULL_COLOUR else "black"
            axes.text(x, y, f"{changes[y, x]:+z.1f}", ha="center", va="center", size=7.5, color=colour)
        axes.axvline(len(protocols) - 0.5, color="black", linewidth=0.8)
        axes.set_yticks(range(len(rows)), list(rows))
        axes.set_ylabel(built_in_method(method).label, weight="bold")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        axes.grid(False)
    labels = _labels(study) * len(PREPROCESSINGS)
    grid[-1].set_xticks(range(len(labels)), labels, rotation=40, ha="right", rotation_mode="anchor")
    for number, step in enumerate(PREPROCESSINGS):
        grid[0].text((number + 0.5) * len(protocols) - 0.5, -0.7, step, ha="center", va="bottom")
    figure.align_ylabels()
    return figure


def _changes(study: Sensitivity, method: str) -> dict[str, list[float]]:
    """Return each reading's changes to the method's cells, with NaN where it changes nothing."""
    places = [Place(protocol, step, method) for step in PREPROCESSINGS for protocol in _protocols(study)]
    return {
        name: [shifts[place].change if place in shifts else np.nan for place in places]
        for name, shifts in study.readings.items()
        if shifts.keys() & set(places)
    }

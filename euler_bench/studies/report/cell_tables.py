"""The report's tables on the 36 cells: their verdicts, and what bears on those that differ."""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import fmean

import numpy as np

from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result
from euler_bench.reporting.layout import Entry, Footnotes, Layout, plain_table
from euler_bench.reporting.scores import TOLERANCE
from euler_bench.studies.readings import Place, Sensitivity
from euler_bench.studies.study_figure import flagged
from euler_bench.studies.verdicts import (
    RULE,
    Verdict,
    cell_verdict,
    judge,
    mean_accuracy,
    paper_mean,
)

_KINDS_OF_IMAGE = {"bare": range(14, 21), "scarf, session 1": (11, 12, 13), "scarf, session 2": (24, 25, 26)}
_NAMED_IN_THE_PAPER = (*range(14, 21), 24)


def verdict_counts(results: Sequence[Result]) -> str:
    counts = Counter(map(cell_verdict, results))
    parts = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    return f"Of the {len(results)} cells of Tables 3–6: {', '.join(parts)}."


def verdict_table(results: Sequence[Result], footnotes: Footnotes) -> Layout:
    methods = {result.cell.method.name: result.cell.method for result in results}.values()
    header = [Entry(method.label, footnotes.marks(filter(None, [method.note]))) for method in methods]
    rows: dict[str, list[Entry]] = {}
    for result in results:
        rows.setdefault(_row_label(result), []).append(_verdict(result))
    groups = [[[Entry(label), *entries]] for label, entries in rows.items()]
    notes = [RULE, "In brackets, measured minus published."]
    return Layout("Verdicts on the cells", [Entry(), *header], groups, 1, footnotes.texts, notes)


def _row_label(result: Result) -> str:
    label = flagged(result.cell.protocol.label, result.catalogue is None or result.catalogue.comparable)
    return f"{label}, {result.cell.preprocess}"


def _verdict(result: Result) -> Entry:
    verdict = cell_verdict(result)
    if verdict == Verdict.NOT_RUN:
        return Entry(verdict)
    difference = mean_accuracy(result) - paper_mean(result)
    return Entry(f"{verdict} ({difference:+z.2f})", bold=verdict == Verdict.REPRODUCED)


def differing_cells(results: Sequence[Result], study: Sensitivity) -> Layout:
    """Return a table of how far the readings reach, for each cell that is far from the paper's."""
    rows = []
    for result in (result for result in results if result.records):
        place, difference = Place.of(result), mean_accuracy(result) - paper_mean(result)
        changes = {name: shifts[place].change for name, shifts in study.readings.items() if place in shifts}
        if changes and judge(difference) != Verdict.REPRODUCED:
            left = {name: difference + change for name, change in changes.items()}
            options = {"default": difference} | left
            nearest = min(options, key=lambda name: abs(options[name]))
            within = sum(judge(gap) == Verdict.REPRODUCED for gap in left.values())
            figures = [f"{difference:+.1f}", f"{within} of {len(left)}", nearest, f"{options[nearest]:+z.1f}"]
            rows.append([_row_label(result), result.cell.method.label, *figures])
    header = ["", "", "measured − paper", f"readings within {TOLERANCE}", "nearest reading", "which leaves"]
    notes = [
        "Each reading's change on its own splits is added to the difference in Tables 3–6. Among so many "
        "readings one may come near by chance, so a match does not show what the authors did."
    ]
    return plain_table(f"Cells more than {TOLERANCE} points from the paper", header, rows, notes, labels=2)


def scarf_breakdown(results: Sequence[Result]) -> Layout:
    """AR's Experiment 2, by the kind of test image."""
    rows = [
        [
            result.cell.preprocess,
            result.cell.method.label,
            *(f"{_accuracy_on(result, result.records, shots):.1f}" for shots in _KINDS_OF_IMAGE.values()),
            f"{mean_accuracy(result):.1f}",
            f"{_accuracy_on(result, result.records[:1], _NAMED_IN_THE_PAPER):.1f}",
            f"{paper_mean(result):.1f}",
        ]
        for result in results
        if result.records and result.cell.protocol.name == "ar-exp2"
    ]
    notes = [
        "Accuracy in %. The paper counts 12 test images a person, as the tables do, but names only 8: the "
        "second session's seven bare faces and its first scarf. Those are scored on the first split, which "
        "is the paper's."
    ]
    header = ["", "", *_KINDS_OF_IMAGE, "all 12", "the named 8", "paper"]
    return plain_table("AR Exp. 2, by the kind of test image", header, rows, notes, labels=2)


def _accuracy_on(result: Result, records: Sequence[Record], shots: Collection[int]) -> float:
    assert result.catalogue is not None
    wanted = np.isin(result.catalogue.shots, list(shots))
    return 100 * fmean(record.correct[wanted[record.test]].mean() for record in records)

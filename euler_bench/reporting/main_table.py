"""Lay a table's cells out, with the methods across the top or down the side."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from euler_bench.reporting.layout import Entry, Footnotes, Layout, one_line
from euler_bench.reporting.summary import Summary, rows_of
from euler_bench.reporting.table import Table
from euler_bench.reporting.wording import point_words, size_used, span, spelt

LEVEL = 0.05
MOST_COLUMNS = 6  # of methods, unless the user asks
BELOW = "†"
BEST = "Bold"  # plain text has its own mark

Lines = dict[str, Entry]  # one cell's entries, by the label of their line


class _Heading(NamedTuple):
    """Of all the cells with one protocol, preprocessing and point."""

    first: Summary
    marks: tuple[int, ...]


def lay_out(table: Table, footnotes: Footnotes | None = None) -> Layout:
    """Tables that are printed together may share their `footnotes`."""
    footnotes = footnotes or Footnotes()
    rows = list(rows_of(table.cells, table.names_preprocess).values())
    methods = {
        cell.method: Entry(one_line(cell.method_label), footnotes.marks(cell.method_notes))
        for cell in table.cells
    }
    headings = [
        _Heading(first, footnotes.marks(first.protocol_notes))
        for first in (next(iter(r.values())) for r in rows)
    ]
    notes = [_notes(cell) for cell in table.cells]
    shared = [note for note in notes[0] if all(note in each for each in notes)]
    lines_of = _times if table.view.show == "time" else _accuracies

    def marks(cell: Summary) -> tuple[int, ...]:
        return footnotes.marks(note for note in _notes(cell) if note not in shared)

    grid = [[lines_of(row[name], row, marks) if name in row else {} for name in methods] for row in rows]
    legend = _legend(table, [entry for row in grid for lines in row for entry in lines.values()])
    overhead: list[Entry] = []
    if is_transposed(table):
        overhead, header, said = _column_headings(headings, table.names_preprocess)
        side, grid, legend = (
            list(methods.values()),
            [list(column) for column in zip(*grid, strict=True)],
            legend + said,
        )
    else:
        header = list(methods.values())
        side = [Entry(row_label(first, table.names_preprocess), numbers) for first, numbers in headings]
    n_labels = 2 if any(len(lines) > 1 for row in grid for lines in row) else 1
    return Layout(
        title=one_line(table.title),
        header=[Entry()] * n_labels + header,
        groups=[_group(label, cells, n_labels) for label, cells in zip(side, grid, strict=True)],
        n_labels=n_labels,
        footnotes=footnotes.texts,
        notes=[*legend, *_sizes(table), *map(one_line, [*shared, *table.notes])],
        overhead=overhead and [Entry()] * n_labels + overhead,
        name=table.stem or table.name,
        latex_labels=tuple(one_line(label) for cell in table.cells for label in cell.latex_labels),
    )


def is_transposed(table: Table) -> bool:
    if table.view.transpose is not None:
        return table.view.transpose
    return len({cell.method for cell in table.cells}) > MOST_COLUMNS


def row_label(cell: Summary, names_preprocess: bool) -> str:
    parts = [cell.protocol_label, cell.preprocess if names_preprocess else "", point_words(cell.point)]
    return one_line(", ".join(filter(None, parts)))


def _column_headings(
    headings: Sequence[_Heading], names_preprocess: bool
) -> tuple[list[Entry], list[Entry], list[str]]:
    """Data sets above, and what varies within them below. A preprocessing that all share goes in a note."""
    steps = {first.preprocess for first, _ in headings}
    by_step, by_point = names_preprocess and len(steps) > 1, any(first.point for first, _ in headings)
    notes = [f"Preprocessing: {min(steps)}."] if names_preprocess and not by_step else []
    above = [
        Entry(
            one_line(
                f"{first.protocol_label}, {first.preprocess}"
                if by_step and by_point
                else first.protocol_label
            ),
            marks,
        )
        for first, marks in headings
    ]
    if not (by_step or by_point):
        return [], above, notes
    below = [
        Entry(one_line(point_words(first.point) if by_point else first.preprocess)) for first, _ in headings
    ]
    return above, below, notes


def _group(label: Entry, cells: Sequence[Lines], n_labels: int) -> list[list[Entry]]:
    names = dict.fromkeys(name for lines in cells for name in lines)
    return [
        [
            *[Entry() if number else label, Entry(name)][:n_labels],
            *(lines.get(name, Entry()) for lines in cells),
        ]
        for number, name in enumerate(names)
    ]


def _accuracies(cell: Summary, row: dict[str, Summary], marks: Callable[[Summary], tuple[int, ...]]) -> Lines:
    means = {name: round(each.mean, 2) for name, each in row.items() if each.mean is not None}
    best = [name for name, mean in means.items() if mean == max(means.values())]
    below = any(
        each.against in best[:1]
        and each.p_holm is not None
        and each.p_holm < LEVEL
        and cell.method not in best
        for each in cell.comparisons
    )
    text = "failed" if cell.mean is None else _figure(cell.mean, cell.std)
    lines = {"measured": Entry(text, marks(cell), len(means) > 1 and cell.method in best, below)}
    if cell.paper_mean is not None:
        lines["paper"] = Entry(_figure(cell.paper_mean, cell.paper_std))
        lines["diff."] = Entry("" if cell.difference is None else f"{cell.difference:+z.2f}")
    return lines


def _times(cell: Summary, row: dict[str, Summary], marks: Callable[[Summary], tuple[int, ...]]) -> Lines:
    def entry(field: str, numbers: tuple[int, ...]) -> Entry:
        times = [time for each in row.values() if (time := getattr(each, field)) is not None]
        if (own := getattr(cell, field)) is None:
            return Entry("failed" if cell.failure else "n/a", numbers)
        text = f"{own:,.0f}" if own >= 99.95 else f"{own:#.3g}" if own >= 1e-3 else f"{own:.5f}"
        return Entry(text, numbers, len(times) > 1 and own == min(times))

    return {"fit, s": entry("fit_seconds", marks(cell)), "test, ms": entry("predict_ms", ())}


def _figure(mean: float | None, std: float | None) -> str:
    return " ± ".join(f"{value:.2f}" for value in (mean, std) if value is not None)


def _legend(table: Table, entries: Sequence[Entry]) -> list[str]:
    if table.view.show == "time":
        legend = [
            "Mean seconds to fit and milliseconds a test image, with preprocessing and without compiling."
        ]
    elif any(cell.std is not None or cell.paper_std is not None for cell in table.cells):
        legend = ["Accuracy in %: mean ± sample deviation over the repeats."]
    else:
        legend = ["Accuracy in %."]
    if any(entry.bold for entry in entries):
        legend.append(f"{BEST} marks the best.")
    if any(entry.below for entry in entries):
        legend.append(f"{BELOW} marks what is significantly below it (paired, Holm-adjusted p < {LEVEL}).")
    return legend


def _sizes(table: Table) -> list[str]:
    phrases = {"pca": "PCA keeps {}.", "downsample": "Downsampling leaves {}."}
    sizes = {step: size_used(cell for cell in table.cells if cell.preprocess == step) for step in phrases}
    notes = [phrases[step].format(size) for step, size in sizes.items() if size]
    if repeats := [len(cell.accuracies) for cell in table.cells if cell.accuracies]:
        notes.append(f"{span(repeats)} {'split' if max(repeats) == 1 else 'splits'}.")
    short = [
        f"{size_used(row.values())} ({row_label(next(iter(row.values())), False)})"
        for row in rows_of(table.cells).values()
        if any(
            min(c.dimensions, default=math.inf) < c.preprocessing.get("dimensions", 0) for c in row.values()
        )
    ]
    if short:
        notes.append(f"The training samples have fewer axes than were asked for: {'; '.join(short)}.")
    return notes


def _notes(cell: Summary) -> list[str]:
    notes = [f"{cell.method_label} failed: {cell.failure}"] if cell.failure else cell.notes.copy()
    if cell.paper_note:
        notes.append(cell.paper_note)
    if cell.reading:
        words = ": ".join(filter(None, [f"Reading {cell.reading}", cell.reading_description]))
        notes.append(words.rstrip(". \n") + ".")
    swept = [(key.rpartition(".")[2], value) for key, value in cell.point.items()]  # the headings have them
    changes = [each for each in cell.settings.items() if each not in swept and each[0] != "repeats"]
    return notes + [f"Changed: {spelt(dict([each]))}." for each in changes]

"""Lay a table's cells out, with the methods across the top or down the side."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from euler_bench.reporting.layout import Entry, Footnotes, Layout, one_line
from euler_bench.reporting.summary import Summary, mean_and_deviation, rows_of
from euler_bench.reporting.table import Table, View
from euler_bench.reporting.wording import point_words, settings_text, size_used, span

LEVEL = 0.05
FEW_SPLITS = 5
MOST_COLUMNS = 6  # of methods, unless the user asks
BELOW = "†"
BEST = "Bold"  # plain text has its own mark

Lines = dict[str, Entry]  # one cell's entries, by the label of their line


class _Heading(NamedTuple):
    """The heading of all the cells with one protocol, preprocessing and point."""

    first: Summary
    marks: tuple[int, ...]


def lay_out(table: Table, footnotes: Footnotes | None = None) -> Layout:
    """Tables that are printed together may share their `footnotes`."""
    footnotes = footnotes or Footnotes()
    if table.view.show != "accuracy":  # the published figures are accuracies
        table = table.seen_as(table.view.model_copy(update={"no_paper": True}))
    if table.view.show == "class-mean":
        table = replace(table, cells=tuple(map(_by_class_means, table.cells)))
    rows = list(rows_of(table.cells).values())
    columns: dict[str, list[Summary]] = {}
    for cell in table.cells:
        columns.setdefault(cell.method, []).append(cell)
    methods = {
        name: Entry(
            one_line(cells[0].method_label + " (claimed)" * cells[0].is_claimed),
            footnotes.marks(_method_notes(cells)),
        )
        for name, cells in columns.items()
    }
    headings = [
        _Heading(first, footnotes.marks(first.protocol_notes))
        for first in (next(iter(r.values())) for r in rows)
    ]
    is_timed = table.view.show == "time"
    notes = [_notes(cell, is_timed) for cell in table.cells if not cell.is_claimed]
    shared = [note for note in notes[0] if all(note in each for each in notes)]
    if len(papers := {cell.paper_note for cell in table.cells} - {""}) == 1:
        shared = list(dict.fromkeys([*shared, *papers]))
    lines_of = _times if is_timed else _accuracies

    def marks(cell: Summary) -> tuple[int, ...]:
        return footnotes.marks(note for note in _notes(cell, is_timed) if note not in shared)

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
    n_labels = 2 if any(lines.keys() - {"measured"} for row in grid for lines in row) else 1
    latex_labels = [one_line(label) for cell in table.cells for label in cell.latex_labels]
    layout = Layout(
        title=one_line(table.title),
        header=[Entry()] * n_labels + header,
        groups=[_group(label, cells, n_labels) for label, cells in zip(side, grid, strict=True)],
        n_labels=n_labels,
        footnotes=footnotes.texts,
        notes=[*legend, *_sizes(table), *map(one_line, [*shared, *table.notes])],
        overhead=overhead and [Entry()] * n_labels + overhead,
        caption=_caption(table),
        label="tab:" + re.sub(r"[^A-Za-z0-9_-]+", "-", table.stem or table.name),
        latex_labels=tuple(latex_labels),
    )
    return captioned(layout, table.view)


def captioned(layout: Layout, view: View) -> Layout:
    """Return it with the user's caption and label, where those are given."""
    if caption := one_line(view.caption.removeprefix("latex:")):
        marked = [caption] if view.caption.startswith("latex:") else []
        layout = replace(layout, title=caption, caption=caption, latex_labels=(*layout.latex_labels, *marked))
    return replace(layout, label=view.label or layout.label)


def _caption(table: Table) -> str:
    """LaTeX gives the float a number of its own, so a paper's number must not come first."""
    match = re.fullmatch(r"(Table \w+): (.*)", title := one_line(table.title))
    return f"{match[2]}, after {match[1]} of {one_line(table.cite)}" if match and table.cite else title


def _by_class_means(cell: Summary) -> Summary:
    """Return it with the class means for its accuracies. The tests are not of those."""
    return cell.model_copy(update=mean_and_deviation(cell.class_means) | {"comparisons": []})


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
    """Return the data sets, what varies within each, and a note if all share their preprocessing."""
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
    if cell.is_claimed:
        return {"paper": Entry(_figure(cell.paper_mean, cell.paper_std))}
    means = {name: round(each.mean, 2) for name, each in row.items() if each.mean is not None}
    best = [name for name, mean in means.items() if mean == max(means.values())]
    below = any(
        each.against in best[:1]
        and each.p_holm is not None
        and each.p_holm < LEVEL
        and cell.method not in best
        for each in cell.comparisons
    )
    text = _figure(cell.mean, cell.std) if cell.mean is not None else "failed" if cell.failure else "n/a"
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
        return Entry(text, numbers, len(times) > 1 and own == min(times) and _are_timed_alike(row))

    return {"fit, s": entry("fit_seconds", marks(cell)), "test, ms": entry("predict_ms", ())}


def _are_timed_alike(row: dict[str, Summary]) -> bool:
    threads = [cell.threads for cell in row.values() if cell.fit_seconds is not None]
    return all(each == threads[0] and len(each) <= 1 for each in threads)


def _figure(mean: float | None, std: float | None) -> str:
    return " ± ".join(f"{value:.2f}" for value in (mean, std) if value is not None)


def _legend(table: Table, entries: Sequence[Entry]) -> list[str]:
    if table.view.show == "time":
        legend = [
            "Mean seconds to fit and milliseconds a test image, with preprocessing and without compiling."
        ]
        if not all(map(_are_timed_alike, rows_of(table.cells).values())):
            legend.append(
                "Times on different numbers of threads are not compared: --force takes them all anew."
            )
    else:
        is_plain = table.view.show == "accuracy"
        what = "Accuracy in %" if is_plain else "The mean of the classes' accuracies, in %"
        is_repeated = any(cell.std is not None or cell.paper_std is not None for cell in table.cells)
        legend = [f"{what}: mean ± sample deviation over the repeats." if is_repeated else f"{what}."]
        legend += [] if is_plain else ["These figures are not tested for differences."]
        if not is_plain and any(0 < len(cell.class_means) < len(cell.accuracies) for cell in table.cells):
            legend.append("Splits that do not all test the same classes are pooled.")
    if any(cell.is_claimed for cell in table.cells):
        legend.append("A claimed figure was not run here, and is neither tested nor ranked.")
    if any(entry.bold for entry in entries):
        legend.append(f"{BEST} marks the best.")
    if any(entry.below for entry in entries):
        legend.append(f"{BELOW} marks what is significantly below it (paired, Holm-adjusted p < {LEVEL}).")
    if table.view.show == "accuracy" and any(map(_has_few_splits, table.cells)):
        legend.append(
            f"On fewer than {FEW_SPLITS} splits the test finds little: a missing {BELOW} is no tie."
        )
    return legend


def _has_few_splits(cell: Summary) -> bool:
    return len(cell.accuracies) < FEW_SPLITS and any(each.test == "two-way" for each in cell.comparisons)


def _sizes(table: Table) -> list[str]:
    phrases = {
        "pca": "PCA keeps {}.",
        "downsample": "Downsampling leaves {}.",
        "random": "The random projection has {}.",
    }
    sizes = {step: size_used(cell for cell in table.cells if cell.preprocess == step) for step in phrases}
    notes = [phrases[step].format(size) for step, size in sizes.items() if size]
    if not table.names_preprocess and table.cells[0].preprocess == "none":
        notes.append("No preprocessing.")
    if repeats := [len(cell.accuracies) for cell in table.cells if cell.accuracies]:
        notes.append(f"{span(repeats)} {'split' if max(repeats) == 1 else 'splits'}.")
    short = [
        f"{size_used(row.values())} ({row_label(next(iter(row.values())), False)})"
        for row in rows_of(table.cells).values()
        if any(
            min(cell.dimensions, default=math.inf) < cell.preprocessing.get("dimensions", 0)
            for cell in row.values()
            if not cell.whole
        )
    ]
    if short:
        notes.append(f"The training samples have fewer axes than were asked for: {'; '.join(short)}.")
    return notes


def _method_notes(cells: Sequence[Summary]) -> list[str]:
    """Return the notes on one method, which say where it does not follow the protocol's preprocessing."""
    label, notes = cells[0].method_label, cells[0].method_notes.copy()
    if axes := [count for cell in cells for count in cell.own_axes]:
        notes.append(
            f"{label} does the PCA that it was built with, to {span(axes)} axes, and not the protocol's."
        )
    elif steps := dict.fromkeys(cell.preprocess for cell in cells if cell.whole):
        notes.append(
            f"Under {' and '.join(steps)}, this method takes its input whole, with no projection before it."
        )
    return notes


def _notes(cell: Summary, is_timed: bool) -> list[str]:
    notes = (
        [f"{cell.method_label} failed: {cell.failure.rstrip('.')}."]
        if cell.failure
        else []
        if is_timed
        else cell.notes.copy()
    )
    if is_timed and cell.threads:
        notes.append(f"Timed on {span(cell.threads)} {'thread' if cell.threads == [1] else 'threads'}.")
    if cell.paper_note:
        notes.append(cell.paper_note)
    if cell.reading:
        words = ": ".join(filter(None, [f"Reading {cell.reading}", cell.reading_description]))
        notes.append(words.rstrip(". \n") + ".")
    swept = [(key.rpartition(".")[2], value) for key, value in cell.point.items()]  # the headings have them
    changes = [each for each in cell.settings.items() if each not in swept and each[0] != "repeats"]
    return notes + [f"Changed: {settings_text(dict([each]))}." for each in changes]

"""Lay summaries out as rows, columns and footnotes, for any format to draw."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from euler_bench.reporting.summary import Summary, rows_of


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    cells: tuple[Summary, ...]
    names_preprocess: bool = True  # in each row's label; otherwise the title does
    notes: tuple[str, ...] = ()  # on the table as a whole

    def without_paper(self) -> "Table":
        return replace(self, cells=tuple(cell.without_paper() for cell in self.cells))


@dataclass(frozen=True)
class Entry:
    text: str = ""
    marks: tuple[int, ...] = ()  # footnote numbers
    bold: bool = False


@dataclass(frozen=True)
class Layout:
    title: str
    header: list[Entry]
    groups: list[list[list[Entry]]]  # for each row of the table, its lines: ours, the paper's, the difference
    n_labels: int  # how many columns on the left are labels
    footnotes: list[str]  # numbered from 1
    notes: list[str]


class _Footnotes:
    def __init__(self) -> None:
        self.texts: list[str] = []

    def marks(self, notes: list[str]) -> tuple[int, ...]:
        notes = [one_line(note) for note in notes]
        self.texts += [note for note in dict.fromkeys(notes) if note not in self.texts]
        return tuple(self.texts.index(note) + 1 for note in notes)


def lay_out(table: Table) -> Layout:
    columns = {cell.method: cell for cell in table.cells}
    shared = [note for note in _notes(table.cells[0]) if all(note in _notes(cell) for cell in table.cells)]
    footnotes, with_paper = _Footnotes(), any(cell.paper_mean is not None for cell in table.cells)
    header = [Entry(one_line(c.method_label), footnotes.marks(c.method_notes)) for c in columns.values()]
    groups = []
    for row in rows_of(table.cells, table.names_preprocess).values():
        cells = [row.get(method) for method in columns]
        first = next(iter(row.values()))
        label = Entry(row_label(first, table.names_preprocess), footnotes.marks(first.protocol_notes))
        ours = [label, *[Entry("ours")] * with_paper, *_ours(cells, footnotes, shared)]
        groups.append([ours, *_papers(cells)])
    n_labels = 1 + with_paper
    notes = [_legend(table), *filter(None, [_sizes(table)]), *map(one_line, [*shared, *table.notes])]
    return Layout(
        one_line(table.title), [Entry()] * n_labels + header, groups, n_labels, footnotes.texts, notes
    )


def _legend(table: Table) -> str:
    if any(cell.std is not None or cell.paper_std is not None for cell in table.cells):
        return "Accuracy in %: mean ± sample deviation over the repeats."
    return "Accuracy in %."


def _sizes(table: Table) -> str:
    phrases = {"pca": "PCA keeps {}.", "downsample": "Downsampling leaves {}."}
    sizes = {step: size_used(cell for cell in table.cells if cell.preprocess == step) for step in phrases}
    return " ".join(phrases[step].format(size) for step, size in sizes.items() if size)


def size_used(cells: Iterable[Summary]) -> str:
    """Of cells with one preprocessing, as in "61–62 axes". Empty if they were not reduced."""
    used = [(count, cell.preprocess) for cell in cells for count in cell.dimensions]
    if not used:
        return ""
    (least, step), (most, _) = min(used), max(used)
    unit = "pixel" + "s" * (most != 1) if step == "downsample" else "axes" if most != 1 else "axis"
    return f"{least} {unit}" if least == most else f"{least}–{most} {unit}"


def row_label(cell: Summary, names_preprocess: bool) -> str:
    parts = [cell.protocol_label, cell.preprocess if names_preprocess else "", spelt(cell.point)]
    return one_line(", ".join(filter(None, parts)))


def spelt(settings: Mapping[str, Any]) -> str:
    """As --set takes them."""
    return ", ".join(f"{key}={spelt_value(value)}" for key, value in settings.items())


def spelt_value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _ours(cells: list[Summary | None], footnotes: _Footnotes, shared: list[str]) -> list[Entry]:
    means = [round(cell.mean, 2) for cell in cells if cell and cell.mean is not None]
    entries = []
    for cell in cells:
        marks = footnotes.marks([note for note in _notes(cell) if note not in shared]) if cell else ()
        if cell and cell.mean is not None:
            best = len(means) > 1 and round(cell.mean, 2) == max(means)
            entries.append(Entry(_figure(cell.mean, cell.std), marks, best))
        else:
            entries.append(Entry("failed" if cell else "", marks))
    return entries


def _papers(cells: list[Summary | None]) -> list[list[Entry]]:
    figures = [_figure(cell.paper_mean, cell.paper_std) if cell else "" for cell in cells]
    if not any(figures):
        return []
    differences = [f"{c.difference:+z.2f}" if c and c.difference is not None else "" for c in cells]
    return [list(map(Entry, ["", "paper", *figures])), list(map(Entry, ["", "diff.", *differences]))]


def _figure(mean: float | None, std: float | None) -> str:
    return " ± ".join(f"{value:.2f}" for value in (mean, std) if value is not None)


def _notes(cell: Summary) -> list[str]:
    notes = [f"{cell.method_label} failed: {cell.failure}"] if cell.failure else cell.notes.copy()
    if cell.dimensions and min(cell.dimensions) < cell.preprocessing.get("dimensions", 0):
        notes.append(f"Fewer axes than were asked for: {size_used([cell])} span the training samples.")
    if cell.reading:
        notes.append(
            ": ".join(filter(None, [f"Reading {cell.reading}", cell.reading_description])).rstrip(". \n")
            + "."
        )
    swept = [(key.rpartition(".")[2], value) for key, value in cell.point.items()]  # the row's label has them
    return notes + [f"Changed: {spelt(dict([each]))}." for each in cell.settings.items() if each not in swept]


def one_line(text: str) -> str:
    """Users' text may hold line breaks or a terminal's control codes."""
    return " ".join("".join(" " if ord(char) < 32 or char == "\x7f" else char for char in text).split())


def plain_table(
    title: str,
    header: Iterable[str],
    rows: Iterable[Iterable[str]],
    notes: Iterable[str] = (),
    labels: int = 1,
) -> Layout:
    return Layout(
        title, list(map(Entry, header)), [[list(map(Entry, row))] for row in rows], labels, [], list(notes)
    )

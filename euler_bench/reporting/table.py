"""A table of cells, and how it is to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from euler_bench.experiments.runner import Result
from euler_bench.experiments.sweep import Point
from euler_bench.protocols.documents import Schema
from euler_bench.protocols.paper import table_shapes
from euler_bench.protocols.reading import find_reading
from euler_bench.reporting.comparisons import adjusted, compared_summaries, unpaired_methods
from euler_bench.reporting.summary import Measured, Summary
from euler_bench.reporting.wording import setting_words, span

OPTIMISTIC = (
    "These are test accuracies, so the best point's is optimistic. To report a chosen value of a "
    "method's own parameter, list the values as its `candidates`: the training samples alone then choose."
)


class View(Schema):
    transpose: bool | None = None  # methods down the side; by default, when they are too many for columns
    show: Literal["accuracy", "class-mean", "time"] = "accuracy"
    stats: bool = False
    no_paper: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    cells: tuple[Summary, ...]
    names_preprocess: bool = True  # in each row's label; otherwise the title does
    notes: tuple[str, ...] = ()  # on the table as a whole
    view: View = View()  # noqa: RUF009  (it is frozen)
    stem: str = ""  # of its files, which LaTeX's label follows

    def seen_as(self, view: View) -> "Table":
        cells = tuple(cell.without_paper() for cell in self.cells) if view.no_paper else self.cells
        return replace(self, cells=cells, view=view)


def protocol_table(measured: Sequence[Measured], description: str = "") -> Table:
    """Any cells. `description` is that of their protocol, if they have only one."""
    cells = tuple(compared_summaries(measured))
    names = list(dict.fromkeys(cell.protocol for cell in cells))
    sizes = {(cell.n_train, cell.n_test) for cell in cells if cell.n_train and cell.n_test}
    notes = []
    if len(sizes) == 1:  # given splits may still differ from the first
        sizes |= {(len(record.train), len(record.test)) for each in measured for record in each.records}
        notes.append("{} training and {} test samples.".format(*map(span, zip(*sizes, strict=True))))
    if unpaired := unpaired_methods(cells):
        notes.append(f"Not compared, for want of records on the same splits: {unpaired}.")
    # A description speaks of the protocol as it is written.
    resized = any(key.startswith("train_") for cell in cells for key in cell.settings)
    if len(names) == 1 and description and not resized:
        title = f"{names[0]}: {description}"
    else:
        *others, last = dict.fromkeys(cell.protocol_label for cell in cells)
        title = f"{', '.join(others)} and {last}" if others else last
    return Table("-".join(names), title, cells, notes=tuple(notes))


def named_table(name: str, cells: Sequence[Summary], absent: Sequence[str] = ()) -> Table:
    """One of configs/tables.yaml. `absent` labels the rows whose data is missing."""
    shape = table_shapes()[name]
    left_out = f"Left out for want of data: {'; '.join(dict.fromkeys(absent))}." if absent else ""
    notes = tuple(filter(None, [shape.note, left_out]))
    return Table(f"table-{name}", shape.title, tuple(adjusted(cells)), not shape.in_paper, notes)


def under_reading(table: Table, reading: str | None) -> Table:
    """Name the reading in the title. Each cell that it changed has a footnote already."""
    if reading is None:
        return table
    name, notes = find_reading(reading).name, table.notes
    if not any(cell.reading for cell in table.cells):
        notes += (f"The reading {name} changes none of these cells.",)
    return replace(table, title=f"{table.title} (reading: {name})", notes=notes)


def results_table(name: str, results: Sequence[Result]) -> Table:
    absent = [result.cell.protocol.label for result in results if result.missing]
    keys = {"dimensions"} if table_shapes()[name].dimensions else set()
    present = [
        Measured.of(result, {key: value for key, value in result.cell.preprocessing.items() if key in keys})
        for result in results
        if not result.missing
    ]
    return named_table(name, compared_summaries(present), absent)


def sweep_table(points: Sequence[Point], results: Sequence[Result]) -> Table:
    """A row for each point and preprocessing. `points` has one for each result."""
    cells = tuple(each.summary().without_paper() for each in map(Measured.of, results, points))
    protocol, keys = results[0].cell.protocol.name, list(points[0])
    title = f"{protocol}: accuracy against {' and '.join(map(setting_words, keys))}"
    return Table("-".join(["sweep", protocol, *keys]), title, cells, notes=(OPTIMISTIC,))

"""A table of cells, and how it is to be shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import field_validator

from euler_bench.experiments.published import Published, figures_of
from euler_bench.experiments.runner import Result
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import Schema
from euler_bench.protocols.paper import PAPERS
from euler_bench.protocols.plan import Plan
from euler_bench.reporting.comparisons import compared_summaries, unpaired_methods
from euler_bench.reporting.summary import Measured, Summary, rows_of
from euler_bench.reporting.wording import span

_NOT_THE_PAPERS = "No published figure is shown, since none of these cells is as the paper has it."


class View(Schema):
    transpose: bool | None = None  # methods down the side; by default, when they are too many for columns
    show: Literal["accuracy", "class-mean", "time"] = "accuracy"
    stats: bool = False
    no_paper: bool = False
    caption: str = ""  # in place of the title
    label: str = ""  # LaTeX's

    @field_validator("label")
    @classmethod
    def _is_plain(cls, label: str) -> str:
        if not re.fullmatch(r"[\w:./+-]*", label):
            raise ValueError("use only letters, digits and the signs : . / + - _, as in tab:results.")
        return label


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    cells: tuple[Summary, ...]
    names_preprocess: bool = True  # whether each row's label does
    notes: tuple[str, ...] = ()  # on the table as a whole
    cite: str = ""  # of the paper that it is a table of
    view: View = View()  # noqa: RUF009  (it is frozen)
    stem: str = ""  # of its files, which LaTeX's label follows

    def seen_as(self, view: View) -> Table:
        cells = tuple(c.beside(None) for c in self.cells if not c.is_claimed) if view.no_paper else self.cells
        return replace(self, cells=cells, view=view)


def measured_table(measured: Sequence[Measured]) -> Table:
    """Return a table of any cells, named after their protocols."""
    cells = tuple(compared_summaries(measured))
    notes = []
    if len({(cell.n_train, cell.n_test) for cell in cells if cell.n_train and cell.n_test}) == 1:
        # Given splits may still differ from the first.
        sizes = [(len(record.train), len(record.test)) for each in measured for record in each.records]
        sizes += [(cell.n_train, cell.n_test) for cell in cells if cell.n_train and cell.n_test]
        notes.append("{} training and {} test samples.".format(*map(span, zip(*sizes, strict=True))))
    if unpaired := unpaired_methods(cells):
        notes.append(f"Not compared, for want of records on the same splits: {unpaired}.")
    labels = list(dict.fromkeys(cell.protocol_label for cell in cells))
    title = " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))
    return Table("-".join(dict.fromkeys(cell.protocol for cell in cells)), title, cells, notes=tuple(notes))


def results_table(plan: Plan, results: Sequence[Result]) -> Table:
    """Return the plan's table. Options may have changed the cells that gave the results."""
    figures, present = own_figures(plan), [result for result in results if not result.missing]
    table = measured_table([Measured.of(result, figures) for result in present])
    if absent := dict.fromkeys(result.cell.protocol.label for result in results if result.missing):
        table = replace(table, notes=(*table.notes, f"Left out for want of data: {'; '.join(absent)}."))
    return as_planned(table, plan, [result.cell for result in present], figures)


def own_figures(plan: Plan) -> list[Published] | None:
    """Return the only published figures that the plan's table may show, or None if any of ours will do."""
    is_users = plan.paper and plan.paper not in PAPERS.names()
    return list(figures_of(plan)) if plan.published or is_users else None


def as_planned(table: Table, plan: Plan, cells: Sequence[Cell], figures: Sequence[Published] | None) -> Table:
    """Give a table of these cells the plan's name, title, note and claimed figures."""
    rows, columns = rows_of(table.cells), dict(zip((each.row for each in table.cells), cells, strict=True))
    shown = tuple(
        each for key, row in rows.items() for each in _with_claims(row, columns[key], figures or ())
    )
    has_lost_them = plan.published and shown and all(cell.paper_mean is None for cell in shown)
    return replace(
        table,
        name=f"table-{plan.name}" if plan.paper else plan.name,
        title=plan.title or table.title,
        cells=shown,
        names_preprocess=not plan.paper or len({cell.preprocess for cell in cells}) > 1,
        notes=tuple(filter(None, [plan.note, _NOT_THE_PAPERS if has_lost_them else "", *table.notes])),
        cite=plan.cite,
    )


def _with_claims(row: dict[str, Summary], column: Cell, figures: Sequence[Published]) -> Iterator[Summary]:
    yield from row.values()
    taken = {name.casefold() for cell in row.values() for name in (cell.method, cell.method_label)}
    shared = {"protocol", "protocol_label", "protocol_notes", "preprocess", "point", "corruption"}
    for figure in figures:
        label = figure.method.removeprefix("latex:")
        if figure.recipe is None and label.casefold() not in taken and figure.shares_column(column):
            yield Summary(
                **next(iter(row.values())).model_dump(include=shared),
                method=label,
                method_label=label,
                latex_labels=[label] if label != figure.method else [],
                source="claimed",
            ).beside(figure)

"""The results that come with the package: the cells of one full run, and where they came from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from euler_bench.errors import UserError
from euler_bench.experiments.jobs import timestamp, versions
from euler_bench.experiments.published import Published, published_figure
from euler_bench.experiments.settings import apply_settings
from euler_bench.experiments.store import refuse_newer, write_atomically
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.paper import shipped_protocol
from euler_bench.protocols.plan import Plan
from euler_bench.reporting.comparisons import adjusted
from euler_bench.reporting.formats import render
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table, View, as_planned, own_figures

FORMAT = 1
FILE_NAME = "reference.json"


class Reference(BaseModel):
    format: int = FORMAT
    command: str
    created: str
    versions: dict[str, str]
    cells: list[Summary]

    def table(self, plan: Plan, cells: Sequence[Cell]) -> Table:
        """Return the plan's table, with these cells of it, from the stored figures."""
        figures = own_figures(plan)
        summaries = [self._summary(cell, published_figure(cell, figures)) for cell in cells]
        return self.labelled(as_planned(Table("", "", tuple(adjusted(summaries))), plan, cells, figures))

    def _summary(self, cell: Cell, figure: Published | None) -> Summary:
        wanted = (cell.protocol.name, cell.preprocess, cell.method.name, cell.changes)
        # A cell holds comparisons with the methods of one table alone, so the first match may lack some.
        found = [
            each
            for each in self.cells
            if (each.protocol, each.preprocess, each.method, each.settings) == wanted
        ]
        if not (found and _is_as_shipped(cell)):
            raise UserError(f"The reference results do not hold {cell}. Leave out --reference to compute it.")
        is_papers = any(each.comparable for each in self.cells if each.fingerprint == found[0].fingerprint)
        changes = {
            "point": cell.point,
            "comparable": bool(figure) and is_papers,
            "comparisons": list({each.against: each for one in found for each in one.comparisons}.values()),
        }
        return found[0].model_copy(update=changes).beside(figure)

    def labelled(self, table: Table) -> Table:
        note = (
            f"Stored reference results, not a fresh run: euler-bench {self.versions['euler-bench']} "
            f"made them on {self.created[:10]}."
        )
        return replace(table, title=f"{table.title} (reference results)", notes=(*table.notes, note))


def _is_as_shipped(cell: Cell) -> bool:
    """Whether only its settings set it apart from our protocol and our method of the same names."""
    if (protocol := shipped_protocol(cell.protocol.name)) is None:
        return False
    (same,) = apply_settings(
        [Cell(protocol, cell.preprocess, built_in_method(cell.method.name))], cell.changes
    )
    return (same.protocol, same.method.recipe()) == (cell.protocol, cell.method.recipe())


def read_reference(folder: Path) -> Reference:
    path = folder / FILE_NAME
    try:
        text = path.read_bytes()
        refuse_newer(path, text, FORMAT)
        return Reference.model_validate_json(text)
    except OSError, ValueError:
        raise UserError(f"{path} is missing or damaged. Install euler-bench again.") from None


def write_reference(tables: Sequence[Table], command: str, folder: Path) -> None:
    cells = [
        cell.model_copy(update={"source": "reference"})
        for table in tables
        for cell in table.cells
        if not cell.is_claimed
    ]
    reference = Reference(command=command, created=timestamp(), versions=versions(), cells=cells)
    write_atomically(folder / FILE_NAME, reference.model_dump_json(indent=1) + "\n")
    for table in tables:
        write_atomically(
            folder / f"{table.name}.md",
            render([reference.labelled(table).seen_as(View(stats=True))], "markdown"),
        )

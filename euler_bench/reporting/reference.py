"""The results that come with the package: the cells of one full run, and where they came from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from euler_bench.errors import UserError
from euler_bench.experiments.jobs import timestamp, versions
from euler_bench.experiments.store import refuse_newer, write_atomically
from euler_bench.protocols.cell import Cell
from euler_bench.reporting.formats import markdown
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table, View

FORMAT = 1
FILE_NAME = "reference.json"


class Reference(BaseModel):
    format: int = FORMAT
    command: str
    created: str
    versions: dict[str, str]
    cells: list[Summary]

    def summary(self, cell: Cell) -> Summary:
        wanted = (cell.protocol.name, cell.preprocessing, cell.method.name)
        for summary in self.cells:
            if (summary.protocol, summary.preprocessing, summary.method) == wanted:
                return summary
        raise UserError(f"The reference results do not hold {cell}. Leave out --reference to compute it.")

    def labelled(self, table: Table) -> Table:
        note = (
            f"Stored reference results, not a fresh run: euler-bench {self.versions['euler-bench']} "
            f"made them on {self.created[:10]}."
        )
        return replace(table, title=f"{table.title} (reference results)", notes=(*table.notes, note))


def read_reference(folder: Path) -> Reference:
    path = folder / FILE_NAME
    try:
        text = path.read_bytes()
        refuse_newer(path, text, FORMAT)
        return Reference.model_validate_json(text)
    except (OSError, ValueError):
        raise UserError(f"{path} is missing or damaged. Install euler-bench again.") from None


def write_reference(tables: Sequence[Table], command: str, folder: Path) -> None:
    cells = [cell.model_copy(update={"source": "reference"}) for table in tables for cell in table.cells]
    reference = Reference(command=command, created=timestamp(), versions=versions(), cells=cells)
    write_atomically(folder / FILE_NAME, reference.model_dump_json(indent=1) + "\n")
    for table in tables:
        write_atomically(
            folder / f"{table.name}.md", markdown([reference.labelled(table).seen_as(View(stats=True))])
        )

"""Tables from results."""

from collections.abc import Sequence
from dataclasses import replace

from euler_bench.experiments.runner import Result
from euler_bench.protocols.paper import table_shapes
from euler_bench.protocols.reading import find_reading
from euler_bench.reporting.comparisons import adjusted, compared_summaries
from euler_bench.reporting.layout import Table
from euler_bench.reporting.summary import Summary


def protocol_table(results: Sequence[Result]) -> Table:
    """All the cells of one protocol."""
    protocol, cells = results[0].cell.protocol, tuple(compared_summaries(results))
    sizes = [
        f"{cell.n_train} training and {cell.n_test} test samples; {len(cell.accuracies)} repeat(s)."
        for cell in cells
        if cell.accuracies
    ]
    # A description speaks of the protocol as it is written.
    described = protocol.description and not any(key.startswith("train_") for key in cells[0].settings)
    title = f"{protocol.name}: {protocol.description}" if described else protocol.name
    return Table(protocol.name, title, cells, notes=tuple(sizes[:1]))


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
    name = find_reading(reading).name
    unchanged = not any(cell.reading for cell in table.cells)
    notes = (*table.notes, *[f"The reading {name} changes none of these cells."] * unchanged)
    return replace(table, title=f"{table.title} (reading: {name})", notes=notes)


def results_table(name: str, results: Sequence[Result]) -> Table:
    absent = [result.cell.protocol.label for result in results if result.missing]
    return named_table(name, compared_summaries([result for result in results if not result.missing]), absent)

"""From the plans of tables to their cells."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import Any

from euler_bench.errors import UserError
from euler_bench.experiments.readings import apply_reading
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.plan import Plan
from euler_bench.protocols.protocol import Preprocessing
from euler_bench.protocols.reading import Reading


def planned_cells(
    plans: Sequence[Plan], reading: Reading | None = None, settings: Mapping[str, Any] | None = None
) -> list[list[Cell]]:
    """Return each plan's cells, column by column.

    The plan's own `set` applies first, then the reading, then each column's point, and last the settings.
    """
    groups = [apply_settings(_unset_cells(plan), plan.set, _source(plan, "set")) for plan in plans]
    if reading:
        groups = regrouped(apply_reading(chain(*groups), reading), groups)
    groups = [
        _at_their_points(group, _source(plan, "vary")) for plan, group in zip(plans, groups, strict=True)
    ]
    return regrouped(apply_settings(chain(*groups), settings or {}), groups)


def regrouped[Item](items: Iterable[Item], like: Sequence[Sequence[Cell]]) -> list[list[Item]]:
    """Return the items in groups as long as those of `like`."""
    rest = iter(items)
    return [list(islice(rest, len(group))) for group in like]


def by_column(cells: Iterable[Cell]) -> list[list[Cell]]:
    columns = groupby(cells, lambda cell: (cell.protocol.name, cell.preprocess, cell.point))
    return [list(column) for _, column in columns]


def _unset_cells(plan: Plan) -> list[Cell]:
    methods = {protocol.name: plan.methods_on(protocol) for protocol in plan.protocols}
    return [
        Cell(protocol, step, method, point)
        for protocol, step, point in plan.columns
        for method in methods[protocol.name]
    ]


def _at_their_points(cells: Sequence[Cell], source: str) -> list[Cell]:
    """A method that lacks a varied parameter is the same at each of its values, and is computed once."""
    varied = {key for cell in cells for key in cell.point if key in Preprocessing.model_fields}
    if idle := varied.difference(*(cell.preprocessing for cell in cells)):
        cure = "Change the table's `preprocess`, or --preprocess." if source else "Change --preprocess."
        raise UserError(f"{source}{min(idle)} has no effect on this preprocessing. {cure}")
    return [cell for column in by_column(cells) for cell in apply_settings(column, column[0].point, source)]


def _source(plan: Plan, key: str) -> str:
    return f"table {plan.name}: {key}: " if plan.paper else ""

"""Which published figure, if any, belongs to a cell."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from euler_bench.experiments.planning import by_column, planned_cells
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.method import find_method
from euler_bench.protocols.paper import shipped_plans
from euler_bench.protocols.plan import Plan


class Published(NamedTuple):
    mean: float  # in %
    std: float | None
    cite: str
    method: str  # as the paper's file calls it
    recipe: dict[str, Any] | None  # None for a method that the table does not run: the figure is only claimed
    conditions: tuple[Any, ...]
    point: dict[str, Any]

    def shares_column(self, cell: Cell) -> bool:
        """Whether the cell has its data, split, preprocessing and corruption. Their names play no part."""
        return self.conditions == _conditions(cell) and self.point.items() <= cell.point.items()

    def belongs_to(self, cell: Cell) -> bool:
        """A claimed figure goes to a method that the user adds under its name."""
        if self.recipe is None:
            return cell.method.is_called(self.method) and self.shares_column(cell)
        return self.shares_column(cell) and self.recipe == cell.without_reading.method.recipe()


def published_figure(cell: Cell, among: Iterable[Published] | None = None) -> Published | None:
    """Return the cell's figure. By default it is looked for in the papers that come with euler-bench."""
    figures = _shipped_figures() if among is None else among
    return next((figure for figure in figures if figure.belongs_to(cell)), None)


def figures_of(plan: Plan) -> Iterator[Published]:
    for number, column in enumerate(by_column(planned_cells([plan])[0])):
        for name, figures in plan.published.items():
            if figure := figures[number]:
                ours = [cell.method for cell in column if cell.method.is_called(name)]
                twins = [find_method(other).recipe() for other, same in plan.also.items() if same == name]
                for recipe in (ours[0].recipe() if ours else None, *twins):
                    yield Published(*figure, plan.cite, name, recipe, _conditions(column[0]), column[0].point)


@cache
def _shipped_figures() -> list[Published]:
    """Where two papers have a figure for one cell, that of the later file comes first."""
    plans = [plan for plan in shipped_plans().values() if plan.published]
    return [each._replace(point={}) for plan in reversed(plans) for each in figures_of(plan) if each.recipe]


def _conditions(cell: Cell) -> tuple[Any, ...]:
    """Return what a cell must share with a published one. The block's picture is seldom to be had."""
    protocol, preprocessing = cell.protocol, cell.without_reading.preprocessing
    corruption = (protocol.corruption, protocol.level) if protocol.level else None
    return protocol.data, protocol.split, cell.preprocess, preprocessing, corruption

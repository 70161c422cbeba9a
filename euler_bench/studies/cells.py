"""The cells that the studies need, from configs/studies.yaml."""

from collections.abc import Iterable
from functools import cache

from pydantic import PositiveInt

from euler_bench.experiments.planning import planned_cells
from euler_bench.experiments.readings import apply_reading
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import Schema, read_mapping, validate
from euler_bench.protocols.paper import shipped_plans
from euler_bench.protocols.protocol import Preprocess
from euler_bench.protocols.reading import built_in_reading
from euler_bench.shipped import CONFIGS

PREPROCESSINGS: tuple[Preprocess, ...] = ("pca", "downsample")


class Studies(Schema):
    readings: dict[str, tuple[Preprocess, ...]]
    brief_repeats: dict[str, PositiveInt]
    gamma_repeats: PositiveInt


@cache
def study_plan() -> Studies:
    path = CONFIGS / "studies.yaml"
    return validate(Studies, read_mapping(path), str(path))


def table_cells(name: str) -> list[Cell]:
    """Return the cells of one of the tables that come with euler-bench."""
    return planned_cells([shipped_plans()[name]])[0]


def paper_cells() -> list[Cell]:
    """Return the 36 cells of Tables 3–6."""
    return table_cells("summary")


def reading_cells(name: str, full: bool) -> list[Cell]:
    """Return those of the paper's cells that the reading changes."""
    plan = study_plan()
    cells = [cell for cell in paper_cells() if cell.preprocess in plan.readings[name]]
    changed = [cell for cell in apply_reading(cells, built_in_reading(name)) if cell.reading]
    if full:
        return changed
    return [brief for cell in changed for brief in at_most([cell], plan.brief_repeats[cell.protocol.name])]


def at_most(cells: Iterable[Cell], repeats: int) -> list[Cell]:
    """Return the cells on no more than their first `repeats` splits."""
    return [
        shorter
        for cell in cells
        for shorter in apply_settings([cell], {"repeats": min(repeats, cell.protocol.repeats or repeats)})
    ]

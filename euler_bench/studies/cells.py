"""The cells that the studies need, from configs/studies.yaml."""

from collections.abc import Iterable
from functools import cache

from pydantic import PositiveFloat, PositiveInt

from euler_bench.experiments.readings import apply_reading
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell, grid
from euler_bench.protocols.documents import Schema, read_mapping, validate
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.paper import table_shapes
from euler_bench.protocols.protocol import PAPER_METHODS, Preprocess, built_in_protocol
from euler_bench.protocols.reading import built_in_reading
from euler_bench.shipped import CONFIGS

PREPROCESSINGS: tuple[Preprocess, ...] = ("pca", "downsample")


class Plan(Schema):
    readings: dict[str, tuple[Preprocess, ...]]
    brief_repeats: dict[str, PositiveInt]
    gammas: tuple[PositiveFloat, ...]
    gamma_repeats: PositiveInt


@cache
def study_plan() -> Plan:
    path = CONFIGS / "studies.yaml"
    return validate(Plan, read_mapping(path), str(path))


def paper_cells() -> list[Cell]:
    """The 36 of Tables 3–6."""
    protocols = map(built_in_protocol, table_shapes()["summary"].protocols)
    return grid(protocols, PREPROCESSINGS, map(built_in_method, PAPER_METHODS))


def reading_cells(name: str, full: bool) -> list[Cell]:
    """Those of the paper's cells that the reading changes."""
    plan = study_plan()
    cells = [cell for cell in paper_cells() if cell.preprocess in plan.readings[name]]
    changed = [cell for cell in apply_reading(cells, built_in_reading(name)) if cell.reading]
    if full:
        return changed
    return [brief for cell in changed for brief in at_most([cell], plan.brief_repeats[cell.protocol.name])]


def gamma_cells(gamma: float, full: bool) -> list[Cell]:
    protocols = map(built_in_protocol, ("coil20", "coil20-36"))
    cells = apply_settings(grid(protocols, PREPROCESSINGS, [built_in_method("euler-src")]), {"gamma": gamma})
    return cells if full else at_most(cells, study_plan().gamma_repeats)


def at_most(cells: Iterable[Cell], repeats: int) -> list[Cell]:
    """The cells on no more than their first `repeats` splits."""
    return [
        shorter
        for cell in cells
        for shorter in apply_settings([cell], {"repeats": min(repeats, cell.protocol.repeats or repeats)})
    ]

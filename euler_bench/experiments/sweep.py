"""A grid of settings, and the cells at each of its points."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from euler_bench.errors import UserError
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import parse_yaml, setting_key
from euler_bench.protocols.protocol import Preprocessing

MAX_POINTS = 200

Axes = Mapping[str, Sequence[Any]]  # the values of each setting
Point = dict[str, Any]


def parse_axes(texts: Iterable[str]) -> Axes:
    axes: dict[str, list[Any]] = {}
    for text in texts:
        name, _, listed = (part.strip() for part in text.partition("="))
        if not name or not listed.strip(", ") or ",," in listed:
            raise UserError(f"{text}: write it as NAME=V1,V2 without spaces, such as gamma=0.1,0.5,1.9.")
        if (key := setting_key(name)) in axes:
            raise UserError(f"{key} is swept twice. Put all its values in one list.")
        values = parse_yaml(f"[{listed}]", text)
        if not isinstance(values, list):
            raise UserError(f"{text}: its brackets do not match. Write it as NAME=V1,V2.")
        axes[key] = [None if value == "None" else value for value in values]
    return checked_axes(axes)


def checked_axes(given: Mapping[str, Any]) -> Axes:
    if (
        not isinstance(given, Mapping)
        or not given
        or not all(isinstance(v, list) and v for v in given.values())
    ):
        raise UserError("Say what to vary, with a list of values for each name, as in {'gamma': [0.5, 1]}.")
    _refuse_large(max(map(len, given.values())))
    axes = {
        setting_key(key): [value for number, value in enumerate(values) if value not in values[:number]]
        for key, values in given.items()
    }
    _refuse_large(math.prod(map(len, axes.values())))
    return axes


def sweep_cells(cells: Sequence[Cell], axes: Axes) -> list[tuple[Point, Cell]]:
    """A method that lacks a swept parameter is the same at each of its values, and is computed once."""
    for key in axes:
        if key in Preprocessing.model_fields and not any(key in cell.preprocessing for cell in cells):
            raise UserError(f"{key} has no effect on this preprocessing. Change --preprocess.")
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    try:
        swept = [(point, cell) for point in points for cell in apply_settings(cells, point)]
    except UserError as error:
        raise UserError(str(error).removeprefix("--set ")) from None
    steps = [cell.preprocess for cell in cells]
    return sorted(swept, key=lambda pair: steps.index(pair[1].preprocess))


def _refuse_large(count: int) -> None:
    if count > MAX_POINTS:
        raise UserError(f"The grid has {count:,} points, and the limit is {MAX_POINTS}. Give fewer values.")

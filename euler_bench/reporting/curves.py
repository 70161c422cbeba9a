"""Accuracy against one setting, in panels."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from euler_bench.reporting import plots
from euler_bench.reporting.layout import one_line
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.wording import spelt_value

Curves = Mapping[str, Sequence[Summary]]  # by each line's label

MOST_TICKS = 7
LOGARITHMIC_FROM = 30  # the largest value over the smallest


@plots.style()
def draw_curves(panels: Mapping[str, Curves], key: str, x_label: str, columns: int = 3) -> Figure:
    """`panels` go by their titles. Each cell's `point` holds its value of `key`."""
    figure, grid = plots.new_panels(list(map(one_line, panels)), columns, sharey=True)
    lines = {label: cells[0] for curves in panels.values() for label, cells in curves.items()}
    looks = dict(zip(lines, _looks(list(lines.values())), strict=True))
    for axes, curves in zip(grid, panels.values(), strict=True):
        place = _x_axis(axes, [cell.point[key] for cells in curves.values() for cell in cells])
        for label, cells in curves.items():
            _draw_line(axes, [(place[spelt_value(cell.point[key])], cell) for cell in cells], looks[label])
    repeated = any(
        cell.std is not None for curves in panels.values() for line in curves.values() for cell in line
    )
    figure.supylabel("accuracy in %, ± deviation" if repeated else "accuracy in %")
    figure.supxlabel(x_label)
    keys = {textwrap.fill(one_line(label), 60): Line2D([], [], **look) for label, look in looks.items()}
    plots.add_legend(figure, keys)
    return figure


def is_numeric(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _looks(lines: Sequence[Summary]) -> list[dict[str, Any]]:
    """By method, unless the lines are settings of one method."""
    if len({cell.method for cell in lines}) < len(lines):
        return [plots.series(number) for number in range(len(lines))]
    return plots.method_series([cell.method for cell in lines])


def _x_axis(axes: Axes, values: Sequence[Any]) -> dict[str, float]:
    """Where each value, as spelt, lies. Values that are not numbers are spaced evenly."""
    numeric = is_numeric(values)
    names = list(dict.fromkeys(map(spelt_value, sorted(values) if numeric else values)))
    if numeric and min(values) == 0 < max(values):  # 0 has no place on a logarithmic axis
        numeric = min(filter(None, values)) * LOGARITHMIC_FROM > max(values)
    place = {name: float(name) if numeric else number for number, name in enumerate(names)}
    logarithmic = numeric and 0 < min(values) * LOGARITHMIC_FROM <= max(values)
    if logarithmic:
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.xaxis.set_major_formatter("{x:g}")
    elif not numeric:
        axes.set_xticks(list(place.values()), list(map(one_line, place)))
    elif all(isinstance(value, int) for value in values):
        axes.locator_params("x", integer=True, nbins=MOST_TICKS)
    return place


def _draw_line(axes: Axes, points: list[tuple[float, Summary]], look: dict[str, Any]) -> None:
    """A failed cell leaves a break in the line."""
    points = sorted(points, key=lambda point: point[0])
    means = [math.nan if cell.mean is None else cell.mean for _, cell in points]
    deviations = [math.nan if cell.std is None else cell.std for _, cell in points]
    axes.errorbar([x for x, _ in points], means, deviations, elinewidth=0.7, **look)

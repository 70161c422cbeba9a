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

COLUMNS = 3
MOST_TICKS = 7
CHARACTERS_AN_INCH = 14
LOGARITHMIC_FROM = 30  # the largest value over the smallest


@plots.style()
def draw_curves(panels: Mapping[str, Curves], key: str, x_label: str) -> Figure:
    """`panels` go by their titles. Each cell's `point` holds its value of `key`."""
    columns = 2 if len(panels) == 4 else min(len(panels), COLUMNS)
    rows = math.ceil(len(panels) / columns)
    labels = list(dict.fromkeys(label for curves in panels.values() for label in curves))
    figure = plots.new_figure(0.8 + 2 * rows, plots.WIDTH if columns > 1 else 4.6)
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (title, curves) in zip(grid, panels.items(), strict=False):
        place = _x_axis(axes, [cell.point[key] for cells in curves.values() for cell in cells])
        for label, cells in curves.items():
            _draw_line(
                axes, [(place[spelt_value(cell.point[key])], cell) for cell in cells], labels.index(label)
            )
        axes.set(
            title=textwrap.fill(one_line(title), int(plots.WIDTH * CHARACTERS_AN_INCH / columns)),
            xlabel=x_label,
        )
    for axes in grid[len(panels) :]:
        axes.remove()
    repeated = any(
        cell.std is not None for curves in panels.values() for line in curves.values() for cell in line
    )
    figure.supylabel("accuracy in %" + ", ± deviation" * repeated)
    _add_legend(figure, labels)
    return figure


def is_numeric(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _add_legend(figure: Figure, labels: list[str]) -> None:
    widths = [(len(label) + 8) / CHARACTERS_AN_INCH for label in labels]  # with the line beside it
    room = figure.get_figwidth()
    across = len(labels) if sum(widths) <= room else max(1, int(room / max(widths)))
    keys = [Line2D([], [], **plots.series(number)) for number in range(len(labels))]
    figure.legend(
        keys,
        map(one_line, labels),
        loc="outside upper center",
        ncols=across,
        handlelength=3,
        columnspacing=1.2,
    )


def _x_axis(axes: Axes, values: Sequence[Any]) -> dict[str, float]:
    """Where each value, as spelt, lies. Values that are not numbers are spaced evenly."""
    names = list(dict.fromkeys(map(spelt_value, values)))
    numeric = is_numeric(values)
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


def _draw_line(axes: Axes, points: list[tuple[float, Summary]], number: int) -> None:
    """A failed cell leaves a break in the line."""
    points = sorted(points, key=lambda point: point[0])
    means = [math.nan if cell.mean is None else cell.mean for _, cell in points]
    deviations = [math.nan if cell.std is None else cell.std for _, cell in points]
    axes.errorbar([x for x, _ in points], means, deviations, elinewidth=0.7, **plots.series(number))

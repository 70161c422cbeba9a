"""Accuracy against one setting, in panels."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from euler_bench.reporting import plots
from euler_bench.reporting.layout import one_line
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.wording import setting_words, value_text

Curves = dict[str, list[Summary]]  # by each line's label

MOST_TICKS = 5
LOGARITHMIC_FROM = 30  # the largest value over the smallest
_PUBLISHED: dict[str, Any] = {"linestyle": (0, (4, 2)), "markerfacecolor": "none", "linewidth": 0.9}


@plots.style()
def draw_curves(panels: Mapping[str, Curves], key: str) -> Figure:
    """`panels` go by their titles. Each cell's `point` holds its value of `key`."""
    figure, grid = plots.new_panels(list(map(one_line, panels)), sharey=True)
    cells = [[cell for line in curves.values() for cell in line] for curves in panels.values()]
    looks = _looks({label: line[0] for curves in panels.values() for label, line in curves.items()})
    if any(cell.paper_mean is not None for cell in chain(*cells)):  # then dashes mean that alone
        looks = {label: look | {"linestyle": "-"} for label, look in looks.items()}
    keys: dict[str, Artist] = {}
    x_labels = [setting_words(key, each[0].corruption) for each in cells]
    for axes, curves, own, x_label in zip(grid, panels.values(), cells, x_labels, strict=True):
        place = _x_axis(axes, [cell.point[key] for cell in own])
        for label, line in curves.items():
            keys |= _draw_line(
                axes, [(place[value_text(cell.point[key])], cell) for cell in line], label, looks[label]
            )
        if len(set(x_labels)) > 1:
            axes.set_xlabel(textwrap.fill(x_label, 22))
    if any(cell.paper_mean is not None and not cell.is_claimed for cell in chain(*cells)):
        keys["published"] = Line2D([], [], color="0.3", **_PUBLISHED)
    is_repeated = any(cell.std is not None for cell in chain(*cells))
    figure.supylabel("accuracy in %, ± deviation" if is_repeated else "accuracy in %")
    if len(set(x_labels)) == 1:
        figure.supxlabel(x_labels[0])
    plots.add_legend(figure, keys)
    return figure


def is_numeric(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _looks(lines: Mapping[str, Summary]) -> dict[str, dict[str, Any]]:
    """Return each line's look: its method's, unless the lines are settings of one method."""
    methods = [cell.method for cell in lines.values()]
    looks = (
        plots.method_series(methods)
        if len(set(methods)) == len(lines)
        else map(plots.series, range(len(lines)))
    )
    return dict(zip(lines, looks, strict=True))


def _x_axis(axes: Axes, values: Sequence[Any]) -> dict[str, float]:
    """Return where each value lies, by its text. Values that are not numbers are spaced evenly."""
    numeric = is_numeric(values)
    names = list(dict.fromkeys(map(value_text, sorted(values) if numeric else values)))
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
    else:
        axes.locator_params("x", integer=all(isinstance(value, int) for value in values), nbins=MOST_TICKS)
    return place


def _draw_line(
    axes: Axes, points: list[tuple[float, Summary]], label: str, look: dict[str, Any]
) -> dict[str, Artist]:
    """Draw one line and its published one, and return its key. A failed cell leaves a break in the line."""
    xs, cells = zip(*sorted(points, key=lambda point: point[0]), strict=True)
    means, deviations, published = np.array(
        [(cell.mean, cell.std, cell.paper_mean) for cell in cells], float
    ).T
    if np.isfinite(published).any():
        axes.plot(xs, published, **look | _PUBLISHED)
    if cells[0].is_claimed:
        label, look = f"{label} (claimed)", look | _PUBLISHED
    else:
        axes.errorbar(xs, means, deviations, elinewidth=0.7, **look)
    return {textwrap.fill(one_line(label), 60): Line2D([], [], **look)}

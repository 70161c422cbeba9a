"""Accuracy against two settings, in panels."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from euler_bench.reporting import plots
from euler_bench.reporting.layout import one_line
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.wording import setting_words, value_text

_MOST_NUMBERED = 24  # columns of all the panels in a row


@plots.style()
def draw_heat_maps(panels: Mapping[str, Sequence[Summary]], across: str, up: str) -> Figure:
    """`panels` go by their titles, and share one scale. Each cell's `point` holds both settings."""
    figure, grid = plots.new_panels(list(map(one_line, panels)))
    means = [cell.mean for cells in panels.values() for cell in cells if cell.mean is not None]
    for axes, cells in zip(grid, panels.values(), strict=True):
        xs, ys = (sorted({cell.point[key] for cell in cells}) for key in (across, up))
        values = np.full((len(ys), len(xs)), np.nan)
        for cell in cells:
            values[ys.index(cell.point[up]), xs.index(cell.point[across])] = cell.mean
        image = axes.imshow(values, origin="lower", aspect="auto", vmin=min(means), vmax=max(means))
        if len(xs) * min(len(panels), 3) <= _MOST_NUMBERED and len(ys) <= 12:
            for y, x in np.argwhere(np.isfinite(values)):
                colour = "black" if values[y, x] > 0.45 * min(means) + 0.55 * max(means) else "white"
                axes.text(x, y, f"{values[y, x]:.1f}", ha="center", va="center", size=6.5, color=colour)
        axes.set_xticks(range(len(xs)), list(map(value_text, xs)), rotation=45 if len(xs) > 4 else 0)
        axes.set_yticks(range(len(ys)), list(map(value_text, ys)))
        axes.grid(False)
    figure.supxlabel(setting_words(across, cells[0].corruption))
    figure.supylabel(setting_words(up, cells[0].corruption))
    figure.colorbar(image, ax=grid, label="accuracy in %", aspect=30)
    return figure

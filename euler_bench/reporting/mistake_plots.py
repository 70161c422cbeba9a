"""A confusion matrix, and a sheet of misclassified images."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from euler_bench.reporting import plots
from euler_bench.reporting.layout import one_line
from euler_bench.reporting.tiles import draw_tiles

PAIRS_ACROSS, PAIRS_DOWN = 8, 3
_MOST_NAMED, _MOST_NUMBERED = 60, 20  # classes


class Mistake(NamedTuple):
    image: np.ndarray
    label: str
    nearest: np.ndarray  # of the chosen class's training images
    prediction: str


@plots.style()
def draw_confusion(counts: pd.DataFrame, title: str) -> Figure:
    figure = plots.new_figure(6, plots.WIDTH) if len(counts) > _MOST_NUMBERED else plots.new_figure(4, 4.8)
    axes = figure.subplots()
    shares = 100 * counts.div(counts.sum(axis=1).clip(lower=1), axis=0).to_numpy()
    # On a linear scale the rare errors, which are the point, would not show.
    image = axes.imshow(shares, cmap="Blues", norm=PowerNorm(0.4, 0, 100), interpolation="nearest")
    step = -(-len(counts) // _MOST_NAMED)
    for axis, names, rotation in ((axes.xaxis, counts.columns, 90), (axes.yaxis, counts.index, 0)):
        labels = [_short(name, 20) for name in names[::step]]
        upright = max(map(len, labels)) < 3 and len(counts) <= _MOST_NUMBERED
        axis.set_ticks(range(0, len(names), step), labels, rotation=0 if upright else rotation, fontsize=6.5)
    if len(counts) <= _MOST_NUMBERED:
        for row, column in np.argwhere(shares):
            colour = "white" if shares[row, column] > 35 else "black"
            axes.text(
                column, row, str(counts.iat[row, column]), ha="center", va="center", size=5, color=colour
            )
    axes.set(title=one_line(title), xlabel="predicted class", ylabel="true class")
    axes.grid(False)
    figure.colorbar(
        image, label="% of the true class's test samples", shrink=0.7, ticks=[0, 1, 5, 20, 50, 100]
    )
    return figure


@plots.style()
def draw_mistakes(mistakes: Sequence[Mistake], title: str, total: int) -> Figure:
    """Each image stands above the one that it was taken for."""
    rows, captions = [], []
    for start in range(0, len(mistakes), PAIRS_ACROSS):
        images, labels, nearest, predictions = zip(*mistakes[start : start + PAIRS_ACROSS], strict=True)
        blank = [np.ones_like(images[0])] * (PAIRS_ACROSS - len(images))
        rows += [np.stack([*images, *blank]), np.stack([*nearest, *blank])]
        captions += [[_short(name, 13) for name in names] for names in (labels, predictions)]
    figure = draw_tiles(rows, ["test image", "taken for"] * (len(rows) // 2), captions)
    figure.suptitle(
        f"{one_line(title)}\n{len(mistakes)} of {total:,} errors, each above the nearest training image of "
        "the class chosen"
    )
    figure.set_figheight(figure.get_figheight() + 0.4)
    return figure


def _short(name: str, length: int) -> str:
    name = one_line(name)
    return name if len(name) <= length else name[: length - 1] + "…"

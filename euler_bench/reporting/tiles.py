"""Grids of images."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from euler_bench.reporting import plots


@plots.style()
def draw_tiles(
    rows: Sequence[np.ndarray], row_labels: Sequence[str] = (), captions: Sequence[Sequence[str]] = ()
) -> Figure:
    """Each row is (n, height, width) in [0, 1]. `captions` go under the images, row by row."""
    count, height, width = rows[0].shape
    tile = (plots.WIDTH - 0.5 * bool(row_labels)) / count * height / width
    figure = plots.new_figure(len(rows) * (tile + 0.18 * bool(captions)))
    grid = figure.subplots(len(rows), count, squeeze=False)
    for axes, image in zip(grid.flat, np.concatenate(rows), strict=True):
        axes.imshow(image, cmap="gray", vmin=0, vmax=1, interpolation="none")
        axes.set(xticks=[], yticks=[], frame_on=False)
    for axes, label in zip(grid[:, 0], row_labels, strict=False):
        axes.set_ylabel(label, fontsize="small")
    for line, texts in zip(grid, captions, strict=False):
        for axes, text in zip(line, texts, strict=False):
            axes.set_xlabel(text, fontsize="small", labelpad=2)
    return figure

"""Measured against published accuracy, for the 36 cells."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from euler_bench.protocols.protocol import PAPER_METHODS
from euler_bench.reporting import plots
from euler_bench.reporting.scores import TOLERANCE
from euler_bench.reporting.summary import Summary, summarise
from euler_bench.studies.evidence import ONE_PROTOCOL_A_SET, Evidence
from euler_bench.studies.study_figure import StudyFigure, caveats_of, flagged


def figure(evidence: Evidence) -> StudyFigure | None:
    cells = [summarise(result) for result in evidence.paper if result.records]
    if not cells:
        return None
    caption = [
        f"Our mean minus the paper's, with the 95% interval of our mean. The band spans ±{TOLERANCE} points.",
        "The intervals allow for other people or images, so they are much wider than the splits' deviation.",
    ]
    if not all(cell.comparable for cell in cells):
        caption.append("Hollow marks are not comparable.")
    return StudyFigure(
        "Measured against published accuracy",
        " ".join(caption),
        lambda: _draw(cells),
        ONE_PROTOCOL_A_SET,
        results=evidence.paper,
        caveats=caveats_of(cells),
    )


@plots.style()
def _draw(cells: Sequence[Summary]) -> Figure:
    rows = {cell.protocol: flagged(cell.protocol_label, cell.comparable) for cell in cells}
    steps = list(dict.fromkeys(cell.preprocess for cell in cells))
    figure = plots.new_figure(1.1 + 0.42 * len(rows))
    grid = figure.subplots(1, len(steps), sharex=True, sharey=True, squeeze=False)[0]
    for axes, step in zip(grid, steps, strict=True):
        axes.axvspan(-TOLERANCE, TOLERANCE, color="0.9", linewidth=0)
        axes.axvline(0, color="0.4", linewidth=0.7)
        axes.set(title=step, xlabel="measured − published, in points")
        axes.grid(False, axis="y")
        for boundary in range(1, len(rows)):
            axes.axhline(boundary - 0.5, color="0.8", linewidth=0.5)
    keys = {}
    for cell in cells:
        assert cell.paper_mean is not None and cell.difference is not None
        number, axes = PAPER_METHODS.index(cell.method), grid[steps.index(cell.preprocess)]
        look = plots.method_series([cell.method])[0] | {"linestyle": "none"}
        y = list(rows).index(cell.protocol) + 0.27 * (number - 1)
        if cell.low is not None and cell.high is not None:
            axes.hlines(y, cell.low - cell.paper_mean, cell.high - cell.paper_mean, look["color"])
        axes.plot(cell.difference, y, markerfacecolor=look["color"] if cell.comparable else "white", **look)
        (keys[cell.method_label],) = axes.plot([], [], **look)
    grid[0].set_yticks(range(len(rows)), list(rows.values()))
    grid[0].set_ylim(len(rows) - 0.5, -0.5)
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=len(keys))
    return figure

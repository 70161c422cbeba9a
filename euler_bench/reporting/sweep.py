"""A sweep's table and its plot."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from euler_bench.experiments.runner import Result
from euler_bench.experiments.sweep import Axes, Point
from euler_bench.reporting.curves import draw_curves, is_numeric
from euler_bench.reporting.layout import Table, size_used, spelt
from euler_bench.reporting.summary import Summary, summarise

_SIZES = ("dimensions", "pixels")

OPTIMISTIC = (
    "These are test accuracies, so the best point's is optimistic. To report a chosen value of a "
    "method's own parameter, list the values as its `candidates`: the training samples alone then choose."
)


def sweep_table(points: Sequence[Point], results: Sequence[Result]) -> Table:
    """A row for each point and preprocessing. `points` has one for each result."""
    cells = tuple(
        summarise(result).without_paper().model_copy(update={"point": point})
        for point, result in zip(points, results, strict=True)
    )
    protocol, keys = results[0].cell.protocol.name, list(points[0])
    title = f"{protocol}: accuracy against {' and '.join(keys)}"
    return Table("-".join(["sweep", protocol, *keys]), title, cells, notes=(OPTIMISTIC,))


def sweep_figure(table: Table, axes: Axes) -> Figure:
    """The longest list of numbers runs along x. Other settings make panels or, with one method, lines."""
    key = max(axes, key=lambda key: (len(axes[key]) > 1, is_numeric(axes[key]), len(axes[key])))
    one_method = len({cell.method for cell in table.cells}) == 1
    panels: dict[str, dict[str, list[Summary]]] = {}
    for cell in table.cells:
        rest = spelt({name: value for name, value in cell.point.items() if name != key})
        title, label = [cell.protocol_label, cell.preprocess], [cell.method_label]
        (label if one_method else title).extend(filter(None, [rest]))
        panels.setdefault(", ".join(title), {}).setdefault(", ".join(label), []).append(_as_used(cell, key))
    titled = {}
    for heading, curves in panels.items():
        size = size_used(cell for cells in curves.values() for cell in cells)
        titled[f"{heading} ({size})" if size else heading] = curves
    return draw_curves(titled, key, f"{key} really used" if key in _SIZES else key)


def _as_used(cell: Summary, key: str) -> Summary:
    """A size is plotted where it came out, which can be short of what was asked for."""
    if key in _SIZES and key in cell.preprocessing and cell.dimensions:
        return cell.model_copy(update={"point": cell.point | {key: max(cell.dimensions)}})
    return cell

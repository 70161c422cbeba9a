"""A sweep's plot."""

from matplotlib.figure import Figure

from euler_bench.experiments.sweep import Axes
from euler_bench.reporting.curves import draw_curves, is_numeric
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table
from euler_bench.reporting.wording import point_words, setting_words, size_used

_SIZES = ("dimensions", "pixels")


def sweep_figure(table: Table, axes: Axes) -> Figure:
    """The longest list of numbers runs along x. Other settings make panels or, with one method, lines."""
    key = max(axes, key=lambda key: (len(axes[key]) > 1, is_numeric(axes[key]), len(axes[key])))
    one_method = len({cell.method for cell in table.cells}) == 1
    panels: dict[str, dict[str, list[Summary]]] = {}
    for cell in table.cells:
        rest = point_words({name: value for name, value in cell.point.items() if name != key})
        title, label = [cell.protocol_label, cell.preprocess], [cell.method_label]
        (label if one_method else title).extend(filter(None, [rest]))
        panels.setdefault(", ".join(title), {}).setdefault(", ".join(label), []).append(_as_used(cell, key))
    titled = {}
    for heading, curves in panels.items():
        size = size_used(cell for cells in curves.values() for cell in cells)
        titled[f"{heading} ({size})" if size else heading] = curves
    return draw_curves(titled, key, setting_words(key))


def _as_used(cell: Summary, key: str) -> Summary:
    """A size is plotted where it came out, which can be short of what was asked for."""
    if key in _SIZES and key in cell.preprocessing and cell.dimensions:
        return cell.model_copy(update={"point": cell.point | {key: max(cell.dimensions)}})
    return cell

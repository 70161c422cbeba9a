"""A sweep's plot."""

from collections.abc import Iterable

from matplotlib.figure import Figure

from euler_bench.experiments.sweep import Axes
from euler_bench.reporting.curves import draw_curves, is_numeric
from euler_bench.reporting.heat_maps import draw_heat_maps
from euler_bench.reporting.plots import typeset
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table
from euler_bench.reporting.wording import point_words, setting_words, size_used

_SIZES = ("dimensions", "pixels")


def sweep_figure(table: Table, axes: Axes) -> Figure:
    return typeset(_draw(table, axes), (label for cell in table.cells for label in cell.latex_labels))


def _draw(table: Table, axes: Axes) -> Figure:
    """Two lists of numbers make heat maps. Otherwise the longest runs along x, and the rest make panels or,
    with one method, lines."""
    key, *others = sorted(
        axes, key=lambda key: (len(axes[key]) < 2, not is_numeric(axes[key]), -len(axes[key]))
    )
    if others and len(axes[others[0]]) > 1 and is_numeric(axes[others[0]]):
        maps: dict[str, list[Summary]] = {}
        for cell in (_as_used(cell, (key, others[0])) for cell in table.cells):
            title = _joined(cell.method_label, cell.protocol_label, cell.preprocess, _words(cell, others[1:]))
            maps.setdefault(title, []).append(cell)
        return draw_heat_maps({_sized(title, cells): cells for title, cells in maps.items()}, key, others[0])
    one_method = len({cell.method for cell in table.cells}) == 1
    panels: dict[str, dict[str, list[Summary]]] = {}
    for cell in table.cells:
        title = _joined(cell.protocol_label, cell.preprocess, "" if one_method else _words(cell, others))
        label = _joined(cell.method_label, _words(cell, others) if one_method else "")
        panels.setdefault(title, {}).setdefault(label, []).append(_as_used(cell, [key]))
    titled = {
        _sized(title, (cell for line in lines.values() for cell in line)): lines
        for title, lines in panels.items()
    }
    return draw_curves(titled, key, setting_words(key))


def _words(cell: Summary, keys: Iterable[str]) -> str:
    return point_words({key: cell.point[key] for key in keys})


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _sized(title: str, cells: Iterable[Summary]) -> str:
    return f"{title} ({size})" if (size := size_used(cells)) else title


def _as_used(cell: Summary, keys: Iterable[str]) -> Summary:
    """A size is plotted where it came out, which can be short of what was asked for."""
    sizes = [key for key in keys if key in _SIZES and key in cell.preprocessing and cell.dimensions]
    return cell.model_copy(update={"point": cell.point | {key: max(cell.dimensions) for key in sizes}})

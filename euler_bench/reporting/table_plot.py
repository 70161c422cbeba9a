"""The plot of a table that varies a setting: curves, or heat maps for two numbers."""

from collections.abc import Iterable, Sequence

from matplotlib.figure import Figure

from euler_bench.data.wording import distinct
from euler_bench.reporting.curves import Curves, draw_curves, is_numeric
from euler_bench.reporting.heat_maps import draw_heat_maps
from euler_bench.reporting.plots import typeset
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table
from euler_bench.reporting.wording import point_words, size_used


def plot_table(table: Table) -> Figure | None:
    """Return None if it varies nothing, or has no figure."""
    cells = [cell for cell in table.cells if cell.point]
    if not any(cell.mean is not None for cell in cells):
        return None
    keys = distinct(key for cell in cells for key in cell.point)
    values = {key: _longest_run(cells, key) for key in keys}
    across, *others = sorted(
        keys, key=lambda key: (len(values[key]) < 2, not is_numeric(values[key]), -len(values[key]))
    )
    cells = [cell for cell in cells if across in cell.point]
    has_paper = any(cell.paper_mean is not None for cell in cells) and table.cite
    if others and len(values[others[0]]) > 1 and is_numeric(values[others[0]]) and not has_paper:
        figure = _heat_maps([cell for cell in cells if others[0] in cell.point], across, others[0])
    else:
        figure = _curves(cells, across, table.names_preprocess)
    return typeset(figure, (label for cell in cells for label in cell.latex_labels))


def _longest_run(cells: Sequence[Summary], key: str) -> list[object]:
    """Return the most values that a setting takes while all the others stay as they are."""
    runs: dict[str, list[object]] = {}
    for cell in cells:
        if key in cell.point:
            runs.setdefault(cell.protocol + _other_settings(cell, key), []).append(cell.point[key])
    return max(map(distinct, runs.values()), key=len)


def _heat_maps(cells: Sequence[Summary], across: str, up: str) -> Figure:
    maps: dict[str, list[Summary]] = {}
    for cell in cells:
        title = _joined(
            cell.method_label, cell.protocol_label, cell.preprocess, _other_settings(cell, across, up)
        )
        maps.setdefault(title, []).append(_at_size_used(cell, (across, up)))
    return draw_heat_maps({_with_size(title, each): each for title, each in maps.items()}, across, up)


def _curves(cells: Sequence[Summary], across: str, names_preprocess: bool) -> Figure:
    """Methods are the lines. With only one, the preprocessings and the other settings are."""
    has_one_method = len({cell.method for cell in cells}) == 1
    panels: dict[str, Curves] = {}
    for cell in cells:
        rest = _joined(cell.preprocess if names_preprocess else "", _other_settings(cell, across))
        title = _joined(cell.protocol_label, "" if has_one_method else rest)
        label = _joined(cell.method_label, rest if has_one_method else "")
        panels.setdefault(title, {}).setdefault(label, []).append(_at_size_used(cell, [across]))
    return draw_curves(panels, across)


def _other_settings(cell: Summary, *keys: str) -> str:
    return point_words({key: value for key, value in cell.point.items() if key not in keys})


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _with_size(title: str, cells: Iterable[Summary]) -> str:
    return f"{title} ({size})" if (size := size_used(cells)) else title


def _at_size_used(cell: Summary, keys: Iterable[str]) -> Summary:
    """A size is plotted where it came out, which can be short of what was asked for."""
    sizes = [
        key
        for key in keys
        if key in ("dimensions", "pixels") and key in cell.preprocessing and cell.dimensions
    ]
    return cell.model_copy(update={"point": cell.point | {key: max(cell.dimensions) for key in sizes}})

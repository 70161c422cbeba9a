"""The Python calls that compute, and those that make tables of their results."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from euler_bench.api.computing import Computed, compute_tables, conclude, reference_tables
from euler_bench.api.data import find_protocols, take_data_options
from euler_bench.api.frames import from_frame, to_frame
from euler_bench.api.options import Options, plain
from euler_bench.api.plans import paper_plans, run_plan
from euler_bench.api.quoting import quoted_call
from euler_bench.api.saving import save_table
from euler_bench.errors import UserError
from euler_bench.protocols.documents import suggestion, validate
from euler_bench.protocols.paper import ALL_PAPERS
from euler_bench.protocols.plan import Plan
from euler_bench.protocols.protocol import Protocol
from euler_bench.reporting.comparisons import compared_summaries, unpaired_methods
from euler_bench.reporting.formats import render, render_scores
from euler_bench.reporting.mistakes import Errors
from euler_bench.reporting.summary import Comparison, Measured, rows_of
from euler_bench.reporting.table import Table, View, measured_table
from euler_bench.shipped import FORMATS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def run(data: Any, **keywords: Any) -> pd.DataFrame:
    """Run methods on the same splits, and return a row for each method and split.

    `data` is a protocol's name or YAML file; the path of your own data; `(X, y)`;
    `(X_train, y_train, X_test, y_test)`; what `load` returns; or a list of these, or a dict of them by label.

    The keywords are the command's options, such as `preprocess`, `train_per_class`, `repeats`, `seed`, `jobs`
    and `set={"gamma": 1}`. `methods` and `add_methods` take names and scikit-learn estimators, in a list or
    in a dict by label. Only what is not yet stored under `out` is computed; `out=None` stores nothing.
    """
    protocols, options = _parse_call("run", [data], keywords)
    return _finish(compute_tables([run_plan(protocols, options)], options), options)[1]


def sweep(data: Any, values: Mapping[str, Sequence[Any]], **keywords: Any) -> pd.DataFrame:
    """Do as `run` does at each point of a grid such as `{"gamma": [0.5, 1]}`, and save its plot."""
    grid = plain(values)
    if not (
        isinstance(grid, dict) and grid and all(isinstance(each, list) and each for each in grid.values())
    ):
        raise UserError("Say what to vary, with a list of values for each name, as in {'gamma': [0.5, 1]}.")
    protocols, options = _parse_call("sweep", [data, grid], keywords)
    return _finish(compute_tables([run_plan(protocols, options, grid)], options), options)[1]


def table(results: pd.DataFrame | str | int | Path, format: str = "text", **keywords: Any) -> str:
    """Return mean ± deviation over the splits, as text, markdown, latex, tabular, csv or json.

    It takes `transpose`, `show`, `stats`, `no_paper`, `caption` and `label`. In place of a DataFrame, name a
    table or a paper, such as 5, "baselines" or "review.yaml". It then takes the options of `run` too, or
    `reference=True`.
    """
    if format not in FORMATS:
        raise UserError(f"There is no format '{format}'. {suggestion(str(format), FORMATS)}")
    plans, tables = _tables("table", results, keywords)
    if isinstance(results, str) and results == ALL_PAPERS:
        return render_scores(plans, tables, Options.of(keywords).view, format)
    return render(tables, format)


def plot(results: pd.DataFrame | str | Path, **keywords: Any) -> "Figure":  # noqa: UP037  (for `signature`)
    """Return the Matplotlib figure of a sweep, or of any table that varies a setting.

    It takes what `table` does, apart from the format.
    """
    from euler_bench.reporting.table_plot import plot_table  # slow: imports Matplotlib

    figures = {
        each.name: figure for each in _tables("plot", results, keywords)[1] if (figure := plot_table(each))
    }
    if not figures:
        raise UserError("No setting varies in these results, so there is nothing to plot. Use sweep().")
    if len(figures) > 1:
        raise UserError(
            f"That makes {len(figures)} plots. table() saves each in the figures folder under `out`."
        )
    return figures.popitem()[1]


def compare(frame: pd.DataFrame) -> pd.DataFrame:
    """Return each `method`'s accuracy minus that of each earlier one (`against`) on the same splits."""
    measured = from_frame(frame)
    if not any(each.records for each in measured):
        raise UserError("These rows have lost their records. Use the DataFrame of run() or read_results().")
    lines, cells = [], compared_summaries(measured)
    if unpaired := unpaired_methods(cells):
        warnings.warn(f"not compared, since their splits differ: {unpaired}", stacklevel=2)
    rows = rows_of(cells).values()
    if len({cell.method for cell in cells}) > max(map(len, rows)) == 1:
        warnings.warn(
            "not compared: no two methods share a protocol, its sizes and its preprocessing", stacklevel=2
        )
    for row in rows:
        for place, cell in enumerate(row.values()):
            where = {
                "protocol": cell.protocol,
                "preprocess": cell.preprocess,
                **cell.point,
                "n_train": cell.n_train,
            }
            earlier = [each for each in cell.comparisons if each.against in list(row)[:place]]
            lines += [where | {"method": cell.method} | each.model_dump() for each in earlier]
    empty = ["protocol", "preprocess", "n_train", "method", *Comparison.model_fields]
    numbers = dict.fromkeys(("difference", "low", "high", "p", "p_holm"), float)
    return pd.DataFrame(lines, columns=None if lines else empty).astype(numbers)


def analyse_errors(data: Any, **keywords: Any) -> Errors:
    """Return the mistakes, as the DataFrames `predictions`, `classes`, `conditions` and `confusion`.

    It takes what `run` does. The tables and pictures are saved under `out`.
    """
    from euler_bench.api.error_analysis import find_errors  # slow: imports Matplotlib

    protocols, options = _parse_call("analyse_errors", [data], keywords)
    errors, results = find_errors(protocols, options)
    conclude(results, errors and errors.predictions)
    assert errors is not None
    return errors


def export(data: Any, to: str | Path, **keywords: Any) -> None:
    """Write the splits and features that `run` would use, given the same options, to a .mat or .npz file."""
    from euler_bench.api.exporting import export_splits  # slow: imports SciPy

    protocols, options = _parse_call("export", [data], keywords | {"out": None})
    export_splits(protocols, Path(to).expanduser(), options)


def _parse_call(
    function: str, arguments: Sequence[Any], keywords: dict[str, Any]
) -> tuple[list[Protocol], Options]:
    """The first of the `arguments` is the data."""
    command = quoted_call(function, arguments, keywords)
    data_options, splits = take_data_options(keywords), keywords.pop("splits", None)
    options = Options.of(keywords | {"command": command})
    return find_protocols(arguments[0], data_options, splits), options


def _tables(function: str, results: Any, keywords: dict[str, Any]) -> tuple[list[Plan], list[Table]]:
    """Return the table of a DataFrame, or the tables that a name stands for, with their plans."""
    if not isinstance(results, str | int | Path):
        return [], [measured_table(from_frame(results)).seen_as(validate(View, keywords, ""))]
    command, is_stored = quoted_call(function, [results], keywords), keywords.pop("reference", False)
    options = Options.of(keywords | {"command": command})
    plans = paper_plans([str(results)], options)
    if is_stored:
        return plans, reference_tables(plans, options)
    return plans, _finish(compute_tables(plans, options), options)[0]


def _finish(computed: Sequence[Computed], options: Options) -> tuple[list[Table], pd.DataFrame]:
    """Save the tables, and return them with all their rows."""
    tables = [save_table(each, options.workspace.out) for each in computed]
    results = [result for each in computed for result in each.experiment.results]
    cells = [cell for each in computed for cell in each.table.cells if not cell.is_claimed]
    frame = to_frame(
        map(Measured, cells, (result.records for result in results if not result.missing), strict=True)
    )
    conclude(results, frame, needs_all_data=not cells)
    return tables, frame

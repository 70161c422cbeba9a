"""The Python calls that compute, and those that make tables of their results."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from euler_bench.api.computing import (
    Computed,
    compute_protocols,
    compute_sweep,
    compute_tables,
    reference_tables,
    table_cells,
)
from euler_bench.api.frames import from_frame, to_frame
from euler_bench.api.keywords import conclude, parse_call, quoted_call, take_view
from euler_bench.api.options import Options, plain
from euler_bench.api.saving import save_table
from euler_bench.errors import MissingDataError, UserError
from euler_bench.experiments.sweep import checked_axes
from euler_bench.protocols.documents import suggestion, validate
from euler_bench.reporting.comparisons import compared_summaries, unpaired_methods
from euler_bench.reporting.formats import FORMATS
from euler_bench.reporting.mistakes import Errors
from euler_bench.reporting.remarks import remarks
from euler_bench.reporting.summary import Comparison, Measured, rows_of
from euler_bench.reporting.table import View, protocol_table


def run(data: Any, **keywords: Any) -> pd.DataFrame:
    """Run methods on the same splits, and return a row for each method and split.

    `data` is a protocol's name or YAML file; the path of your own data; `(X, y)`;
    `(X_train, y_train, X_test, y_test)`; what `load` returns; or a list of these, or a dict of them by label.

    The keywords are the command's options, such as `preprocess`, `train_per_class`, `repeats`, `seed`, `jobs`
    and `set={"gamma": 1}`. `methods` and `add_methods` take names and scikit-learn estimators, in a list or
    in a dict by label. Only what is not yet stored under `out` is computed; `out=None` stores nothing.
    """
    protocols, options, view = parse_call("run", [data], keywords)
    return _finish(compute_protocols(protocols, options), view, options)


def sweep(data: Any, values: Mapping[str, Sequence[Any]], **keywords: Any) -> pd.DataFrame:
    """As `run`, at each point of a grid such as `{"gamma": [0.5, 1]}`. The plot is saved under `out`."""
    (protocol, *others), options, view = parse_call("sweep", [data, plain(values)], keywords)
    if others:
        raise UserError("A sweep takes one protocol or data set.")
    return _finish(compute_sweep(protocol, checked_axes(plain(values)), options), view, options)


def table(results: pd.DataFrame | str | int, format: str = "text", **keywords: Any) -> str:
    """Mean ± deviation over the splits, as text, markdown, latex, tabular, csv or json.

    It takes `transpose`, `show`, `stats` and `no_paper`. In place of a DataFrame, name a table, such as 5 or
    "baselines": it then takes the options of `run` too, or `reference=True`.
    """
    if format not in FORMATS:
        raise UserError(f"There is no format '{format}'. {suggestion(str(format), FORMATS)}")
    render = FORMATS[format][1]
    if not isinstance(results, str | int):
        return render([protocol_table(from_frame(results)).seen_as(validate(View, keywords, ""))])
    command = quoted_call("table", [results], keywords)
    view, reference = take_view(keywords), keywords.pop("reference", False)
    options = Options.of(keywords | {"command": command})
    cells = table_cells([str(results)], options)
    if reference:
        return render([each.seen_as(view) for each in reference_tables(cells, options)])
    (computed,) = compute_tables(cells, options)
    if not computed.table.cells:
        raise MissingDataError(" ".join(remarks(computed.results)))
    _finish(computed, view, options)
    return render([computed.table.seen_as(view)])


def compare(frame: pd.DataFrame) -> pd.DataFrame:
    """Each `method`'s accuracy minus that of each earlier one (`against`) on the same splits, in points."""
    measured = from_frame(frame)
    if not any(each.records for each in measured):
        raise UserError("These rows have lost their records. Use the DataFrame of run() or read_results().")
    lines, cells = [], compared_summaries(measured)
    if unpaired := unpaired_methods(cells):
        warnings.warn(f"not compared, since their splits differ: {unpaired}", stacklevel=2)
    for row in rows_of(cells).values():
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
    """Where methods go wrong, as the DataFrames `predictions`, `classes`, `conditions` and `confusion`.

    It takes what `run` does. The tables and pictures are saved under `out`.
    """
    from euler_bench.api.error_analysis import find_errors  # slow: imports Matplotlib

    protocols, options, _ = parse_call("analyse_errors", [data], keywords)
    errors, results = find_errors(protocols, options)
    conclude(results, errors and errors.predictions)
    assert errors is not None
    return errors


def export(data: Any, to: str | Path, **keywords: Any) -> None:
    """Write the splits and features that `run` would use, given the same options, to a .mat or .npz file."""
    from euler_bench.api.exporting import export_splits  # slow: imports SciPy

    protocols, options, _ = parse_call("export", [data], keywords | {"out": None})
    export_splits(protocols, Path(to).expanduser(), options)


def _finish(computed: Computed, view: View, options: Options) -> pd.DataFrame:
    save_table(computed, view, options.workspace.out)
    present = [result for result in computed.results if not result.missing]
    frame = to_frame(
        Measured(cell, result.records) for cell, result in zip(computed.table.cells, present, strict=True)
    )
    conclude(computed.results, frame)
    return frame

"""The Python calls on what is stored under `out`. Only `verify_run` needs the data."""

from pathlib import Path
from typing import Any

import pandas as pd

from euler_bench.api.frames import to_frame
from euler_bench.api.options import Options
from euler_bench.api.past_runs import describe, find_run, shown_run, stored_cells, stored_runs, unused_records
from euler_bench.api.verifying import verify
from euler_bench.reporting import formats


def read_results(out: str | Path = "results", name: str | None = None) -> pd.DataFrame:
    """Return a row for every split that is stored, or for those of the run `name`."""
    return to_frame(stored_cells(Path(out).expanduser(), name))


def list_runs(out: str | Path = "results") -> pd.DataFrame:
    """Return a row for each stored run, oldest first."""
    runs = stored_runs(Path(out).expanduser()).values()
    rows = [(run.name, run.created, run.command, list(run.files)) for run in runs]
    return pd.DataFrame(rows, columns=["name", "created", "command", "files"])


def show_run(name: str, out: str | Path = "results", **view: Any) -> str:
    """Return a run's table, command and methods' source as text. It takes the view options of `table`."""
    run = find_run(folder := Path(out).expanduser(), name)
    return "\n".join(filter(None, [formats.render(shown_run(folder, run, view)), describe(run)]))


def verify_run(name: str, out: str | Path = "results", **keywords: Any) -> list[str]:
    """Recompute a run, and return every difference from what is stored. It takes `data_dir` and `jobs`."""
    return verify(Path(out).expanduser(), name, Options.of(keywords))


def clean_records(out: str | Path = "results", delete: bool = False) -> pd.DataFrame:
    """List the records that no table, figure or report uses, and delete them if `delete` is true."""
    columns = ["protocol", "preprocess", "method", "created", "record", "bytes"]
    return pd.DataFrame(unused_records(Path(out).expanduser(), delete), columns=columns)

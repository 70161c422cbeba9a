"""Save what was computed under --out, and say where."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from euler_bench.api.computing import Computed
from euler_bench.errors import UserError
from euler_bench.experiments.progress import tell
from euler_bench.experiments.runs import Experiment, Files, Run, read_run
from euler_bench.reporting import formats
from euler_bench.reporting.table import Table, View


def save(experiment: Experiment, out: Path, files: Files) -> Run:
    run = experiment.save(out, files)
    suffixes: dict[Path, list[str]] = {}
    for path in map(out.joinpath, run.files):
        suffixes.setdefault(path.with_suffix(""), []).append(path.suffix)
    places = [
        f"{stem}{first}" + (f" (also {', '.join(rest)})" if rest else "")
        for stem, (first, *rest) in suffixes.items()
    ]
    if len(places) > 2:  # then they have a folder of their own
        places = [str(next(iter(suffixes)).parent)]
    kept = "" if run.name == experiment.name else f" The name {experiment.name} is another experiment's."
    tell(f"Wrote {' and '.join(places)}.{kept}")
    return run


def save_table(computed: Computed, out: Path | None) -> Table:
    """Return the table as it was saved. Views of it that were saved before are brought up to date."""
    view = computed.table.view
    table = computed.table.seen_as(view)
    if out is None or not table.cells:
        return table
    experiment, files = _viewed(computed, view, computed.experiment.command)
    run = save(experiment, out, files)
    for path in sorted((out / "runs").glob(f"{computed.experiment.name}*.json")):
        with suppress(ValueError, KeyError, UserError):  # damaged, of a newer format, or no table
            other = read_run(path)
            experiment, files = _viewed(computed, View(**other.table["view"]), other.command)
            is_stale = [cell.records for cell in other.cells] != [cell.records for cell in run.cells]
            if is_stale and other.identity == experiment.identity(out) and other.exists_in(out):
                save(experiment, out, files)
    return replace(table, stem=run.name)


def _viewed(computed: Computed, view: View, command: str) -> tuple[Experiment, Files]:
    """A view that changes what the files say adds to their name."""
    table = computed.table.seen_as(view)
    changes = {
        "transposed": view.transpose,
        view.show: view.show != "accuracy",
        "stats": view.stats,
        "no-paper": table.cells != computed.table.cells,
    }
    words = [*computed.experiment.words, *(word for word, changed in changes.items() if changed)]
    heading = {
        key: getattr(table, key) for key in ("name", "title", "names_preprocess", "notes", "cite", "view")
    }

    def files(name: str) -> dict[str, str | bytes]:
        saved = formats.files(table, name)
        if any(cell.point for cell in table.cells) and view.show == "accuracy":
            from euler_bench.reporting import plots, table_plot  # slow: they import Matplotlib

            if figure := table_plot.plot_table(table):
                saved |= plots.files(figure, name)
        return saved

    return replace(computed.experiment, words=words, command=command, table=heading), files

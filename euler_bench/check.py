"""`make check`: recompute a sample of the reference results, and fail if a figure has moved."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import click
from pydantic import TypeAdapter
from tabulate import tabulate

from euler_bench import shipped
from euler_bench.cli.options import data_dir_option
from euler_bench.errors import MissingDataError, UserError
from euler_bench.experiments.executors.local import LocalExecutor
from euler_bench.experiments.runner import Result, Workspace, compute
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.paper import shipped_protocol
from euler_bench.protocols.protocol import Preprocess, Protocol
from euler_bench.reporting.reference import read_reference
from euler_bench.reporting.summary import Summary

# In points of accuracy on one split. Another CPU or BLAS rounds differently, which can turn a near tie.
TOLERANCE = 0.25
_MOST_SECONDS = 10  # on one split, when the reference was made
_IN_WORDS = f"{TOLERANCE} points (or one test image, if that is more)"


@click.command(
    help="Recompute digits and one split of each data set, and compare with the reference results."
)
@data_dir_option
@click.option(
    "--reference",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=shipped.REFERENCE,
    help="The folder to compare with.  [default: the results that come with euler-bench]",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]")
def check(data_dir: Path, reference: Path, jobs: int | None) -> None:
    try:
        with tempfile.TemporaryDirectory() as out:
            workspace = Workspace(data_dir.expanduser(), Path(out), executor=LocalExecutor(jobs))
            expected = list(_sample(_reference_cells(reference), workspace))
            if not expected:
                raise UserError("No data set here is the reference's, so nothing was checked.")
            results = compute(apply_settings(map(_cell, expected), {"repeats": 1}), workspace)
    except (UserError, OSError) as error:
        raise click.ClickException(str(error)) from None
    rows = list(map(_compare, expected, results, strict=True))
    click.echo(tabulate(rows, ["protocol", "preprocess", "method", "reference", "now", ""], floatfmt=".2f"))
    if moved := sum(row[-1] != "ok" for row in rows):
        raise click.ClickException(
            f"{moved} of {len(rows)} figures failed or moved by more than {_IN_WORDS}. "
            "If the change is meant, run `make reference`."
        )
    click.echo(f"All {len(rows)} figures are within {_IN_WORDS} of the reference.")


def _reference_cells(folder: Path) -> list[Summary]:
    path = folder / "digits.json"
    try:
        digits = TypeAdapter(list[Summary]).validate_json(path.read_bytes())
    except OSError, ValueError:
        raise UserError(f"{path} is missing or damaged. Restore it, or run `make reference`.") from None
    return [*digits, *read_reference(folder).cells]


def _sample(cells: list[Summary], workspace: Workspace) -> Iterator[Summary]:
    """Yield the cells of each data set's first protocol, where the data here is the reference's."""
    first: dict[str, str] = {}
    for cell in cells:
        first.setdefault(cell.fingerprint, cell.protocol)
    for fingerprint, name in first.items():
        data = _protocol(name).data
        try:
            if workspace.data.catalogue(data).fingerprint == fingerprint:
                yield from (cell for cell in cells if cell.protocol == name and not _is_slow(cell))
            else:
                workspace.tell(f"Skipping {data.name}: this copy of it differs from the reference's.")
        except MissingDataError:
            workspace.tell(f"Skipping {data.name}: it is not present.")


def _is_slow(cell: Summary) -> bool:
    return bool(cell.chosen) or cell.seconds > _MOST_SECONDS * len(cell.accuracies)


def _protocol(name: str) -> Protocol:
    if (protocol := shipped_protocol(name)) is None:
        raise UserError(f"The reference has results for {name}, which is no protocol. Run `make reference`.")
    return protocol


def _cell(summary: Summary) -> Cell:
    protocol, method = _protocol(summary.protocol), built_in_method(summary.method)
    return apply_settings([Cell(protocol, cast(Preprocess, summary.preprocess), method)], summary.settings)[0]


def _compare(expected: Summary, result: Result) -> list[object]:
    before = expected.accuracies[0]
    row = [expected.protocol, expected.preprocess, expected.method, before]
    if not result.records:
        return [*row, None, f"FAILED: {result.failure}"]
    record = result.records[0]
    allowed = max(TOLERANCE, 100 / len(record.test) + 1e-9)
    return [*row, record.accuracy, "ok" if abs(record.accuracy - before) <= allowed else "MOVED"]


if __name__ == "__main__":
    check(prog_name="python -m euler_bench.check")

"""`euler-bench data`: look at a data set, or download an open one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from euler_bench.cli.data_options import file_options
from euler_bench.cli.options import data_dir_option, take_options
from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.data.spec import DataSpec


@click.group()
def data() -> None:
    """Check a data set, or download an open one."""


@data.command()
@click.argument("name", metavar="NAME|PATH", required=False)
@click.option("--data", "path", metavar="PATH", help="The same as giving the path.")
@file_options
@data_dir_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="Where the contact sheet goes.  [default: ./results]",
)
def check(name: str | None, path: str | None, **given: Any) -> None:
    """Describe a data set and draw its contact sheet.

    Give a known set (ar, coil20, …), a protocol, or the path of your own folder, archive, CSV or array file.
    """
    from euler_bench.api.data import find_spec, take_data_options
    from euler_bench.cli.output import print_text
    from euler_bench.data.contact_sheet import contact_sheet
    from euler_bench.data.inspection import inspect, summary
    from euler_bench.data.readers.files import CONTACT_SHEET_PREFIX
    from euler_bench.experiments.runs import Experiment

    if (name is None) == (path is None):
        raise click.UsageError("Give one data set: a name or a path.")
    spec, options = find_spec(name or str(path), take_data_options(given)), take_options(given)
    inspection, out = inspect(spec, options.workspace.data_dir), options.workspace.out
    print_text(summary(inspection) + "\n")
    if out and not spec.vectors:
        words = (CONTACT_SHEET_PREFIX + (spec.name or spec.paths[0].resolve().name),)
        experiment = Experiment(words, options.command, more=inspection.dataset.catalogue.fingerprint)
        run = experiment.save(out, lambda stem: {f"{stem}.png": contact_sheet(inspection.dataset)})
        print_text(f"contact sheet {out / run.name}.png\n")
    if inspection.fault:
        raise inspection.fault


@data.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@data_dir_option
@click.option(
    "--mirror", metavar="URL", envvar="EULER_BENCH_MIRROR", help="Download from URL/<file name> only."
)
def fetch(names: tuple[str, ...], data_dir: Path, mirror: str | None) -> None:
    """Download and verify coil20, lfwcrop, orl or yaleb. For ar and pie, say how to apply."""
    from euler_bench.data.known import fetching

    failures = []
    for spec in [_known_spec(name) for name in names]:
        try:
            fetching.fetch(spec, data_dir.expanduser(), mirror, lambda message: click.echo(message, err=True))
        except UserError as error:
            failures.append(str(error))
    if failures:
        raise UserError("\n".join(failures))


def _known_spec(name: str) -> DataSpec:
    from euler_bench.api.data import checked_spec
    from euler_bench.data.known.sets import KNOWN_SETS
    from euler_bench.protocols.documents import suggestion

    if name.lower() not in KNOWN_SETS:
        raise UserError(f"There is no data set '{name}'. {suggestion(name, list(KNOWN_SETS))}")
    return checked_spec({"name": name.lower()})

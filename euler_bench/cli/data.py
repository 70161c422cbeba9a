"""`euler-bench data`: look at a data set, or download an open one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from euler_bench.cli.data_options import checked_spec, reading_options, take_data_options
from euler_bench.cli.options import data_dir_option
from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.data.spec import DataSpec


@click.group()
def data() -> None:
    """Check a data set, or download an open one."""


@data.command()
@click.argument("name", metavar="NAME|PATH")
@reading_options
@data_dir_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="Where the contact sheet goes.  [default: ./results]",
)
def check(name: str, data_dir: Path, out: Path, **options: Any) -> None:
    """Describe a data set and draw its contact sheet.

    Give a known set (ar, coil20, …), a protocol, or the path of your own folder, zip, CSV, .mat or .npz file.
    """
    from euler_bench.data.contact_sheet import contact_sheet
    from euler_bench.data.inspection import inspect, summary
    from euler_bench.data.readers.files import CONTACT_SHEET_PREFIX
    from euler_bench.experiments.naming import Experiment

    spec = checked_spec(_data_block(name) | take_data_options(options))
    inspection = inspect(spec, data_dir.expanduser())
    click.echo(summary(inspection))
    if not spec.vectors:
        words = (CONTACT_SHEET_PREFIX + (spec.name or spec.paths[0].resolve().name),)
        experiment = Experiment(words, inspection.dataset.catalogue.fingerprint)
        (sheet,) = experiment.save(out.expanduser(), {"{}.png": contact_sheet(inspection.dataset)})
        click.echo(f"contact sheet {sheet}")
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


def _data_block(name: str) -> dict[str, Any]:
    from euler_bench.data.known.sets import KNOWN_SETS
    from euler_bench.protocols.documents import is_yaml, suggestion
    from euler_bench.protocols.protocol import PROTOCOLS, find_protocol

    if is_yaml(name) or name.lower() in PROTOCOLS.names():
        return find_protocol(name).data.model_dump(exclude_defaults=True)
    if name.lower() in KNOWN_SETS:
        return {"name": name.lower()}
    if not Path(name).expanduser().exists():
        raise UserError(
            f"{name} is neither a file, a folder nor a known set. {suggestion(name, list(KNOWN_SETS))}"
        )
    return {"path": name}


def _known_spec(name: str) -> "DataSpec":
    from euler_bench.data.known.sets import KNOWN_SETS
    from euler_bench.protocols.documents import suggestion

    if name.lower() not in KNOWN_SETS:
        raise UserError(f"There is no data set '{name}'. {suggestion(name, list(KNOWN_SETS))}")
    return checked_spec({"name": name.lower()})

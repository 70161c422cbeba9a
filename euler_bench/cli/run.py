"""`euler-bench run`"""

from typing import TYPE_CHECKING, Any

import click

from euler_bench.cli.data_options import data_options, data_spec
from euler_bench.cli.options import Work, output_options, reading_option, work_options
from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.data.spec import DataSpec
    from euler_bench.experiments.runner import Workspace
    from euler_bench.protocols.cell import Cell
    from euler_bench.protocols.protocol import Protocol


@click.command(short_help="Run one protocol, or the methods on your own data.")
@click.argument("name", metavar="[PROTOCOL]", required=False)
@reading_option
@work_options
@output_options
@data_options
def run(name: str | None, format_name: str, no_paper: bool, **options: Any) -> None:
    """Run PROTOCOL, a name from `list` or a YAML file; or run on your own images with --data.

    Only what is not yet stored under --out is computed.
    """
    from euler_bench.cli.output import conclude, publish
    from euler_bench.experiments.naming import Experiment
    from euler_bench.experiments.runner import compute
    from euler_bench.reporting.table import protocol_table, under_reading

    work = Work.take(options)
    workspace = work.workspace()
    protocol = choose_protocol(name, data_spec(options))
    cells = protocol_cells(protocol, work, workspace)
    results = compute(cells, workspace)
    experiment = Experiment.of(
        [protocol.name, *protocol_variant(protocol, cells, work)], results, workspace.out
    )
    table = under_reading(protocol_table(results), work.reading)
    publish([(table, experiment)], format_name, no_paper, workspace.out)
    conclude(results)


def choose_protocol(name: str | None, data: "DataSpec | None") -> "Protocol":
    from euler_bench.protocols.protocol import Protocol, find_protocol

    if name and data:
        raise UserError(
            f"Give either a protocol ({name}) or --data, not both. To keep a known data set "
            "somewhere else, use --data-dir; to change a protocol's data, copy and edit its file."
        )
    if name:
        return find_protocol(name)
    if data and data.path:
        label = data.path.resolve().name or "data"
        return Protocol(name=label, label=label, data=data)
    raise click.UsageError("Name a protocol, as in `euler-bench run digits`, or give --data PATH.")


def protocol_variant(protocol: "Protocol", cells: "list[Cell]", work: Work) -> list[str]:
    size = protocol.data.size if protocol.data.path else None
    words = work.variant(cells, [method.name for method in protocol.methods], protocol.preprocess)
    return [f"{size[0]}x{size[1]}", *words] if size else words


def protocol_cells(protocol: "Protocol", work: Work, workspace: "Workspace") -> "list[Cell]":
    """The cells that the options ask for. Defaults that need images are dropped for plain vectors."""
    from euler_bench.protocols.cell import grid

    methods = work.choose_methods(protocol.methods)
    cells = work.adjust(grid([protocol], work.preprocess or protocol.preprocess, methods))
    if len(workspace.data.catalogue(protocol.data).shape) > 1:
        return cells
    named = protocol.model_fields_set
    if not work.preprocess and "preprocess" not in named:
        workspace.tell("The samples are vectors, not images: skipping downsample.")
        cells = [cell for cell in cells if cell.preprocess != "downsample"]
    if not work.methods and "methods" not in named:
        for method in (method for method in protocol.methods if method.needs_images):
            workspace.tell(f"The samples are vectors, not images: skipping {method.label}.")
            cells = [cell for cell in cells if cell.method.name != method.name]
    return cells

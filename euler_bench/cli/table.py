"""`euler-bench table`"""

from pathlib import Path
from typing import Any

import click

from euler_bench.cli.options import reading_option, take_options, take_view, view_options, work_options
from euler_bench.errors import UserError


@click.command(short_help="Print the paper's tables, running what is not yet stored.")
@click.argument("names", metavar="[3|4|5|6|summary|baselines|tuned|extended]...", nargs=-1)
@click.option("--all", "all_tables", is_flag=True, help="Tables 3 to 6.")
@click.option(
    "--reference", is_flag=True, help="Print the results that come with euler-bench. Needs no data."
)
@click.option("--skip-missing", is_flag=True, help="Exit with 0 when a data set is missing.")
@click.option(
    "--save-reference",
    type=click.Path(file_okay=False, path_type=Path),
    help="With --all: also write the run to this folder, as reference results.",
)
@reading_option
@work_options
@view_options
def table(names: tuple[str, ...], format_name: str, save_reference: Path | None, **given: Any) -> None:
    """Print tables with the published figures beside the measured ones.

    `summary` has all six protocols in one. `tuned` adds each method tuned by cross-validation, and
    `extended` the baselines and euler-bench's own method. `baselines` checks those against their own papers.
    """
    from euler_bench.api.computing import compute_tables, reference_tables, table_cells
    from euler_bench.cli.output import conclude, publish, show
    from euler_bench.protocols.paper import table_shapes
    from euler_bench.reporting.reference import write_reference

    options, view, shapes = take_options(given), take_view(given), table_shapes()
    if not names and not given["all_tables"]:
        raise click.UsageError(f"Name a table ({', '.join(shapes)}), or give --all.")
    in_paper = [name for name, shape in shapes.items() if given["all_tables"] and shape.in_paper]
    cells = table_cells([*in_paper, *names], options)
    changes = (options.methods, options.add_methods, options.preprocess, options.settings, options.reading)
    if save_reference and (any(changes) or not in_paper or given["reference"] or given["skip_missing"]):
        raise UserError("--save-reference records a plain, full run. Use it with --all, and change nothing.")
    if given["reference"]:
        return show([each.seen_as(view) for each in reference_tables(cells, options)], format_name)
    computed = compute_tables(cells, options)
    publish(computed, format_name, view, options.workspace.out)
    conclude([result for each in computed for result in each.results], given["skip_missing"])
    if save_reference:
        command = " ".join(["euler-bench table --all", *names])
        write_reference([each.table for each in computed], command, save_reference)

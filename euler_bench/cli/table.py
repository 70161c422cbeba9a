"""`euler-bench table`"""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from euler_bench import shipped
from euler_bench.cli.options import Work, output_options, reading_option, work_options
from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.protocols.cell import Cell
    from euler_bench.reporting.layout import Table


@click.command(short_help="Print the paper's tables, running what is not yet stored.")
@click.argument("names", metavar="[3|4|5|6|summary|tuned|extended]...", nargs=-1)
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
@output_options
def table(format_name: str, no_paper: bool, save_reference: Path | None, **options: Any) -> None:
    """Print tables with the paper's figures beside ours, and the methods compared in pairs.

    `summary` has all six protocols in one. `tuned` adds each method tuned by cross-validation, and
    `extended` the baselines and euler-bench's own method.
    """
    from euler_bench.cli.output import conclude, publish, show
    from euler_bench.experiments.naming import Experiment
    from euler_bench.experiments.runner import compute
    from euler_bench.protocols.paper import table_shapes
    from euler_bench.reporting.table import results_table, under_reading

    work = Work.take(options)
    cells = table_cells(_chosen(options["names"], options["all_tables"]), work)
    if save_reference:
        _refuse_partial_reference(work, options)
    if options["reference"]:
        show(_reference_tables(cells, work), format_name, no_paper)
        return
    workspace = work.workspace()
    results = compute([cell for group in cells.values() for cell in group], workspace)
    remaining = iter(results)
    tables, published = [], []
    for name, group in cells.items():
        part, shape = list(islice(remaining, len(group))), table_shapes()[name]
        tables.append(results_table(name, part))
        words = [tables[-1].name, *work.variant(group, shape.methods, shape.preprocess)]
        published.append((under_reading(tables[-1], work.reading), Experiment.of(words, part, workspace.out)))
    publish(published, format_name, no_paper, workspace.out)
    conclude(results, options["skip_missing"])
    if save_reference:
        from euler_bench.reporting.reference import write_reference

        write_reference(tables, "euler-bench table --all" + " --force" * work.force, save_reference)


def table_cells(names: list[str], work: Work) -> "dict[str, list[Cell]]":
    """Each table's cells, as the options have them."""
    cells = {name: group for name in names if (group := _cells_as_written(name, work))}
    if not cells:
        raise UserError("--preprocess leaves none of those tables. Leave it out, or use `table summary`.")
    changed = iter(work.adjust([cell for group in cells.values() for cell in group]))
    return {name: list(islice(changed, len(group))) for name, group in cells.items()}


def _cells_as_written(name: str, work: Work) -> "list[Cell]":
    from euler_bench.experiments.settings import SPLIT_KEYS
    from euler_bench.protocols.cell import grid
    from euler_bench.protocols.method import built_in_method
    from euler_bench.protocols.paper import table_shapes
    from euler_bench.protocols.protocol import built_in_protocol

    shape = table_shapes()[name]
    preprocess = work.preprocess or shape.preprocess
    if shape.in_paper:  # such a table is defined by its preprocessing
        preprocess = tuple(step for step in shape.preprocess if step in preprocess)
    # An extra row differs from another only in its split.
    extras = () if work.settings().keys() & SPLIT_KEYS else shape.extra_protocols
    methods = work.choose_methods(tuple(map(built_in_method, shape.methods)))
    return grid(map(built_in_protocol, (*shape.protocols, *extras)), preprocess, methods)


def _chosen(names: tuple[str, ...], all_tables: bool) -> list[str]:
    from euler_bench.protocols.documents import suggestion
    from euler_bench.protocols.paper import table_shapes

    shapes = table_shapes()
    for name in names:
        if name not in shapes:
            raise UserError(f"There is no table '{name}'. {suggestion(name, shapes)}")
    if not names and not all_tables:
        raise click.UsageError(f"Name a table ({', '.join(shapes)}), or give --all.")
    return [*(name for name, shape in shapes.items() if all_tables and shape.in_paper), *names]


def _reference_tables(cells: "dict[str, list[Cell]]", work: Work) -> "list[Table]":
    from euler_bench.protocols.method import METHODS
    from euler_bench.reporting.reference import read_reference
    from euler_bench.reporting.table import named_table

    own_method = any(cell.method.folder != METHODS for group in cells.values() for cell in group)
    if work.settings() or work.reading or work.force or work.device != "cpu" or own_method:
        raise UserError(
            "--reference prints stored results, so it takes no option that changes what is computed. "
            "Leave out --reference to run with your settings or method."
        )
    reference = read_reference(shipped.REFERENCE)
    tables = [named_table(name, list(map(reference.summary, group))) for name, group in cells.items()]
    return list(map(reference.labelled, tables))


def _refuse_partial_reference(work: Work, options: dict[str, Any]) -> None:
    changes = (work.methods, work.added_methods, work.preprocess, work.settings(), work.reading)
    if any(changes) or any(options[key] for key in ("names", "reference", "skip_missing")):
        raise UserError("--save-reference records a plain, full run. Use it with --all, and change nothing.")

"""`euler-bench table`"""

from pathlib import Path
from typing import Any

import click

from euler_bench.cli.options import take_options, view_options, with_reading, work_options
from euler_bench.errors import UserError


@click.command(short_help="Print a paper's tables, running what is not yet stored.")
@click.argument("names", metavar="[TABLE|PAPER]...", nargs=-1)
@click.option("--all", "all_tables", is_flag=True, help="Tables 3 to 6.")
@click.option(
    "--reference", is_flag=True, help="Print the results that come with euler-bench. Needs no data."
)
@click.option("--skip-missing", is_flag=True, help="Exit with 0 when a data set is missing.")
@click.option(
    "--save-reference",
    type=click.Path(file_okay=False, path_type=Path),
    help="With `papers` and any others: also write the run to this folder, as reference results.",
)
@with_reading
@work_options
@view_options
def table(names: tuple[str, ...], format_name: str, save_reference: Path | None, **given: Any) -> None:
    """Print tables with the published figures beside the measured ones.

    \b
    3, 4, 5, 6   the Euler SRC paper's tables; `summary` has all six protocols in one
    tuned        adds each method tuned by cross-validation
    extended     adds the baselines, and euler-bench's own method
    rivals       sets Euler SRC beside the robust coders
    baselines    checks the baselines against a paper of their own
    PAPER        each table of a paper from `list`, or of a YAML file of yours
    papers       a line for each paper: its cells, and how many reproduce
    """
    from euler_bench.api.computing import reference_tables
    from euler_bench.api.plans import paper_plans
    from euler_bench.cli.output import publish, show
    from euler_bench.protocols.paper import ALL_PAPERS, EULER_PAPER
    from euler_bench.reporting.reference import write_reference

    options, names = take_options(given), (EULER_PAPER, *names) if given["all_tables"] else names
    if not names or (ALL_PAPERS in names and len(names) > 1 and not save_reference):
        raise click.UsageError("Name some tables, as in `table 3 5`; or give --all, or `papers` alone.")
    plans = paper_plans(names, options)
    scored = plans if ALL_PAPERS in names else ()
    changes = (options.methods, options.add_methods, options.preprocess, options.settings, options.reading)
    is_partial = not (scored or given["all_tables"]) or given["reference"] or given["skip_missing"]
    if save_reference and (any(changes) or is_partial):
        raise UserError("--save-reference records a plain, full run. Give `papers`, and change nothing.")
    if given["reference"]:
        return show(reference_tables(plans, options), format_name, scored, options.view)
    tables = publish(plans, options, format_name, scored, given["skip_missing"])
    if save_reference:
        write_reference(tables, " ".join(["euler-bench table", *names]), save_reference)

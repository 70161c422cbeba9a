"""`euler-bench results`: what is stored under --out."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from euler_bench.cli import Exit
from euler_bench.cli.options import out_option, take_options, view_options, with_work_options


@click.group()
def results() -> None:
    """List, show, verify or clean what is stored."""


@results.command("list")
@out_option
def list_(out: Path) -> None:
    """List the stored runs, oldest first, with the command that made each."""
    from euler_bench.api.past_runs import stored_runs
    from euler_bench.cli.output import print_text
    from euler_bench.reporting.layout import one_line

    for run in stored_runs(out.expanduser()).values():
        when = run.created[:16].replace("T", " ") + " UTC" if run.created else ""
        print_text(f"{run.name}\n    {when}  {one_line(run.command) or 'Its command was not recorded.'}\n")


@results.command()
@click.argument("name")
@out_option
@view_options
def show(name: str, out: Path, format_name: str, **view: Any) -> None:
    """Print a run's table, its command and the source of your own methods. It needs no data.

    In a format other than text, it prints the table alone.
    """
    from euler_bench.api.past_runs import describe, find_run, shown_run
    from euler_bench.cli import output

    run = find_run(out := out.expanduser(), name)
    given = {key: value for key, value in view.items() if value or (key == "transpose" and value is not None)}
    if tables := shown_run(out, run, given):
        output.show(tables, format_name)
    if format_name == "text" or not tables:
        output.print_text(("\n" if tables else "") + describe(run))


@with_work_options("data_dir", "out", "jobs", "scheduler")
@results.command()
@click.argument("name")
def verify(name: str, **given: Any) -> None:
    """Compute a run again, and print every difference from what is stored. Nothing is changed.

    The exit status is 5 if anything differs.
    """
    from euler_bench.api import verifying
    from euler_bench.cli.output import print_text

    differences = verifying.verify(given["out"].expanduser(), name, take_options(given))
    verdict = (
        f"{len(differences)} difference(s)" if differences else "verified; every prediction and file agrees"
    )
    print_text("\n".join([*differences, f"{name}: {verdict}.\n"]))
    if differences:
        click.get_current_context().exit(Exit.NOT_VERIFIED)


@results.command()
@out_option
@click.option("--delete", is_flag=True, help="Delete them. No run should be under way.")
def clean(out: Path, delete: bool) -> None:
    """List the records that no table, figure or report uses, such as those of a method's earlier source.

    The records of an interrupted run are among them.
    """
    from euler_bench.api.past_runs import unused_records
    from euler_bench.cli.output import console, print_text
    from euler_bench.reporting.layout import plain_table

    records = unused_records(out.expanduser(), delete)
    if not records:
        return print_text("Every record is in use.\n")
    columns = ["protocol", "preprocess", "method"]
    counts = Counter(tuple(record[column] for column in columns) for record in records)
    total = f"{len(records)} unused record(s), {sum(record['bytes'] for record in records) / 1e6:.2f} MB"
    title = f"Deleted {total}." if delete else f"{total}. --delete deletes them."
    rows = ([*cell, str(count)] for cell, count in counts.items())
    print_text(console().text([plain_table(title, [*columns, "records"], rows, labels=3)]))

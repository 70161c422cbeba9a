"""Print a command's results."""

import os
import shutil
import sys
from collections.abc import Sequence

import click

from euler_bench.api.computing import compute_tables, conclude
from euler_bench.api.options import Options
from euler_bench.api.saving import save_table
from euler_bench.errors import UserError
from euler_bench.experiments.store import as_bytes
from euler_bench.protocols.plan import Plan
from euler_bench.reporting.formats import render, render_scores
from euler_bench.reporting.plain import Console
from euler_bench.reporting.table import Table, View


def publish(
    plans: Sequence[Plan],
    options: Options,
    format_name: str,
    scored: Sequence[Plan] = (),
    skip_missing: bool = False,
) -> list[Table]:
    """Compute the plans' tables, save them, print them and return them."""
    computed = compute_tables(plans, options)
    tables = [each.table.seen_as(each.table.view) for each in computed]
    try:
        tables = [save_table(each, options.workspace.out) for each in computed]
    finally:  # a full disk must not hide the results
        show(tables, format_name, scored, options.view)
    conclude([r for each in computed for r in each.experiment.results], needs_all_data=not skip_missing)
    return [each.table for each in computed]


def show(
    tables: Sequence[Table], format_name: str, scored: Sequence[Plan] = (), view: View | None = None
) -> None:
    """Print the tables or, given their plans as `scored`, a line for each paper."""
    text = (
        render_scores(scored, tables, view or View(), format_name, console())
        if scored
        else render(tables, format_name, console())
    )
    if format_name == "text":
        print_text(text)
    else:  # meant for a file or a program, so UTF-8 whatever the console
        print_bytes(as_bytes(text))


def print_bytes(content: bytes) -> None:
    try:
        click.echo(content, nl=False)
    except OSError as error:
        # Python would complain again as it exits, of what is left in the buffer.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # that is a reader such as `head`, which has had enough
            raise UserError(
                f"Cannot write to standard output: {error.strerror}. Nothing stored is lost."
            ) from None


def console() -> Console:
    encoding = "utf-8" if os.name == "nt" and sys.stdout.isatty() else sys.stdout.encoding or "utf-8"
    return Console(max(40, shutil.get_terminal_size((100, 24)).columns), encoding)


def print_text(text: str) -> None:
    print_bytes(text.encode(console().encoding, "backslashreplace"))

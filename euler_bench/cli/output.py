"""How a computing command ends: tables on standard output and under --out, remarks, an exit status."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from euler_bench.api.computing import Computed
from euler_bench.api.saving import save_table
from euler_bench.cli import Exit
from euler_bench.errors import UserError
from euler_bench.experiments.progress import tell
from euler_bench.experiments.runner import Result
from euler_bench.experiments.store import as_bytes
from euler_bench.reporting import formats
from euler_bench.reporting.plain import Console
from euler_bench.reporting.remarks import remarks
from euler_bench.reporting.table import Table, View


def show(tables: Sequence[Table], format_name: str) -> None:
    tables = [table for table in tables if table.cells]
    if format_name == "text":
        print_text(formats.text(tables, console().width, console().encoding))
    else:  # meant for a file or a program, so UTF-8 whatever the console
        print_bytes(as_bytes(formats.FORMATS[format_name][1](tables)))


def publish(computed: Sequence[Computed], format_name: str, view: View, out: Path | None) -> None:
    tables = [each.table.seen_as(view) for each in computed]
    try:
        tables = [save_table(each, view, out) for each in computed]
    finally:  # a full disk must not hide the results
        show(tables, format_name)


def conclude(results: Sequence[Result], skip_missing: bool = False) -> None:
    for remark in remarks(results):
        tell(remark)
    if any(result.failure for result in results):
        click.get_current_context().exit(Exit.METHOD_FAILED)
    if any(result.missing for result in results) and not skip_missing:
        click.get_current_context().exit(Exit.DATA_MISSING)


def print_bytes(content: bytes) -> None:
    try:
        click.echo(content, nl=False)
    except OSError as error:
        # Python would complain again as it exits, of what is left in the buffer.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise UserError(
            f"Cannot write to standard output: {error.strerror}. Nothing stored is lost."
        ) from None


def console() -> Console:
    encoding = "utf-8" if os.name == "nt" and sys.stdout.isatty() else sys.stdout.encoding or "utf-8"
    return Console(max(40, shutil.get_terminal_size((100, 24)).columns), encoding)


def print_text(text: str) -> None:
    print_bytes(text.encode(console().encoding, "backslashreplace"))

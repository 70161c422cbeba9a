"""How a computing command ends: tables on standard output and under --out, remarks, an exit status."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from euler_bench.cli import Exit
from euler_bench.errors import UserError
from euler_bench.experiments.naming import Experiment
from euler_bench.experiments.progress import tell
from euler_bench.experiments.runner import Result
from euler_bench.reporting import formats
from euler_bench.reporting.layout import Table
from euler_bench.reporting.remarks import remarks


def show(tables: Sequence[Table], format_name: str, no_paper: bool) -> None:
    print_bytes(_render([table.without_paper() if no_paper else table for table in tables], format_name))


def publish(tables: Sequence[tuple[Table, Experiment]], format_name: str, no_paper: bool, out: Path) -> None:
    """Print the tables, and then save them: a full disk must not hide the results."""
    tables = [(table, experiment) for table, experiment in tables if table.cells]
    try:
        show([table for table, _ in tables], format_name, no_paper)
    finally:
        for table, experiment in tables:
            if no_paper and table != table.without_paper():
                table, experiment = (
                    table.without_paper(),
                    replace(experiment, words=(*experiment.words, "no-paper")),
                )
            save(experiment, out, formats.files(table))


def save(experiment: Experiment, out: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Save, and say where."""
    paths = experiment.save(out, files)
    first, *others = paths
    usual = out / next(iter(files)).format(experiment.name)
    suffixes = [path.suffix for path in others if path.with_suffix("") == first.with_suffix("")]
    beside = f" (also {', '.join(suffixes)})" if suffixes else ""
    kept = f" {usual} is another experiment's, and is kept." if first != usual else ""
    tell(f"Wrote {first}{beside}.{kept}")
    return paths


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


def _render(tables: Sequence[Table], format_name: str) -> bytes:
    if format_name != "text":  # meant for a file or a program, so UTF-8 whatever the console
        return formats.FORMATS[format_name][1](tables).encode(errors="backslashreplace")
    width, encoding = console()
    return formats.text(tables, width, encoding).encode(encoding)


def console() -> tuple[int, str]:
    """The width to wrap text at, and the encoding that `print_bytes` needs for it."""
    encoding = "utf-8" if os.name == "nt" and sys.stdout.isatty() else sys.stdout.encoding
    return max(40, shutil.get_terminal_size((100, 24)).columns), encoding

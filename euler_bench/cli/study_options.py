"""What `figure` and `report` share: their options, and how they end."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from euler_bench.cli.options import with_work_options

if TYPE_CHECKING:
    from euler_bench.studies.evidence import Evidence

# Verdicts are on the paper's experiments, so no option may change a method or a split's size.
_OFFERED = ("seed", "data_dir", "out", "jobs", "scheduler", "force")


def study_options(*extra: str) -> Callable[[click.Command], click.Command]:
    """Add those work options that leave the experiments as they are, and the `extra` ones, to a command."""

    def add(command: click.Command) -> click.Command:
        command.params += [
            click.Option(["--repeats"], type=click.IntRange(1), metavar="N", help="Use at most N splits."),
            click.Option(["--skip-missing"], is_flag=True, help="Exit with 0 when a data set is missing."),
        ]
        return with_work_options(*_OFFERED, *extra)(command)

    return add


def conclude_study(evidence: Evidence, skip_missing: bool) -> None:
    """Make the remarks and exit as `table` does."""
    from euler_bench.api.computing import conclude

    # Some readings are known to give empty codes, which is a finding and needs no advice.
    results = [r for r in evidence.results if r.failure or not (r.missing or r.cell.reading)]
    conclude([*results, *evidence.missing.values()], needs_all_data=not skip_missing)

"""What `figure` and `report` share: their options, and how they end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from euler_bench.cli import Exit
from euler_bench.cli.options import Work, work_options

if TYPE_CHECKING:
    from euler_bench.studies.evidence import Evidence

# Verdicts are on the paper's experiments, so no option may change a method or a split's size.
_OFFERED = ("seed", "data_dir", "out", "jobs", "scheduler", "device", "force")
_ALL_WORK_OPTIONS = work_options(click.Command(None))


def study_options(*extra: str) -> Callable[[click.Command], click.Command]:
    """Add those work options that leave the experiments as they are, and the `extra` ones, to a command."""

    def add(command: click.Command) -> click.Command:
        command.params += [
            click.Option(["--repeats"], type=click.IntRange(1), metavar="N", help="Use at most N splits."),
            *(option for option in _ALL_WORK_OPTIONS.params if option.name in (*_OFFERED, *extra)),
            click.Option(["--skip-missing"], is_flag=True, help="Exit with 0 when a data set is missing."),
        ]
        return command

    return add


def audit_work(options: dict[str, Any]) -> Work:
    return Work.take(_ALL_WORK_OPTIONS.make_context(None, []).params | options)


@contextmanager
def gathering(options: dict[str, Any]) -> Iterator["Evidence"]:
    """On leaving, make the remarks and exit as `table` does."""
    from threadpoolctl import threadpool_limits

    import euler_bench.numerics.threads  # noqa: F401  (loads the libraries whose threads are to be limited)
    from euler_bench.cli.output import conclude
    from euler_bench.experiments.progress import tell
    from euler_bench.studies.evidence import Evidence

    work = audit_work(options)
    evidence = Evidence(work.workspace(), options["full"], work.repeats, work.seed, work.device)
    with threadpool_limits(work.jobs):
        yield evidence
    for advice in evidence.missing.values():
        tell(advice)
    # Some readings are known to give empty codes, which is a finding and needs no advice.
    conclude([r for r in evidence.results if r.failure or not (r.missing or r.cell.reading)])
    if evidence.missing and not options["skip_missing"]:
        click.get_current_context().exit(Exit.DATA_MISSING)

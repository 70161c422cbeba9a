"""`euler-bench run`"""

from typing import Any

import click

from euler_bench.cli.data_options import data_options, take_protocols
from euler_bench.cli.options import take_options, view_options, with_reading, work_options


@click.command(short_help="Run protocols, or the methods on your own data.")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@with_reading
@work_options
@view_options
@data_options
def run(names: tuple[str, ...], format_name: str, **given: Any) -> None:
    """Run each PROTOCOL, a name from `list` or a YAML file; or run on your own images with --data.

    Only what is not yet stored under --out is computed.

    \b
      euler-bench run orl yaleb --train-per-class 3,4,5 --add-method Ours=mine.py:Mine --transpose
    """
    from euler_bench.api.plans import run_plan
    from euler_bench.cli.output import publish

    options = take_options(given)
    publish([run_plan(take_protocols(names, given), options)], options, format_name)

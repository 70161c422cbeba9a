"""`euler-bench run`"""

from typing import Any

import click

from euler_bench.cli.data_options import data_options, take_protocols
from euler_bench.cli.options import reading_option, take_options, take_view, view_options, work_options


@click.command(short_help="Run protocols, or the methods on your own data.")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@reading_option
@work_options
@view_options
@data_options
def run(names: tuple[str, ...], format_name: str, **given: Any) -> None:
    """Run each PROTOCOL, a name from `list` or a YAML file; or run on your own images with --data.

    Only what is not yet stored under --out is computed.

    \b
      euler-bench run orl yaleb --train-per-class 3,4,5 --add-method Ours=mine.py:Mine --transpose
    """
    from euler_bench.api.computing import compute_protocols
    from euler_bench.cli.output import conclude, publish

    options = take_options(given)
    computed = compute_protocols(take_protocols(names, given), options)
    publish([computed], format_name, take_view(given), options.workspace.out)
    conclude(computed.results)

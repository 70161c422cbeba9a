"""`euler-bench sweep`"""

from typing import Any

import click

from euler_bench.cli.data_options import data_options, take_protocols
from euler_bench.cli.options import reading_option, take_options, take_view, view_options, work_options


@click.command(short_help="Vary parameters over a grid, with a table and a plot.")
@click.argument("words", metavar="[PROTOCOL] NAME=V1,V2...", nargs=-1)
@reading_option
@work_options
@view_options
@data_options
def sweep(words: tuple[str, ...], format_name: str, **given: Any) -> None:
    """Run PROTOCOL, or your own --data, at each value of NAME, which is any name that --set takes.

    Several names make a grid. The plot goes to the `figures` folder under --out.

    \b
      euler-bench sweep coil20 gamma=0.1,0.5,1.9 --method euler-src
      euler-bench sweep digits corruption=pixels,block level=0,0.2,0.4
    """
    from euler_bench.api.computing import compute_sweep
    from euler_bench.cli.output import conclude, publish
    from euler_bench.experiments.sweep import parse_axes
    from euler_bench.protocols.documents import is_yaml
    from euler_bench.reporting.table import OPTIMISTIC

    options = take_options(given)
    names = [word for word in words[:1] if "=" not in word or is_yaml(word)]
    protocol, *others = take_protocols(names, given)
    if others or len(words) == len(names):
        raise click.UsageError("Give one protocol and what to vary, as in `sweep digits gamma=0.1,0.5,1.9`.")
    computed = compute_sweep(protocol, parse_axes(words[len(names) :]), options)
    publish([computed], format_name, take_view(given), options.workspace.out)
    if format_name in ("csv", "json"):  # they have no place for a note
        options.workspace.tell(OPTIMISTIC)
    conclude(computed.results)

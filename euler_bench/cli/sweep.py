"""`euler-bench sweep`"""

from itertools import takewhile
from typing import Any

import click

from euler_bench.cli.data_options import data_options, take_protocols
from euler_bench.cli.options import take_options, view_options, with_reading, work_options


@click.command(short_help="Vary parameters over a grid, with a table and a plot.")
@click.argument("words", metavar="[PROTOCOL]... NAME=V1,V2...", nargs=-1)
@with_reading
@work_options
@view_options
@data_options
def sweep(words: tuple[str, ...], format_name: str, **given: Any) -> None:
    """Run each PROTOCOL, or your own --data, at each value of NAME, which is any name that --set takes.

    Several names make a grid. The plot goes to the `figures` folder under --out.

    \b
      euler-bench sweep coil20 gamma=0.1,0.5,1.9 --method euler-src
      euler-bench sweep digits corruption=pixels,block level=0,0.2,0.4
    """
    from euler_bench.api.plans import OPTIMISTIC, run_plan
    from euler_bench.cli.output import publish
    from euler_bench.experiments.settings import parse_grid
    from euler_bench.protocols.documents import is_yaml

    options = take_options(given)
    names = list(takewhile(lambda word: "=" not in word or is_yaml(word), words))
    if len(words) == len(names):
        raise click.UsageError("Give a protocol and what to vary, as in `sweep digits gamma=0.1,0.5,1.9`.")
    grid = parse_grid(words[len(names) :])
    publish([run_plan(take_protocols(names, given), options, grid)], options, format_name)
    if format_name in ("csv", "json"):  # they have no place for a note
        options.workspace.tell(OPTIMISTIC)

"""`euler-bench sweep`"""

from typing import Any

import click

from euler_bench.cli.data_options import data_options, data_spec
from euler_bench.cli.options import Work, format_option, reading_option, work_options
from euler_bench.cli.run import choose_protocol, protocol_cells, protocol_variant
from euler_bench.errors import UserError


@click.command(short_help="Vary parameters over a grid, with a table and a plot.")
@click.argument("words", metavar="[PROTOCOL] NAME=V1,V2...", nargs=-1)
@reading_option
@work_options
@format_option
@data_options
def sweep(words: tuple[str, ...], format_name: str, **options: Any) -> None:
    """Run PROTOCOL, or your own --data, at each value of NAME, which is any name that --set takes.

    Several names make a grid. The plot goes to the `figures` folder under --out.

    \b
      euler-bench sweep coil20 gamma=0.1,0.5,1.9 --method euler-src
      euler-bench sweep digits corruption=pixels,block level=0,0.2,0.4
    """
    from euler_bench.cli.output import conclude, publish, save
    from euler_bench.experiments.naming import Experiment
    from euler_bench.experiments.runner import compute
    from euler_bench.experiments.sweep import parse_axes, sweep_cells
    from euler_bench.protocols.documents import is_yaml
    from euler_bench.reporting import plots
    from euler_bench.reporting.sweep import OPTIMISTIC, sweep_figure, sweep_table
    from euler_bench.reporting.table import under_reading

    work = Work.take(options)
    name = words[0] if words and ("=" not in words[0] or is_yaml(words[0])) else None
    protocol, axes = choose_protocol(name, data_spec(options)), parse_axes(words[bool(name) :])
    if not axes:
        raise click.UsageError("Say what to vary, as in `euler-bench sweep digits gamma=0.1,0.5,1.9`.")
    for key in axes.keys() & work.settings().keys():
        raise UserError(f"{key} is both swept and set by an option. Keep one.")
    workspace = work.workspace()
    unswept = protocol_cells(protocol, work, workspace)
    points, cells = zip(*sweep_cells(unswept, axes), strict=True)
    results = compute(cells, workspace)
    table = under_reading(sweep_table(points, results), work.reading)
    experiment = Experiment.of(
        [table.name, *protocol_variant(protocol, unswept, work)], results, workspace.out
    )
    publish([(table, experiment)], format_name, False, workspace.out)
    if format_name in ("csv", "json"):  # they have no place for a note
        workspace.tell(OPTIMISTIC)
    if any(result.records for result in results):
        save(experiment, workspace.out, plots.files(sweep_figure(table, axes)))
    conclude(results)

"""`euler-bench errors`"""

from typing import Any

import click

from euler_bench.cli.data_options import data_options, take_protocols
from euler_bench.cli.options import take_options, with_reading, work_options


@click.command(short_help="Show where methods go wrong.")
@click.argument("names", metavar="[PROTOCOL]", nargs=-1)
@with_reading
@work_options
@data_options
def errors(names: tuple[str, ...], **given: Any) -> None:
    """Print each method's accuracy by condition, and its worst classes. What is not yet stored is computed.

    Under --out it saves every prediction by file name, the confusion matrices, and sheets of misclassified
    images. Mind a data set's licence before you share its sheet.

    \b
      euler-bench errors ar-exp3 --method src
    """
    from euler_bench.api.computing import conclude
    from euler_bench.api.error_analysis import find_errors
    from euler_bench.cli.output import console, print_text
    from euler_bench.reporting.mistakes import error_layouts

    options = take_options(given)
    found, results = find_errors(take_protocols(names, given), options)
    if found:
        print_text(console().text(error_layouts(found)))
    conclude(results)

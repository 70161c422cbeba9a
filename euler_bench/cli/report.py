"""`euler-bench report`"""

from typing import Any

import click

from euler_bench.cli.options import take_options
from euler_bench.cli.study_options import conclude_study, study_options


@study_options("add_methods")
@click.command(short_help="Write one HTML page on what holds of the paper.")
@click.option(
    "--full",
    is_flag=True,
    help="Run the readings on every split, and add the tables tuned, extended and rivals.",
)
@click.option("--faces", is_flag=True, help="Include the figures that show images from the data sets.")
def report(full: bool, faces: bool, skip_missing: bool, **given: Any) -> None:
    """Write report.html and report.md in a folder under --out, running what is not yet stored.

    The report has Tables 3-6, a verdict on each cell and on each of the paper's claims, the figures, and the
    other readings. The page is one file, and holds no image from a data set unless you give --faces.
    """
    from euler_bench.api.studies import gathering, write_report
    from euler_bench.cli.output import print_bytes

    options = take_options(given)
    with gathering(options, full) as evidence:
        print_bytes(b"".join(bytes(path) + b"\n" for path in write_report(evidence, options, faces)))
    conclude_study(evidence, skip_missing)

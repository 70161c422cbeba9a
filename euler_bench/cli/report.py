"""`euler-bench report`"""

from dataclasses import replace
from typing import Any

import click

from euler_bench.cli.audit_options import audit_options, audit_work, gathering
from euler_bench.cli.options import Work

_LONGER_TABLES = ("tuned", "extended")


@audit_options("added_methods")
@click.command(short_help="Write one HTML page on what holds of the paper.")
@click.option(
    "--full", is_flag=True, help="Run the readings on every split, and add the tuned and extended tables."
)
@click.option("--faces", is_flag=True, help="Include the figures that show images from the data sets.")
def report(faces: bool, **options: Any) -> None:
    """Write report/report.html and report/report.md under --out, running what is not yet stored.

    The report has Tables 3-6, a verdict on each cell and on each of the paper's claims, the figures, and the
    other readings. The page is one file, and holds no image from a data set unless you give --faces.
    """
    from euler_bench.cli.output import print_bytes
    from euler_bench.cli.table import table_cells
    from euler_bench.protocols.paper import table_shapes
    from euler_bench.reporting.report.contents import Request, build_report
    from euler_bench.reporting.report.rendering import write_report

    work, full = audit_work(options), options["full"]
    names = [
        name for name, shape in table_shapes().items() if shape.in_paper or (full and name in _LONGER_TABLES)
    ]
    # The evidence applies --repeats, as a limit.
    request = Request(table_cells(names, replace(work, repeats=None)), faces, _command(work, full, faces))
    with gathering(options) as evidence:
        paths = write_report(build_report(evidence, request), evidence.workspace.out / "report")
        print_bytes(b"".join(bytes(path) + b"\n" for path in paths))


def _command(work: Work, full: bool, faces: bool) -> str:
    """Without the options that hold a path or an address."""
    words = ["euler-bench report", *["--full"] * full, *["--faces"] * faces]
    words += [f"--{key} {value}" for key, value in work.settings().items()]
    words += [f"--device {work.device}"] * (work.device != "cpu")
    return " ".join([*words, *["--add-method …"] * len(work.added_methods)])

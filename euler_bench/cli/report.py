"""`euler-bench report`"""

from dataclasses import replace
from typing import Any

import click

from euler_bench.cli.options import Work
from euler_bench.cli.study_options import audit_work, gathering, study_options

_LONGER_TABLES = ("tuned", "extended")


@study_options("added_methods")
@click.command(short_help="Write one HTML page on what holds of the paper.")
@click.option(
    "--full", is_flag=True, help="Run the readings on every split, and add the tuned and extended tables."
)
@click.option("--faces", is_flag=True, help="Include the figures that show images from the data sets.")
def report(faces: bool, **options: Any) -> None:
    """Write report.html and report.md in a folder under --out, running what is not yet stored.

    The report has Tables 3-6, a verdict on each cell and on each of the paper's claims, the figures, and the
    other readings. The page is one file, and holds no image from a data set unless you give --faces.
    """
    from euler_bench.cli.output import print_bytes, save
    from euler_bench.cli.table import table_cells
    from euler_bench.experiments.naming import Experiment
    from euler_bench.protocols.paper import table_shapes
    from euler_bench.studies.report.contents import Request, build_report
    from euler_bench.studies.report.rendering import report_files

    work, full = audit_work(options), options["full"]
    names = [
        name for name, shape in table_shapes().items() if shape.in_paper or (full and name in _LONGER_TABLES)
    ]
    # The evidence applies --repeats, as a limit.
    request = Request(table_cells(names, replace(work, repeats=None)), faces, _command(work, full, faces))
    with gathering(options) as evidence:
        files, out = report_files(build_report(evidence, request)), evidence.workspace.out
        words = ["report", *(word for word, given in (("full", full), ("faces", faces)) if given)]
        cells = [cell for group in request.tables.values() for cell in group]
        usual = [method for name in names for method in table_shapes()[name].methods]
        words += replace(work, repeats=None, seed=None, device="cpu").variant(cells, usual, ())
        words += [f"{key}_{value}" for key, value in work.settings().items()]
        words += [] if work.device == "cpu" else [work.device]
        paths = save(Experiment.of(words, evidence.results, out), out, files)
        print_bytes(b"".join(bytes(path) + b"\n" for path in paths[:2]))


def _command(work: Work, full: bool, faces: bool) -> str:
    """Without the options that hold a path or an address."""
    words = ["euler-bench report", *["--full"] * full, *["--faces"] * faces]
    words += [f"--{key} {value}" for key, value in work.settings().items()]
    words += [f"--device {work.device}"] * (work.device != "cpu")
    return " ".join([*words, *["--add-method …"] * len(work.added_methods)])

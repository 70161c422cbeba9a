"""`euler-bench figure`"""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from euler_bench.cli.study_options import gathering, study_options
from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.studies.study_figure import StudyFigure


@study_options()
@click.command(short_help="Draw the paper's figures, and ours, as PNG and PDF.")
@click.argument("names", metavar="[1-9|agreement|readings|robustness]...", nargs=-1)
@click.option("--all", "all_figures", is_flag=True, help="Every figure.")
@click.option("--full", is_flag=True, help="For `readings`: run on every split. Takes much longer.")
def figure(names: tuple[str, ...], all_figures: bool, **options: Any) -> None:
    """Draw figures under --out, and print their captions and numbers. What is not yet stored is computed.

    \b
    1           nearest images under the two distances, with Tables 1-2
    2, 3, 4, 5  samples of AR, COIL-20, PIE and LFWCrop
    6           accuracy against gamma on COIL-20
    7           Algorithm 1's objective, step by step
    8, 9        occluded faces, as Euler SRC and SRC recover them
    agreement   measured against published accuracy
    readings    how each reading of the paper moves the cells
    robustness  accuracy as the test images are corrupted

    Figures 1-5, 8 and 9 show images from the data sets: mind their licences before you share them.
    """
    from euler_bench.cli.output import print_bytes, save
    from euler_bench.experiments.progress import tell
    from euler_bench.reporting import plots
    from euler_bench.studies.figures import FIGURES

    chosen = _chosen([*(FIGURES if all_figures else ()), *names], FIGURES)
    with gathering(options) as evidence:
        for name in chosen:
            if exhibit := FIGURES[name](evidence):
                words = [f"figure-{name}", *(["full"] if evidence.full and name == "readings" else [])]
                print_bytes(_described(exhibit))
                experiment = evidence.experiment(words, exhibit.protocols)
                save(experiment, evidence.workspace.out, plots.files(exhibit.draw()))
            else:
                tell(f"Figure {name} is left out: there are no results to draw.")


def _chosen(names: list[str], known: Iterable[str]) -> list[str]:
    from euler_bench.protocols.documents import suggestion

    if not names:
        raise click.UsageError(f"Name a figure ({', '.join(known)}), or give --all.")
    for name in names:
        if name.lower() not in known:
            raise UserError(f"There is no figure '{name}'. {suggestion(name, known)}")
    return list(dict.fromkeys(map(str.lower, names)))


def _described(exhibit: "StudyFigure") -> bytes:
    from euler_bench.cli.output import console
    from euler_bench.reporting.plain import as_text

    width, encoding = console()
    parts = [textwrap.fill(f"{exhibit.title}. {exhibit.caption}", width) + "\n"]
    parts += [as_text(table, width, encoding) for table in exhibit.tables]
    return ("\n".join(parts) + "\n").encode(encoding, "backslashreplace")

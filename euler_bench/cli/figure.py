"""`euler-bench figure`"""

import textwrap
from typing import Any

import click

from euler_bench.cli.options import take_options
from euler_bench.cli.study_options import conclude_study, study_options


@study_options()
@click.command(short_help="Draw the paper's figures, and ours, as PNG and PDF.")
@click.argument("names", metavar="[1-9|agreement|readings|robustness|noise]...", nargs=-1)
@click.option("--all", "all_figures", is_flag=True, help="Every figure.")
@click.option("--full", is_flag=True, help="For `readings`: run on every split. Takes much longer.")
def figure(names: tuple[str, ...], all_figures: bool, full: bool, skip_missing: bool, **given: Any) -> None:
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
    noise       Euler SRC against gamma, under two kinds of noise

    Figures 1-5, 8 and 9 show images from the data sets: mind their licences before you share them.
    """
    from euler_bench.api.studies import draw_figures, gathering
    from euler_bench.cli.output import console, print_text
    from euler_bench.studies.figures import FIGURES

    if not (names or all_figures):
        raise click.UsageError(f"Name a figure ({', '.join(FIGURES)}), or give --all.")
    options = take_options(given)
    with gathering(options, full) as evidence:
        for each in draw_figures([*FIGURES, *names] if all_figures else names, evidence, options):
            caption = (
                textwrap.fill(" ".join([f"{each.title}.", each.caption, *each.caveats]), console().width)
                + "\n"
            )
            print_text("\n".join([caption, *(console().text([table]) for table in each.tables)]) + "\n")
    conclude_study(evidence, skip_missing)

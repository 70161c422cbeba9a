"""The options that computing commands share."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from euler_bench.cli import ARGUMENTS
from euler_bench.shipped import FORMATS

if TYPE_CHECKING:
    from euler_bench.api.options import Options


data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="EULER_BENCH_DATA",
    default="datasets",
    help="One subfolder a data set.  [default: $EULER_BENCH_DATA, else ./datasets]",
)

with_reading = click.option(
    "--reading",
    metavar="NAME",
    help="Another reading of the paper: a name from `list`, or a YAML file.",
)


def _each(kind: click.ParamType) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], list[Any]]:
    """Return the callback of an option that takes a list with commas, and may be repeated."""

    def convert(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[Any]:
        return [
            kind.convert(word.strip(), option, context)
            for text in texts
            for word in text.rstrip(",").split(",")
        ]

    return convert


out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="Where records and tables are stored.  [default: ./results]",
)

_WORK_OPTIONS = (
    click.option(
        "--method",
        "methods",
        multiple=True,
        metavar="[LABEL=]SPEC",
        help="Run only these: a name from `list`, module:Class, file.py:Class, a YAML file, or a .mat or "
        ".npz file of predictions. Repeatable.",
    ),
    click.option(
        "--add-method",
        "add_methods",
        multiple=True,
        metavar="[LABEL=]SPEC",
        help="Add a method to the usual ones. Repeatable.",
    ),
    click.option(
        "--preprocess",
        multiple=True,
        type=click.Choice(["pca", "downsample", "random", "none"], case_sensitive=False),
        help="random is a seeded Gaussian projection. Repeatable.  [default: pca and downsample]",
    ),
    click.option(
        "--set",
        multiple=True,
        metavar="NAME=VALUE",
        help="Override a parameter, as in alpha=0.01, euler-src.gamma=1 or dimensions=54. Repeatable.",
    ),
    click.option("--repeats", type=click.IntRange(1), metavar="N", help="The number of splits."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="Of the random splits."),
    click.option(
        "--train-per-class",
        multiple=True,
        callback=_each(click.IntRange(1)),
        metavar="N,...",
        help="Train on N of each class.",
    ),
    click.option(
        "--train-fraction",
        multiple=True,
        callback=_each(click.FLOAT),
        metavar="F,...",
        help="Train on this fraction of each class.",
    ),
    data_dir_option,
    out_option,
    click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Cores to use, as far as memory allows.  [default: all]",
    ),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster, as in tcp://HOST:8786."
    ),
    click.option("--force", is_flag=True, help="Recompute what is stored."),
)

_VIEW_OPTIONS = (
    click.option(
        "--format",
        "format_name",
        type=click.Choice(list(FORMATS), case_sensitive=False),
        default="text",
        help="tabular is LaTeX without the float.  [default: text]",
    ),
    click.option(
        "--transpose/--no-transpose",
        default=None,
        help="Methods down the side.  [default: when there are many]",
    ),
    click.option(
        "--show",
        type=click.Choice(["accuracy", "class-mean", "time"]),
        help="What the cells hold. class-mean counts every class alike.  [default: accuracy]",
    ),
    click.option("--stats", is_flag=True, help="Also print the paired differences."),
    click.option("--no-paper", is_flag=True, help="Leave out the published figures."),
    click.option(
        "--caption", metavar="TEXT", help="In place of the title. Start it with latex: to write LaTeX."
    ),
    click.option("--label", metavar="TEXT", help="The float's label in LaTeX.  [default: tab:FILE]"),
)


def work_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the options that `take_options` reads."""
    for option in reversed(_WORK_OPTIONS):
        option(command)
    return command


def with_work_options(*names: str) -> Callable[[click.Command], click.Command]:
    """Add some of them to a finished command."""

    def add(command: click.Command) -> click.Command:
        command.params += [each for each in work_options(click.Command(None)).params if each.name in names]
        return command

    return add


def view_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `format_name`, and the options on what a table shows."""
    for option in reversed(_VIEW_OPTIONS):
        option(command)
    return command


def take_options(given: dict[str, Any]) -> Options:
    """Remove the shared options from those that a command was given, and return them."""
    from euler_bench.api.options import Options
    from euler_bench.experiments.settings import parse_setting
    from euler_bench.reporting.table import View

    keywords = {key: given.pop(key) for key in (*Options.model_fields, *View.model_fields) if key in given}
    keywords["set"] = dict(map(parse_setting, keywords.get("set", ())))
    command = shlex.join(["euler-bench", *click.get_current_context().meta[ARGUMENTS]])
    return Options.of(keywords | {"command": command})

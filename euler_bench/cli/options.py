"""The options that computing commands share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import click

from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.experiments.runner import Workspace
    from euler_bench.experiments.tasks import Executor
    from euler_bench.protocols.cell import Cell
    from euler_bench.protocols.method import Method
    from euler_bench.protocols.protocol import Preprocess

Command = TypeVar("Command", bound=Callable[..., Any])

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="EULER_BENCH_DATA",
    default="datasets",
    help="One subfolder a data set.  [default: $EULER_BENCH_DATA, else ./datasets]",
)

reading_option = click.option(
    "--reading",
    metavar="NAME",
    help="Another reading of the paper: a name from `list`, or a YAML file.",
)


def _device_name(context: click.Context, option: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"cpu|cuda(:\d+)?", name.lower()):
        raise click.BadParameter(f"write cpu, cuda or cuda:N, not {name!r}.")
    return name.lower()


_WORK_OPTIONS = (
    click.option(
        "--method",
        "methods",
        multiple=True,
        metavar="[LABEL=]SPEC",
        help="Run only these: a name from `list`, module:Class, file.py:Class or a YAML file. Repeatable.",
    ),
    click.option(
        "--add-method",
        "added_methods",
        multiple=True,
        metavar="[LABEL=]SPEC",
        help="Add a method to the usual ones. Repeatable.",
    ),
    click.option(
        "--preprocess",
        multiple=True,
        type=click.Choice(["pca", "downsample", "none"], case_sensitive=False),
        help="Repeatable.  [default: pca and downsample]",
    ),
    click.option(
        "--set",
        "assignments",
        multiple=True,
        metavar="NAME=VALUE",
        help="Override a parameter, as in alpha=0.01, euler-src.gamma=1 or dimensions=54. Repeatable.",
    ),
    click.option("--repeats", type=click.IntRange(1), metavar="N", help="The number of splits."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="Of the random splits."),
    click.option("--train-per-class", type=click.IntRange(1), metavar="N", help="Train on N of each class."),
    click.option("--train-fraction", type=float, metavar="F", help="Train on this fraction of each class."),
    data_dir_option,
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        default="results",
        help="Where records and tables are stored.  [default: ./results]",
    ),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]"),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster, as in tcp://HOST:8786."
    ),
    click.option(
        "--device",
        default="cpu",
        callback=_device_name,
        metavar="cpu|cuda|cuda:N",
        help="Where PCA, ADMM and kernels run. cuda is untested on hardware.  [default: cpu]",
    ),
    click.option("--force", is_flag=True, help="Recompute what is stored."),
)

format_option = click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "markdown", "csv", "json", "latex"], case_sensitive=False),
    default="text",
    show_default=True,
)


def work_options(command: Command) -> Command:
    """Add the options that `Work.take` reads."""
    for option in reversed(_WORK_OPTIONS):
        option(command)
    return command


def output_options(command: Command) -> Command:
    """Add `format_name` and `no_paper`."""
    no_paper = click.option("--no-paper", is_flag=True, help="Leave out the paper's figures.")
    return format_option(no_paper(command))


@dataclass(frozen=True)
class Work:
    """What to compute, and where."""

    methods: tuple[str, ...]
    added_methods: tuple[str, ...]
    preprocess: tuple["Preprocess", ...]
    assignments: tuple[str, ...]
    repeats: int | None
    seed: int | None
    train_per_class: int | None
    train_fraction: float | None
    data_dir: Path
    out: Path
    jobs: int | None
    force: bool
    scheduler: str | None = None
    device: str = "cpu"
    reading: str | None = None

    @classmethod
    def take(cls, options: dict[str, Any]) -> Self:
        """Remove the work options from a command's keyword arguments."""
        return cls(**{field.name: options.pop(field.name) for field in fields(cls) if field.name in options})

    def workspace(self) -> "Workspace":
        from euler_bench.experiments.runner import Workspace

        return Workspace(self.data_dir.expanduser(), self.out.expanduser(), self.force, self._executor())

    def _executor(self) -> "Executor":
        if self.scheduler is not None:  # then it is the workers that need the device
            from euler_bench.experiments.executors.dask_client import ClusterExecutor

            return ClusterExecutor(self.scheduler)
        from euler_bench.experiments.executors.local import LocalExecutor
        from euler_bench.numerics.devices import find_device

        try:
            find_device(self.device)
        except ValueError as error:
            raise UserError(f"--{error}") from None
        return LocalExecutor(self.jobs)

    def adjust(self, cells: "list[Cell]") -> "list[Cell]":
        """The cells under --reading, then the settings, and on --device."""
        from euler_bench.experiments.readings import apply_reading
        from euler_bench.experiments.settings import apply_settings
        from euler_bench.protocols.reading import find_reading

        if self.reading is not None:
            cells = apply_reading(cells, find_reading(self.reading))
        return [replace(cell, device=self.device) for cell in apply_settings(cells, self.settings())]

    def settings(self) -> dict[str, Any]:
        from euler_bench.experiments.settings import SPLIT_KEYS, parse_setting

        named = {key: getattr(self, key) for key in ("repeats", "seed", *SPLIT_KEYS)}
        given = {key: value for key, value in named.items() if value is not None}
        return given | dict(map(parse_setting, self.assignments))

    def variant(
        self, cells: "Sequence[Cell]", methods: "Sequence[str]", preprocess: "Sequence[Preprocess]"
    ) -> list[str]:
        """Words for what the options have changed in the cells, given the usual methods and steps."""
        from euler_bench.protocols.method import METHODS
        from euler_bench.reporting.layout import spelt

        words = list(dict.fromkeys(cell.reading.name for cell in cells if cell.reading))
        if self.preprocess and (steps := tuple(dict.fromkeys(c.preprocess for c in cells))) != tuple(
            preprocess
        ):
            words += steps
        chosen = {cell.method.name: cell.method for cell in cells}
        names = [name if name in METHODS.names() else method.label for name, method in chosen.items()]
        if list(chosen)[: len(methods)] != list(methods) and self.methods:
            words += names
        elif added := [word for word, name in zip(names, chosen, strict=True) if name not in methods]:
            words += ["with", *added]
        changed = {key for cell in cells for key, _ in cell.changes}
        for key, value in sorted(self.settings().items()):
            if key.rpartition(".")[2] in changed:
                words.append(spelt({key: value}))
        return words if self.device == "cpu" else [*words, self.device]

    def choose_methods(self, usual: "tuple[Method, ...]") -> "tuple[Method, ...]":
        from euler_bench.protocols.method import distinct_methods, find_method

        chosen = [find_method(spec) for spec in self.methods] or usual
        added = [find_method(spec, source="--add-method") for spec in self.added_methods]
        return distinct_methods([*chosen, *added])

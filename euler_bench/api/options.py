"""What to compute and where: the options that the commands and the Python calls share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
)

from euler_bench.errors import UserError
from euler_bench.experiments.executors.local import LocalExecutor
from euler_bench.experiments.readings import apply_reading
from euler_bench.experiments.runner import Workspace
from euler_bench.experiments.settings import SPLIT_KEYS, apply_settings
from euler_bench.experiments.tasks import Executor
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import setting_key, validate
from euler_bench.protocols.entry import Method
from euler_bench.protocols.method import METHODS, distinct_methods, find_method
from euler_bench.protocols.protocol import Preprocess
from euler_bench.protocols.reading import find_reading
from euler_bench.reporting.wording import spelt, spelt_value

_MOST_NAMED = 4  # methods in a file's name
_AS_ON_THE_COMMAND_LINE = {"method": "methods", "add_method": "add_methods"}


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays, ranges and tuples, as JSON would have them."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, range | tuple | list):
        return list(map(plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def _distinct(given: Any) -> list[Any]:
    values = plain(given)
    return [v for n, v in enumerate(values) if v not in values[:n]] if isinstance(values, list) else [values]


def _labelled(methods: Any) -> list[tuple[str, Any]]:
    if isinstance(methods, Mapping) and not (
        "estimator" in methods or {"features", "base"} <= methods.keys()
    ):
        return [(str(label), method) for label, method in methods.items()]
    return [("", method) for method in (methods if isinstance(methods, list | tuple) else [methods])]


Several = BeforeValidator(_distinct)
Methods = Annotated[tuple[tuple[str, Any], ...], BeforeValidator(_labelled)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    methods: Methods = ()
    add_methods: Methods = ()
    preprocess: Annotated[tuple[Preprocess, ...], Several] = ()
    set: Annotated[dict[str, Any], BeforeValidator(plain)] = {}
    reading: Annotated[str, BeforeValidator(str)] | None = None
    repeats: PositiveInt | None = None
    seed: NonNegativeInt | None = None
    train_per_class: Annotated[tuple[PositiveInt, ...], Several] = ()
    train_fraction: Annotated[tuple[float, ...], Several] = ()
    data_dir: Path = Field(default_factory=lambda: Path(os.environ.get("EULER_BENCH_DATA") or "datasets"))
    out: Path | None = Path("results")
    jobs: PositiveInt | None = None
    scheduler: str | None = None
    force: bool = False
    command: str = Field(default="", exclude=True)  # as a stored run is to quote it

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """None leaves an option as it is, except that `out=None` stores nothing."""
        given = {key: value for key, value in keywords.items() if value is not None or key == "out"}
        return validate(
            cls, {_AS_ON_THE_COMMAND_LINE.get(key, key): value for key, value in given.items()}, ""
        )

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(
            self.data_dir.expanduser(), self.out and self.out.expanduser(), self.force, self._executor()
        )

    def _executor(self) -> Executor:
        if self.scheduler is not None:
            from euler_bench.experiments.executors.dask_client import ClusterExecutor

            return ClusterExecutor(self.scheduler)
        return LocalExecutor(self.jobs)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that have one value."""
        named: dict[str, Any] = {"repeats": self.repeats, "seed": self.seed}
        named |= {key: sizes[0] for key in SPLIT_KEYS if len(sizes := getattr(self, key)) == 1}
        given = {key: value for key, value in named.items() if value is not None}
        return given | {setting_key(key): value for key, value in self.set.items()}

    @property
    def sizes(self) -> dict[str, Sequence[Any]]:
        """The training sizes, if there are several."""
        sizes = {key: values for key in SPLIT_KEYS if len(values := getattr(self, key)) > 1}
        if sizes and sum(key in given for key in SPLIT_KEYS for given in (sizes, self.settings)) > 1:
            raise UserError("Give the training sizes once, with --train-per-class or with --train-fraction.")
        return sizes

    def adjust(self, cells: Iterable[Cell]) -> list[Cell]:
        """The cells under the reading, and then the settings."""
        if self.reading is not None:
            cells = apply_reading(cells, find_reading(self.reading))
        return apply_settings(cells, self.settings)

    @cached_property
    def named_methods(self) -> tuple[list[Method], list[Method]]:
        """Those that replace the usual ones, and those that are added."""
        return (
            [_find_any_method(*each, "--method") for each in self.methods],
            [_find_any_method(*each, "--add-method") for each in self.add_methods],
        )

    def choose_methods(self, usual: Iterable[Method]) -> tuple[Method, ...]:
        chosen, added = self.named_methods
        return distinct_methods([*(chosen or usual), *added])

    def variant(
        self, cells: Sequence[Cell], methods: Sequence[str], preprocess: Sequence[Preprocess]
    ) -> list[str]:
        """Words for what the options have changed in the cells, given the usual methods and steps."""
        words = list(dict.fromkeys(cell.reading.name for cell in cells if cell.reading))
        steps = tuple(dict.fromkeys(cell.preprocess for cell in cells))
        if self.preprocess and steps != tuple(preprocess):
            words += steps
        words += self.method_words(cells, methods)
        changed = {key for cell in cells for key, _ in cell.changes}
        for key, value in sorted(self.settings.items()):
            if key.rpartition(".")[2] in changed:
                words.append(spelt({key: value}))
        words += ["_".join([key, *map(spelt_value, values)]) for key, values in self.sizes.items()]
        return words

    def method_words(self, cells: Sequence[Cell], usual: Sequence[str]) -> list[str]:
        built_in = METHODS.names()
        words = {c.method.name: c.method.name if c.method.name in built_in else c.method.label for c in cells}
        if self.methods and list(words)[: len(usual)] != list(usual):
            return _briefly(list(words.values()))
        added = [word for name, word in words.items() if name not in usual]
        return ["with", *_briefly(added)] if added else []


def _briefly(methods: list[str]) -> list[str]:
    return methods if len(methods) <= _MOST_NAMED else [f"{len(methods)}_methods"]


def _find_any_method(label: str, given: Any, source: str) -> Method:
    """From text as on the command line, an estimator, or an entry as in YAML with either."""
    if isinstance(given, str | Path):
        return find_method(str(given), source=source).labelled(label)
    from euler_bench.protocols.objects import method_of_objects  # slow: imports scikit-learn

    return method_of_objects(given if isinstance(given, Mapping) else {"estimator": given}).labelled(label)

"""The options that the commands and the Python calls share."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt

from euler_bench.data.wording import distinct
from euler_bench.errors import UserError
from euler_bench.experiments.executors.local import LocalExecutor
from euler_bench.experiments.runner import Workspace
from euler_bench.experiments.settings import SPLIT_KEYS
from euler_bench.experiments.tasks import Executor
from euler_bench.protocols.documents import as_list, setting_key, validate
from euler_bench.protocols.entry import Method
from euler_bench.protocols.method import find_method
from euler_bench.protocols.protocol import Preprocess
from euler_bench.protocols.reading import Reading, find_reading
from euler_bench.reporting.table import View

_AS_ON_THE_COMMAND_LINE = {"method": "methods", "add_method": "add_methods"}


def plain(value: Any) -> Any:
    """Return NumPy's numbers and arrays, ranges, tuples and paths as JSON would have them."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, range | tuple | list):
        return list(map(plain, value))
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _find_methods(given: Any, source: str) -> list[Method]:
    """Return the entries of one method, a list of methods, or a dict of them by label."""
    is_entry = isinstance(given, Mapping) and ("estimator" in given or {"features", "base"} <= given.keys())
    if isinstance(given, Mapping) and not is_entry:
        return [_find_method(each, source).labelled(str(label)) for label, each in given.items()]
    return [_find_method(each, source) for each in (given if isinstance(given, list | tuple) else [given])]


def _find_method(given: Any, source: str) -> Method:
    if isinstance(given, str | Path):
        return find_method(str(given), source=source)
    from euler_bench.protocols.objects import method_of_objects  # slow: imports scikit-learn

    return method_of_objects(given if isinstance(given, Mapping) else {"estimator": given})


Several = BeforeValidator(lambda given: distinct(as_list(plain(given))))


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    methods: tuple[Method, ...] = ()
    add_methods: tuple[Method, ...] = ()
    preprocess: Annotated[tuple[Preprocess, ...], Several] = ()
    set: Annotated[dict[str, Any], BeforeValidator(plain)] = {}
    reading: Annotated[Reading, BeforeValidator(lambda name: find_reading(str(name)))] | None = None
    repeats: PositiveInt | None = None
    seed: NonNegativeInt | None = None
    train_per_class: Annotated[tuple[PositiveInt, ...], Several] = ()
    train_fraction: Annotated[tuple[float, ...], Several] = ()
    data_dir: Path = Field(default_factory=lambda: Path(os.environ.get("EULER_BENCH_DATA") or "datasets"))
    out: Path | None = Path("results")
    jobs: PositiveInt | None = None
    scheduler: str | None = None
    force: bool = False
    view: View = Field(default=View(), exclude=True)
    command: str = Field(default="", exclude=True)  # as a stored run is to quote it

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """Read keywords, those of the view included. None leaves an option unset, but `out=None` is kept."""
        given = {
            _AS_ON_THE_COMMAND_LINE.get(key, key): value
            for key, value in keywords.items()
            if value is not None or key == "out"
        }
        view = validate(View, {key: given.pop(key) for key in View.model_fields if key in given}, "")
        for flag, key in _AS_ON_THE_COMMAND_LINE.items():
            given[key] = _find_methods(given.get(key, ()), "--" + flag.replace("_", "-"))
        return validate(cls, given | {"view": view}, "")

    @cached_property
    def workspace(self) -> Workspace:
        executor: Executor = LocalExecutor(self.jobs)
        if self.scheduler is not None:
            from euler_bench.experiments.executors.dask_client import ClusterExecutor  # Dask is optional

            executor = ClusterExecutor(self.scheduler)
        return Workspace(self.data_dir.expanduser(), self.out and self.out.expanduser(), self.force, executor)

    @property
    def settings(self) -> dict[str, Any]:
        """Return the settings that have one value, by the names that --set takes."""
        named: dict[str, Any] = {"repeats": self.repeats, "seed": self.seed}
        named |= {key: sizes[0] for key in SPLIT_KEYS if len(sizes := getattr(self, key)) == 1}
        given = {key: value for key, value in named.items() if value is not None}
        return given | {setting_key(key): value for key, value in self.set.items()}

    @property
    def sizes(self) -> dict[str, list[Any]]:
        """Return the training sizes, if there are several."""
        sizes = {key: list(values) for key in SPLIT_KEYS if len(values := getattr(self, key)) > 1}
        if sizes and sum(key in given for key in SPLIT_KEYS for given in (sizes, self.settings)) > 1:
            raise UserError("Give the training sizes once, with --train-per-class or with --train-fraction.")
        return sizes

"""A plan says what one table holds. A run, a sweep and a paper's table are each a plan."""

import math
import re
from itertools import product
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, JsonValue, field_validator, model_validator

from euler_bench.data.wording import distinct
from euler_bench.protocols.documents import Schema, Settings, as_list, setting_key, suggestion
from euler_bench.protocols.entry import Method
from euler_bench.protocols.method import distinct_methods
from euler_bench.protocols.protocol import Preprocess, Protocol

MAX_POINTS = 200
_FIGURE = re.compile(r"(\d+(?:\.\d*)?) *%? *(?:(?:±|\+/?-) *(\d+(?:\.\d*)?) *%?)?")

Point = dict[str, Any]  # one value of each setting that a table varies


class Column(NamedTuple):
    """The cells of a table that differ only in their method."""

    protocol: Protocol
    preprocess: Preprocess
    point: Point


def _mean_and_deviation(given: Any) -> tuple[float, float | None] | None:
    if given is None or given in ("-", "–", "—", "n/a"):
        return None
    match = _FIGURE.fullmatch(" ± ".join(map(str, as_list(given))).strip())
    if not match or float(match[1]) > 100:
        raise ValueError(f"{given!r} is no accuracy in %. Write a mean, [mean, deviation] or null.")
    if float(match[1]) <= 1 and "%" not in match[0]:
        raise ValueError(
            f"{given!r} may be a fraction or a deviation. Write accuracies in %, as in 90.4, and a deviation "
            f"beside its mean, as in [[90.4, 0.3]]. If it really is so low, write {match[1]}%."
        )
    return float(match[1]), float(match[2]) if match[2] else None


Figure = Annotated[tuple[float, float | None] | None, BeforeValidator(_mean_and_deviation)]
Grid = dict[str, Annotated[list[JsonValue], BeforeValidator(as_list), Field(min_length=1)]]


class Plan(Schema):
    name: str = Field(min_length=1)
    title: str = ""
    note: str = ""
    protocols: tuple[Protocol, ...] = Field(min_length=1)
    # Where these two are empty, each protocol has its own.
    preprocess: Annotated[tuple[Preprocess, ...], BeforeValidator(as_list)] = ()
    methods: tuple[Method, ...] = ()
    set: Settings = Field(default_factory=dict)
    # Each grid gives every combination of its values. One with the key `protocols` applies to those alone.
    vary: Annotated[tuple[Grid, ...], BeforeValidator(as_list)] = ()
    # By method, a figure for each column.
    published: dict[str, Annotated[list[Figure], BeforeValidator(as_list)]] = Field(default_factory=dict)
    also: dict[str, str] = Field(
        default_factory=dict
    )  # more methods, each with the one whose figures it gets
    added: tuple[Method, ...] = Field(default=(), exclude=True)  # by an option, after the usual methods
    paper: str = Field(default="", exclude=True)  # the name of the file that it stands in, if any
    cite: str = Field(default="", exclude=True)

    @property
    def columns(self) -> list[Column]:
        """Return them by protocol, then by preprocessing, then by point."""
        return [
            Column(protocol, step, point)
            for protocol in self.protocols
            for step in dict.fromkeys(self.preprocess or protocol.preprocess)
            for point in self._points(protocol)
        ]

    def methods_on(self, protocol: Protocol) -> tuple[Method, ...]:
        return distinct_methods([*(self.methods or protocol.methods), *self.added])

    def _points(self, protocol: Protocol) -> list[Point]:
        points = []
        for grid in self.vary:
            if protocol.name in grid.get("protocols", [protocol.name]):
                axes = {key: values for key, values in grid.items() if key != "protocols"}
                points += [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        return distinct(points) or [{}]

    @field_validator("vary")
    @classmethod
    def _tidy_grids(cls, grids: tuple[Grid, ...]) -> tuple[Grid, ...]:
        if all(len(values) <= 10 * MAX_POINTS for grid in grids for values in grid.values()):
            grids = tuple({setting_key(key): distinct(grid[key]) for key in grid} for grid in grids)
        count = sum(math.prod(len(grid[key]) for key in grid if key != "protocols") for grid in grids)
        if count > MAX_POINTS:
            raise ValueError(f"there are {count:,} points, and the limit is {MAX_POINTS}. Give fewer values.")
        return grids

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [protocol.name for protocol in self.protocols]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(
                f"Two protocols are named '{twice[0]}'. Give one another `name:` in a YAML file or, "
                "from Python, pass a dict of them by label."
            )
        for grid in self.vary:
            if unknown := [str(name) for name in grid.get("protocols", ()) if name not in names]:
                raise ValueError(
                    f"vary: the table has no protocol '{unknown[0]}'. {suggestion(unknown[0], names)}"
                )
            if both := grid.keys() & self.set.keys():
                raise ValueError(f"{min(both)} is under both `set` and `vary`. Keep one.")
        return self

    @model_validator(mode="after")
    def _check_figures(self) -> Self:
        for name, figures in self.published.items():
            if len(figures) != (count := len(self.columns)):
                raise ValueError(
                    f"published: {name} has {len(figures)} figure(s), but the table has {count}: one for "
                    "each protocol, preprocessing and point of `vary`. Write null where the paper has none, "
                    "and a deviation as in [[90.4, 0.3]]."
                )
        if len({name.casefold() for name in self.published}) < len(self.published):
            raise ValueError("published: two names differ only in their case. Keep one.")
        if unknown := set(self.also.values()) - self.published.keys():
            raise ValueError(f"also: {min(unknown)} has no figures under `published`.")
        return self

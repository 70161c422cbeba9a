"""A protocol: a data set, how it is split, and how it is preprocessed."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, InstanceOf, PositiveInt, model_validator

from euler_bench.data.spec import DataSpec
from euler_bench.protocols.documents import Schema, as_list, validate
from euler_bench.protocols.entry import Method
from euler_bench.protocols.lookup import Lookup
from euler_bench.protocols.method import built_in_method, find_method, method_from_entry

PAPER_METHODS = ("src", "rsr", "euler-src")
MAX_REPEATS = 1000

Preprocess = Literal["pca", "downsample", "random", "none"]
CorruptionKind = Literal["pixels", "salt-and-pepper", "block", "lighting"]
Level = Annotated[float, Field(ge=0, le=1)]


def _expand_ranges(value: Any) -> list[Any]:
    numbers: list[Any] = []
    for item in as_list(value):
        span = re.fullmatch(r"(\d{1,4}) *[-–] *(\d{1,4})", str(item))
        if span and int(span[1]) > int(span[2]):
            raise ValueError(f"the range {item} runs backwards. Put the lower number first.")
        numbers.extend(range(int(span[1]), int(span[2]) + 1) if span else [item])
    return numbers


def _refuse_shared(kind: str, train: tuple[Any, ...], test: tuple[Any, ...]) -> None:
    if shared := sorted(set(train) & set(test)):
        raise ValueError(f"{kind} {shared[0]} is in both train and test. Remove it from one.")


Names = Annotated[tuple[str, ...], BeforeValidator(as_list)]
ShotNumbers = Annotated[tuple[PositiveInt, ...], BeforeValidator(_expand_ranges), Field(min_length=1)]


class ShotSplit(Schema):
    """One repeat that takes the same image numbers from every class."""

    train: ShotNumbers
    test: ShotNumbers

    @model_validator(mode="after")
    def _is_disjoint(self) -> Self:
        _refuse_shared("image", self.train, self.test)
        return self


class ConditionSplit(Schema):
    """One repeat that takes images by how they were taken."""

    name: str
    train: Names = Field(min_length=1)
    test: Names = Field(min_length=1)

    @model_validator(mode="after")
    def _is_disjoint(self) -> Self:
        _refuse_shared(self.name, self.train, self.test)
        return self


@dataclass(frozen=True, eq=False)
class HeldSplits:
    """The (train, test) pairs of indices or masks that a script holds."""

    pairs: tuple[Any, ...] = field(repr=False)


class SplitRule(Schema):
    """At most one rule. With none: the data's own train/test pair, or else half of each class."""

    train_per_class: PositiveInt | None = None
    train_fraction: Annotated[float, Field(gt=0, lt=1)] | None = None
    shots: Annotated[tuple[ShotSplit, ...], Field(min_length=1)] | None = None
    condition: ConditionSplit | None = None
    given: Literal[True] | None = None
    path: Path | None = None  # a file or a folder of indices or masks
    pairs: InstanceOf[HeldSplits] | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _is_one_rule(self) -> Self:
        if len(rules := self.model_dump(exclude_none=True)) > 1:
            raise ValueError(f"{' and '.join(rules)} cannot be used together. Keep one.")
        return self

    @property
    def is_fixed(self) -> bool:
        return bool(self.shots or self.condition or self.given or self.is_listed)

    @property
    def is_listed(self) -> bool:
        """Whether the user lists each split's samples."""
        return bool(self.path or self.pairs)


class Preprocessing(Schema):
    dimensions: PositiveInt = 200
    centre: bool = False
    pixels: PositiveInt = 200

    def used_by(self, preprocess: Preprocess) -> dict[str, Any]:
        used = {
            "pca": {"dimensions", "centre"},
            "downsample": {"pixels"},
            "random": {"dimensions"},
            "none": set(),
        }
        return self.model_dump(include=used[preprocess])


class Protocol(Schema):
    name: str = Field(min_length=1)
    label: str = Field(min_length=1)
    latex: bool = False  # whether the label is written in LaTeX
    description: str = ""
    note: str = ""  # a footnote in every table that shows the protocol
    method_notes: dict[str, str] = Field(
        default_factory=dict
    )  # on a method's cells, while nothing is changed
    data: DataSpec
    split: SplitRule = SplitRule()
    repeats: Annotated[int, Field(ge=1, le=MAX_REPEATS)] | None = None
    seed: int = Field(default=0, ge=0, lt=2**32)
    preprocessing: Preprocessing = Preprocessing()
    corruption: CorruptionKind | None = None  # of the test images
    level: Level | None = None
    occluder: Path | None = None  # a picture for the block
    # What `run` computes when its options name nothing.
    preprocess: Annotated[tuple[Preprocess, ...], BeforeValidator(as_list), Field(min_length=1)] = (
        "pca",
        "downsample",
    )
    methods: tuple[Method, ...] = Field(
        default_factory=lambda: tuple(map(built_in_method, PAPER_METHODS)), min_length=1
    )

    def relative_to(self, folder: Path) -> Self:
        """Return it with its paths read from `folder`, where the file that describes it lies."""
        split = SplitRule(path=folder / self.split.path.expanduser()) if self.split.path else self.split
        occluder = self.occluder and folder / self.occluder.expanduser()
        return self.model_copy(
            update={"data": self.data.relative_to(folder), "split": split, "occluder": occluder}
        )


def protocol_from_entry(values: dict[str, Any], path: Path, name: str) -> Protocol:
    """`path` is the YAML file that the values stand in, and `name` the protocol's if they give none."""
    fields = {"name": name, "label": values.get("name", name), **values}
    if values.get("methods") is not None:
        fields["methods"] = read_methods(values["methods"], path)
    return validate(Protocol, fields, str(path)).relative_to(path.parent)


def read_methods(entries: Any, path: Path) -> list[Method]:
    """Return the methods that the YAML file at `path` lists, each by its name or as an entry."""
    source = f"{path}: methods"
    return [
        method_from_entry(entry, path.parent, source)
        if isinstance(entry, dict)
        else find_method(str(entry), path.parent, source)
        for entry in as_list(entries)
    ]


PROTOCOLS = Lookup(
    "protocol", protocol_from_entry, "To run on a folder or file of your own, use --data PATH."
)
built_in_protocol, find_protocol = PROTOCOLS.built_in, PROTOCOLS.find

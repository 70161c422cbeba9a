"""The `data:` block of a protocol: which samples to read, and how."""

import re
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PositiveInt, field_validator, model_validator

from euler_bench.errors import UserError

KnownName = Literal["ar", "ar-sessions", "coil20", "digits", "lfwcrop", "orl", "pie", "yaleb"]
Shape = tuple[PositiveInt, PositiveInt]

IMAGE_OPTIONS = ("size", "image_shape", "pixel_order", "pixel_range")
VARIABLE_OPTIONS = ("samples_variable", "labels_variable", "test_samples_variable", "test_labels_variable")
_FOR_ANY_DATA = {"name", "path", "classes", "per_class", "images"}


def flag(key: str) -> str:
    """The command-line option that stands for a key of the `data:` block."""
    return {"path": "--data", "test_path": "--test-data"}.get(key, "--" + key.replace("_", "-"))


def option(key: str, example: str = "") -> str:
    """How messages name a setting, so that they serve users of the command line and of YAML alike."""
    return f"{flag(key)} {example}".rstrip() + f" (YAML: data.{key})"


def path_advice(where: str, *names: str) -> str:
    """How to give a part of the folder or archive `where` as the data, and a second as the test set."""
    is_folder = Path(where).is_dir()
    paths = (shlex.quote(str(Path(where, name)) if is_folder else name) for name in names)
    options = " and ".join(option(*each) for each in zip(("path", "test_path"), paths, strict=False))
    return f"give {options}" if is_folder else f"unpack it, and give {options}"


class DataSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: KnownName | None = None  # a known set, in <data dir>/<name>/
    path: Path | None = None  # the user's own folder, zip, CSV or array file
    test_path: Path | None = None  # makes `path` the training half of a fixed pair
    size: Shape | None = None  # (height, width) to shrink to; a known set has its own default

    # Counts to insist on. A known set is held to its published counts unless one of these is given.
    classes: PositiveInt | None = None
    per_class: PositiveInt | None = None  # samples with no labels are taken to be in order, so many a class
    images: PositiveInt | None = None

    # What the files may leave open.
    label_pattern: str | None = None
    folders_are_classes: bool = False  # even those named like a split
    file_column: str | None = None
    label_column: str | None = None
    skip_columns: tuple[str, ...] = ()  # that are no features; `none` says that all are
    samples_variable: str | None = None
    labels_variable: str | None = None
    test_samples_variable: str | None = None
    test_labels_variable: str | None = None
    sample_axis: Literal["first", "last"] | None = None
    image_shape: Shape | None = None
    pixel_order: Literal["row", "column"] | None = None
    pixel_range: tuple[FiniteFloat, FiniteFloat] | None = None
    vectors: bool = False
    zip_encoding: str | None = None  # of file names that do not state theirs

    @property
    def paths(self) -> list[Path]:
        """The user's own data and then, for a fixed pair, its test set."""
        return [path.expanduser() for path in (self.path, self.test_path) if path]

    def relative_to(self, folder: Path) -> Self:
        """The same block with its paths read from `folder`, where its YAML file lies."""
        paths = zip(("path", "test_path"), self.paths, strict=False)
        return self.model_copy(update={key: folder / path for key, path in paths})

    def refuse_unused(self, where: str, used: Collection[str]) -> None:
        """Refuse each option that is given but is not among those `used`, since it would be ignored."""
        for key in DataSpec.model_fields:
            if getattr(self, key) and key not in used and key not in _FOR_ANY_DATA:
                raise UserError(f"{option(key)} does not apply to {where}. Leave it out.")

    @field_validator("skip_columns", mode="before")
    @classmethod
    def _read_list(cls, value: object) -> object:
        return str(value).split(",") if isinstance(value, str | int) else value

    @field_validator("size", "image_shape", mode="before")
    @classmethod
    def _read_shape(cls, value: object) -> object:
        if not isinstance(value, str | int):
            return value
        match = re.fullmatch(r"\s*(\d+)\s*(?:[xX×,*]\s*(\d+)\s*)?", str(value))
        if not match:
            raise ValueError(f"{value!r} is not a size; write height x width, as in 50x40")
        return int(match[1]), int(match[2] or match[1])

    @field_validator("label_pattern")
    @classmethod
    def _check_pattern(cls, pattern: str | None) -> str | None:
        try:
            if pattern is not None and not re.compile(pattern).groups:
                raise ValueError("put brackets round the part that is the label, as in '^(.+)_'")
        except re.error as error:
            raise ValueError(f"it is not a regular expression ({error}); an example is '^(.+)_'") from None
        return pattern

    @field_validator("pixel_range")
    @classmethod
    def _check_range(cls, bounds: tuple[float, float] | None) -> tuple[float, float] | None:
        if bounds and bounds[0] >= bounds[1]:
            raise ValueError("give black, then a larger value for white")
        return bounds

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if (self.name is None) == (self.path is None) and not isinstance(self, InMemory):
            raise ValueError("give either `name` (a known data set) or `path` (your own data)")
        for key in ("test_path", "vectors"):
            if self.name and getattr(self, key):
                raise ValueError(f"{option(key)} goes with {option('path')}, not with a known data set")
        for key in IMAGE_OPTIONS:
            if self.vectors and getattr(self, key):
                raise ValueError(f"{option(key)} is for images, so it cannot go with {option('vectors')}")
        return self


class InMemory(DataSpec):
    """Samples that a script holds. Before they are checked and labelled, it has only the options."""

    identity: tuple[str, ...] = ()  # the fingerprint and the class names
    dataset: Any = Field(default=None, exclude=True, repr=False)

"""A method's entry: its features, the steps before its estimator, the estimator, and their parameters."""

import re
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import Any, Self

from pydantic import Field, InstanceOf, JsonValue, field_validator, model_validator

from euler_bench.classifiers.built_in import built_in_classes
from euler_bench.classifiers.declarations import Declarations, Takes
from euler_bench.data.wording import distinct
from euler_bench.protocols.documents import Schema
from euler_bench.shipped import CONFIGS

MAX_CANDIDATES = 100
TUNED = "-tuned"
OF_FEATURES = "features__"  # before the name of a parameter of `features`
FROM_A_FILE = "euler_bench:predictions"  # stands for the estimator of a method that ran elsewhere
EULER_MAP = "euler_bench:EulerMap"
_TARGET = re.compile(r"(.+\.py|\w+(\.\w+)*):\w+(\.\w+)*")


class Component(Schema):
    """An estimator to build. A parameter whose value has an `estimator` key is built in the same way."""

    estimator: str
    parameters: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _a_name_alone_will_do(cls, values: Any) -> Any:
        return {"estimator": values} if isinstance(values, str) else values

    @field_validator("estimator")
    @classmethod
    def _is_a_target(cls, target: str) -> str:
        if not _TARGET.fullmatch(target):
            raise ValueError(f"write it as module:Class or file.py:Class, not {target!r}.")
        return target


@dataclass(frozen=True)
class Pickled:
    """An object of a script's or a notebook's, for which an entry holds a name."""

    payload: bytes = field(repr=False, compare=False)
    digest: str  # of its state and of the code that travels with it
    packages: tuple[str, ...]  # the installed ones that it uses
    files: tuple[str, ...]  # those that its strings name
    parameters: tuple[str, ...]  # those that can be set
    source: str = field(repr=False, compare=False)


class Method(Component):
    name: str = Field(min_length=1)
    label: str = Field(min_length=1)
    latex: bool = False  # whether the label is written in LaTeX
    description: str = ""
    note: str = ""  # a footnote in every table that shows the method
    features: Component | None = None  # a function of each image alone, which is never fitted
    before: tuple[Component, ...] = ()  # transformers, fitted on the training samples
    # These three stand in for what the estimator declares.
    takes: Takes | None = None
    vectors: bool = False
    own_pca: bool = False
    candidates: tuple[dict[str, JsonValue], ...] = ()  # parameters to choose among, by cross-validation
    folds: int = Field(default=3, ge=2, le=100)
    folder: Path = Field(exclude=True)  # where its own modules are looked for
    is_relabelled: bool = Field(default=False, exclude=True)
    # For planning alone. A worker reads them from the estimator that it has built.
    declared: Declarations = Field(default=Declarations(), exclude=True)
    objects: dict[str, InstanceOf[Pickled]] = Field(default_factory=dict, exclude=True)

    @field_validator("candidates", mode="before")
    @classmethod
    def _grid_becomes_a_list(cls, candidates: Any) -> Any:
        if isinstance(candidates, dict):
            axes = [values if isinstance(values, list) else [values] for values in candidates.values()]
            points = islice(product(*axes), MAX_CANDIDATES + 1)
            candidates = [dict(zip(candidates, point, strict=True)) for point in points]
            if not any(candidates):
                raise ValueError("a parameter has no values. Give each a list, as in alpha: [0.1, 1].")
        if not isinstance(candidates, list | tuple) or not all(isinstance(c, dict) for c in candidates):
            raise ValueError("write each parameter with its values, as in alpha: [0.1, 1].")
        if len(candidates) > MAX_CANDIDATES:
            raise ValueError(f"there are over {MAX_CANDIDATES}, the limit. List fewer values.")
        return candidates

    @property
    def is_built_in(self) -> bool:
        return self.folder == CONFIGS

    @property
    def predictions_file(self) -> Path | None:
        return self.folder / str(self.parameters["file"]) if self.estimator == FROM_A_FILE else None

    @property
    def as_named(self) -> str:
        """What the user called it: one of ours by its name, unless it was given a label."""
        return self.name if self.name in built_in_names() and not self.is_relabelled else self.label

    def is_called(self, word: str) -> bool:
        return word.removeprefix("latex:").casefold() in (self.name.casefold(), self.label.casefold())

    def overriding(self, declared: Declarations) -> Declarations:
        """Return what the estimator declares, but with what this entry says in its place."""
        return declared._replace(
            takes=self.takes or declared.takes,
            vectors=self.vectors or declared.vectors,
            own_pca=self.own_pca or (declared.own_pca and self.takes in (None, "images")),
        )

    def recipe(self) -> dict[str, Any]:
        """Return all of the entry that can change a prediction."""
        keys = {"estimator", "parameters", "before", "takes"}
        keys |= {key for key in ("features", "own_pca") if getattr(self, key)}
        return self.model_dump(
            mode="json", include=keys | ({"candidates", "folds"} if self.candidates else set())
        )

    def labelled(self, label: str) -> Self:
        """`latex:` before a label marks it as LaTeX."""
        text = label.removeprefix("latex:").strip()
        return (
            self.model_copy(
                update={"label": text, "latex": label.startswith("latex:"), "is_relabelled": True}
            )
            if text
            else self
        )

    def fixed_at(self, parameters: dict[str, Any]) -> Self:
        """Return it with these parameters set, and no longer chosen among the candidates."""
        rest = [{name: each[name] for name in each if name not in parameters} for each in self.candidates]
        return self.settled(parameters).model_copy(
            update={"candidates": tuple(distinct(rest)) if any(rest) else ()}
        )

    def settled(self, candidate: dict[str, Any]) -> Self:
        """Return it with these parameters set, and nothing left to choose."""
        parameters, features = dict(self.parameters), self.features
        for name, value in candidate.items():
            if features and name.startswith(OF_FEATURES):
                changed = features.parameters | {name.removeprefix(OF_FEATURES): value}
                features = features.model_copy(update={"parameters": changed})
            else:
                parameters[name] = value
        return self.model_copy(update={"parameters": parameters, "features": features, "candidates": ()})


def built_in_names() -> list[str]:
    """Return the names of our methods, and of the tuned twins of those that have candidates."""
    classes = built_in_classes()
    return sorted([*classes, *(name + TUNED for name in classes if classes[name].description.candidates)])

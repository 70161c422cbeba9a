"""A method: an estimator, its parameters and the input that it takes."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, field_validator

from euler_bench.errors import UserError
from euler_bench.protocols.documents import Schema, is_yaml, validate
from euler_bench.protocols.lookup import Lookup

MAX_CANDIDATES = 100
_TARGET = re.compile(r"(.+\.py|\w+(\.\w+)*):\w+(\.\w+)*")


class Component(Schema):
    """An estimator to build. A parameter whose value has an `estimator` key is built in the same way."""

    estimator: str
    parameters: dict[str, JsonValue] = Field(default_factory=dict)

    @field_validator("estimator")
    @classmethod
    def _is_a_target(cls, target: str) -> str:
        if not _TARGET.fullmatch(target):
            raise ValueError(f"write it as module:Class or file.py:Class, not {target!r}.")
        return target


class Method(Component):
    name: str = Field(min_length=1)
    label: str = Field(min_length=1)
    description: str = ""
    note: str = ""  # a footnote in every table that shows the method
    before: tuple[Component, ...] = ()  # transformers, fitted on the training samples
    takes: Literal["features", "images", "rebuilt-images"] = "features"
    vectors: bool = False  # it takes images, but can do with plain vectors
    candidates: tuple[dict[str, JsonValue], ...] = ()  # parameters to choose among, by cross-validation
    folds: int = Field(default=3, ge=2, le=100)
    folder: Path = Field(exclude=True)  # where its own modules are looked for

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
        return self.folder == METHODS.folder

    @property
    def needs_images(self) -> bool:
        return self.takes != "features" and not self.vectors

    def recipe(self) -> dict[str, Any]:
        """All of the entry that can change a prediction."""
        tuning = {"candidates", "folds"} if self.candidates else set()
        return self.model_dump(mode="json", include={"estimator", "parameters", "before", "takes", *tuning})

    def fixed_at(self, parameters: dict[str, Any]) -> Self:
        """With these parameters set, and no longer chosen among the candidates."""
        rest = [{name: each[name] for name in each if name not in parameters} for each in self.candidates]
        distinct = tuple(each for number, each in enumerate(rest) if each not in rest[:number])
        update = {"parameters": self.parameters | parameters, "candidates": distinct if any(distinct) else ()}
        return self.model_copy(update=update)

    def settled(self, candidate: dict[str, Any]) -> Self:
        return self.model_copy(update={"parameters": self.parameters | candidate, "candidates": ()})


def method_from_entry(entry: dict[str, Any], folder: Path, source: str) -> Method:
    target = str(entry.get("estimator", ""))
    name = entry.get("name") or entry.get("label") or target
    label = entry.get("name") or target.rpartition(":")[2]
    return validate(Method, {"name": name, "label": label, **entry, "folder": folder.resolve()}, source)


METHODS = Lookup(
    "method",
    lambda values, path, name: method_from_entry({"name": name, **values}, path.parent, str(path)),
    "Name your own as module:Class, file.py:Class or a YAML file.",
)
built_in_method = METHODS.built_in


def find_method(spec: str, folder: Path = Path(), source: str = "--method") -> Method:
    """From `[LABEL=]SPEC`, where SPEC is a built-in name, a YAML file, module:Class or file.py:Class."""
    label, _, target = (part.strip() for part in spec.rpartition("="))
    if ":" in target and not is_yaml(target):
        method = method_from_entry({"estimator": target}, folder, source)
    else:
        method = METHODS.find(target, folder, source)
    return method.model_copy(update={"label": label}) if label else method


def distinct_methods(methods: Iterable[Method]) -> tuple[Method, ...]:
    """Drop repeats, and refuse two methods that a reader could not tell apart."""
    unique: list[Method] = []
    for method in methods:
        if method not in unique:
            unique.append(method)
    for key, cure in (("label", "LABEL=SPEC"), ("name", "`name:` in a YAML entry")):
        for word, count in Counter(getattr(method, key) for method in unique).items():
            if count > 1:
                raise UserError(f"Two methods have the {key} '{word}'. Give one another, with {cure}.")
    return tuple(unique)

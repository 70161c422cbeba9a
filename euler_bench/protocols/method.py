"""A method: an estimator, its parameters and the input that it takes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, InstanceOf, JsonValue, field_validator

from euler_bench.errors import UserError
from euler_bench.protocols.documents import Schema, is_yaml, suggestion, validate
from euler_bench.protocols.lookup import Lookup

MAX_CANDIDATES = 100
EXCHANGE_SUFFIXES = (".mat", ".npz")
_FROM_A_FILE = "euler_bench:predictions"  # stands for the estimator of a method that ran elsewhere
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


@dataclass(frozen=True)
class Pickled:
    """An estimator object of a script's or a notebook's."""

    payload: bytes = field(repr=False, compare=False)
    digest: str  # of its parameters and of the code that travels with it
    modules: tuple[str, ...]  # the user's own, which a worker must import
    parameters: dict[str, Any]
    uses_euler_bench: bool
    source: str = field(default="", repr=False, compare=False)


class Method(Component):
    name: str = Field(min_length=1)
    label: str = Field(min_length=1)
    latex: bool = False  # whether the label is written in LaTeX
    description: str = ""
    note: str = ""  # a footnote in every table that shows the method
    before: tuple[Component, ...] = ()  # transformers, fitted on the training samples
    takes: Literal["features", "images", "rebuilt-images"] = "features"
    vectors: bool = False  # it takes images, but can do with plain vectors
    candidates: tuple[dict[str, JsonValue], ...] = ()  # parameters to choose among, by cross-validation
    folds: int = Field(default=3, ge=2, le=100)
    folder: Path = Field(exclude=True)  # where its own modules are looked for
    is_relabelled: bool = Field(default=False, exclude=True)
    pickled: InstanceOf[Pickled] | None = Field(
        default=None, exclude=True
    )  # then `estimator` is only its name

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
    def predictions_file(self) -> Path | None:
        return self.folder / str(self.parameters["file"]) if self.estimator == _FROM_A_FILE else None

    @property
    def as_named(self) -> str:
        """What the user called it: one of ours by its name, unless it was given a label."""
        return self.name if self.name in METHODS.names() and not self.is_relabelled else self.label

    @property
    def uses_euler_bench(self) -> bool:
        return self.pickled.uses_euler_bench if self.pickled else self.estimator.startswith("euler_bench")

    @property
    def needs_images(self) -> bool:
        return self.takes != "features" and not self.vectors

    def recipe(self) -> dict[str, Any]:
        """All of the entry that can change a prediction."""
        tuning = {"candidates", "folds"} if self.candidates else set()
        recipe = self.model_dump(mode="json", include={"estimator", "parameters", "before", "takes", *tuning})
        return recipe | {"object": self.pickled.parameters} if self.pickled else recipe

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
        """With these parameters set, and no longer chosen among the candidates."""
        rest = [{name: each[name] for name in each if name not in parameters} for each in self.candidates]
        distinct = tuple(each for number, each in enumerate(rest) if each not in rest[:number])
        update = {"parameters": self.parameters | parameters, "candidates": distinct if any(distinct) else ()}
        return self.model_copy(update=update)

    def settled(self, candidate: dict[str, Any]) -> Self:
        return self.model_copy(update={"parameters": self.parameters | candidate, "candidates": ()})


def method_from_entry(entry: dict[str, Any], folder: Path, source: str) -> Method:
    if "base" in entry:
        entry = _on_base(entry, source)
    target = str(entry.get("estimator", ""))
    name = entry.get("name") or entry.get("label") or target
    label = entry.get("name") or target.rpartition(":")[2]
    return validate(Method, {"name": name, "label": label, **entry, "folder": folder.resolve()}, source)


def _on_base(entry: dict[str, Any], source: str) -> dict[str, Any]:
    """`base` names a built-in method, whose fields and parameters stand where the entry gives none."""
    own = {key: value for key, value in entry.items() if key != "base"}
    if (name := str(entry["base"])) not in METHODS.names():
        raise UserError(f"{source}: base: there is no method '{name}'. {suggestion(name, METHODS.names())}")
    base = built_in_method(name).model_dump(exclude={"name", "label", "description"}, exclude_defaults=True)
    parameters = own.get("parameters") or {}
    if isinstance(parameters, dict):
        own["parameters"] = base.get("parameters", {}) | parameters
    return base | own


METHODS = Lookup(
    "method",
    lambda values, path, name: method_from_entry({"name": name, **values}, path.parent, str(path)),
    "Name your own as module:Class, file.py:Class, a YAML file, or a .mat or .npz file of predictions.",
)
built_in_method = METHODS.built_in


def find_method(spec: str, folder: Path = Path(), source: str = "--method") -> Method:
    """From `[LABEL=]SPEC`: a built-in name, a YAML file, module:Class, file.py:Class or saved predictions."""
    label, _, target = (part.strip() for part in spec.rpartition("="))
    if target.lower().endswith(EXCHANGE_SUFFIXES):
        path = folder / Path(target).expanduser()
        entry = {"name": path.name, "label": path.stem, "parameters": {"file": path.name}}
        method = method_from_entry({"estimator": _FROM_A_FILE, **entry}, path.parent, source)
    elif ":" in target and not is_yaml(target):
        method = method_from_entry({"estimator": target}, folder, source)
    else:
        method = METHODS.find(target, folder, source)
    return method.labelled(label)


def distinct_methods(methods: Iterable[Method]) -> tuple[Method, ...]:
    """Drop repeats, and refuse two with one label. Those of one name (an ablation) go by label."""
    unique: list[Method] = []
    for method in methods:
        if method not in unique:
            unique.append(method)
    names = Counter(method.name for method in unique)
    unique = [
        each.model_copy(update={"name": each.label})
        if names[each.name] > 1 and not _is_as_shipped(each)
        else each
        for each in unique
    ]
    for key in ("label", "name"):
        for word, count in Counter(getattr(method, key) for method in unique).items():
            if count > 1:
                raise UserError(
                    f"Two methods have the {key} '{word}'. Give one another, with LABEL=SPEC or, from "
                    "Python, methods={LABEL: METHOD}."
                )
    return tuple(unique)


def _is_as_shipped(method: Method) -> bool:
    return method.name in METHODS.names() and method == built_in_method(method.name)

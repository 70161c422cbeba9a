"""A method's entry from one that holds Python objects, whose classes may exist only in a notebook."""

import copy
import inspect
import re
from annotationlib import Format
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from euler_bench.classifiers.euler_map import EulerMap
from euler_bench.errors import UserError
from euler_bench.protocols.entry import EULER_MAP, Method, Pickled
from euler_bench.protocols.method import description_of, method_from_entry
from euler_bench.protocols.pickling import dump, state_digest


def method_of_objects(given: Mapping[str, Any]) -> Method:
    """`given` is an entry as in YAML, but with objects, classes or functions wherever it likes."""
    entry, namer, description = dict(given), _Namer(), None
    estimator = entry.get("estimator", "")
    if not isinstance(estimator, str):
        example = _example(estimator, entry.get("parameters") or {})
        if not (hasattr(example, "fit") and hasattr(example, "predict")):
            raise UserError(
                f"methods: {_name(example)} is no classifier, since it lacks fit(X, y) or predict(X)."
            )
        description = description_of(example)
        entry["estimator"] = namer.name(
            unfitted(estimator), settable(estimator, example), _source(type(example))
        )
        if not (entry.get("name") or entry.get("label") or "label" in description.headings):
            entry["label"] = _name(example)
        entry.setdefault("name", _name(example))
    if entry.get("features") is not None:
        entry["features"] = namer.features(entry["features"])
    if isinstance(grid := entry.get("candidates"), Mapping):
        entry["candidates"] = {name: list(v) if isinstance(v, np.ndarray) else v for name, v in grid.items()}
    entry |= {key: namer.value(entry[key]) for key in ("before", "parameters", "candidates") if key in entry}
    return method_from_entry(entry | {"objects": namer.objects}, Path(), "methods", description)


def is_maker(thing: Any) -> bool:
    """Whether it is a class or a function, which is called to make an estimator."""
    return inspect.isclass(thing) or (callable(thing) and not hasattr(thing, "fit"))


def keywords_of(maker: Any) -> dict[str, inspect.Parameter]:
    """Return the parameters that a class or a function takes."""
    with suppress(ValueError):  # a compiled one may not say
        return dict(inspect.signature(maker, annotation_format=Format.FORWARDREF).parameters)
    return {}


def parameters_of(estimator: Any) -> dict[str, Any]:
    return (
        estimator.get_params() if hasattr(estimator, "get_params") and not inspect.isclass(estimator) else {}
    )


def settable(named: Any, built: Any) -> list[str]:
    """Return the names of the parameters that can be set, given what was named and what it made."""
    keywords = keywords_of(named).values() if inspect.isclass(named) or inspect.isroutine(named) else ()
    names = [each.name for each in keywords if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    return list(dict.fromkeys([*names, *parameters_of(built)]))


def unfitted(estimator: Any) -> Any:
    """Return it as its author built it, without what an earlier `fit` learnt, which may be of test images.

    Only `clone` can undo a fit. It also drops what it does not know of, so it serves only if that is nothing.
    """
    if isinstance(estimator, Pipeline):
        estimator = copy.copy(estimator)
        estimator.steps = [(name, unfitted(step)) for name, step in estimator.steps]
        return estimator
    fields = {} if is_maker(estimator) else getattr(estimator, "__dict__", {})
    marks = [name for name, value in fields.items() if re.fullmatch(r"[^_].*_", name) and value is not None]
    if not marks:
        return estimator
    fresh = clone(estimator, safe=False)
    if all(getattr(fresh, name, None) is not None for name in marks):  # __init__ set them
        return estimator
    for name, value in fields.items():
        original = getattr(fresh, name, None)
        may_be_learnt = original is None and (name.startswith("_") or name.endswith("_"))
        if not may_be_learnt and state_digest(value) != state_digest(original):
            raise UserError(
                f"{_name(estimator)} has been fitted already, and its '{name}' may have been learnt or may "
                "have been set by you. Give one that has not been fitted."
            )
    return fresh


class _Namer:
    """Puts a name in the place of each object, and keeps the object under that name."""

    def __init__(self) -> None:
        self.objects: dict[str, Pickled] = {}

    def name(self, value: Any, parameters: list[str] | None = None, source: str = "") -> str:
        try:
            dumped = dump(value)
        except Exception as error:  # a user's own __reduce__ may raise anything
            raise UserError(
                f"methods: {_name(value)}, or a module of yours that it uses, cannot be copied to the worker "
                f"processes ({error}). Open files, locks and connections inside fit. Or name it as "
                "'module:Name', which runs the module's file, without what your script has set in it."
            ) from error
        # Objects whose states differ get different names, and so belong to different experiments.
        name = "object:" + re.sub(r"\W", "_", _name(value)) + "_" + dumped.state[:12]
        self.objects[name] = Pickled(
            dumped.payload, dumped.digest, dumped.packages, dumped.files, tuple(parameters or ()), source
        )
        return name

    def value(self, value: Any) -> Any:
        """Return a parameter's value as JSON."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
            return {key: self.value(each) for key, each in value.items()}
        if isinstance(value, list | tuple | range):
            return list(map(self.value, value))
        return value if isinstance(value, str | int | float | None) else self.name(unfitted(value))

    def features(self, features: Any) -> Any:
        if type(features) is EulerMap:  # by name, so that it shares its PCA with Euler SRC
            return {"estimator": EULER_MAP, "parameters": self.value(features.get_params())}
        if isinstance(features, Mapping) and "estimator" in features:
            named = self.features(features["estimator"])
            named = named if isinstance(named, dict) else {"estimator": named, "parameters": {}}
            rest = self.value({key: each for key, each in features.items() if key != "estimator"})
            return named | rest | {"parameters": named["parameters"] | rest.get("parameters", {})}
        if isinstance(features, str | Mapping):
            return features
        if not (callable(features) or hasattr(features, "transform")):
            raise UserError(f"methods: features: {_name(features)} is no function, and has no transform.")
        names = settable(features, features)
        if inspect.isroutine(features):
            names = names[1:]  # the first is the images
        return self.name(features, names, _source(features))


def _example(estimator: Any, parameters: Mapping[str, Any]) -> Any:
    """Return the object, or one that the class or function makes."""
    if not is_maker(estimator):
        return estimator
    known = keywords_of(estimator)
    for name, each in known.items():
        if each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD and name not in parameters:
            raise UserError(
                f"methods: {_name(estimator)} needs '{name}' to make a classifier. Put it in `parameters`; "
                f'or, for a function of images, write {{"features": {_name(estimator)}, "base": "nn"}}.'
            )
    return estimator(**{name: parameters[name] for name in known if name in parameters})


def _name(thing: Any) -> str:
    return getattr(thing, "__name__", type(thing).__name__)


def _source(code: Any) -> str:
    """Return the source of a script's class or function. A notebook keeps only that of functions."""
    kind: Any = code if inspect.isclass(code) or inspect.isfunction(code) else type(code)
    if kind.__module__ != "__main__":
        return ""
    with suppress(OSError, TypeError):
        return inspect.getsource(kind)
    with suppress(OSError, AttributeError):
        functions = [
            inspect.getsource(each) for each in vars(kind).values() if isinstance(each, FunctionType)
        ]
        return f"class {kind.__name__}({', '.join(base.__name__ for base in kind.__bases__)}):\n" + "\n".join(
            functions
        )
    return ""

"""Build the parts of a method from its entry."""

import copy
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from euler_bench.protocols import pickling
from euler_bench.protocols.documents import suggestion, validate
from euler_bench.protocols.entry import OF_FEATURES, Component, Method
from euler_bench.protocols.importing import Importer, ImportPath, passing_importer
from euler_bench.protocols.objects import is_maker, keywords_of, parameters_of, settable, unfitted


@dataclass(frozen=True)
class Builder:
    method: Method
    importer: Importer
    seed: int = 0  # for each `random_state` that is None

    def load(self, target: str) -> Any:
        """Return the class, function or object that the entry names."""
        if target in self.method.objects:
            return pickling.load(self.method.objects[target].payload)
        return self.importer.load(ImportPath.parse(target, self.method.folder))

    def estimator(self, named: Any, parameters: Mapping[str, Any]) -> Any:
        """Return a new estimator from what `load` gave: call a class or a function, or copy an object."""
        values = {name: self._value(value) for name, value in parameters.items()}
        keywords = _taken_by(named, values) if is_maker(named) else {}
        estimator = unfitted(named(**keywords) if is_maker(named) else copy.deepcopy(named))
        _set(estimator, {name: values[name] for name in values if name not in keywords}, named)
        for name, value in parameters_of(estimator).items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                estimator.set_params(**{name: self.seed})
        return estimator

    def step(self, component: Component) -> Any:
        return self.estimator(self.load(component.estimator), component.parameters)

    def features(self, component: Component) -> Callable[[np.ndarray], Any]:
        """Return the function from images to rows. What an object has learnt elsewhere, it keeps."""
        named = self.load(component.estimator)
        values = {name: self._value(value) for name, value in component.parameters.items()}
        if inspect.isclass(named):
            made = self.estimator(named, component.parameters)
        elif hasattr(named, "transform"):
            _set(made := copy.deepcopy(named) if values else named, values, named)
        else:
            return partial(named, **values)
        return getattr(made, "transform", made)

    def _value(self, value: Any) -> Any:
        if isinstance(value, dict):
            if isinstance(value.get("estimator"), str):
                return self.step(validate(Component, value, value["estimator"]))
            return {key: self._value(part) for key, part in value.items()}
        if isinstance(value, list):
            return list(map(self._value, value))
        return self.load(value) if isinstance(value, str) and value in self.method.objects else value


def parameter_names(method: Method) -> list[str]:
    """Return those that can be set, of the estimator and of the features."""
    of_features = _parameter_names(method.features, method) if method.features else []
    return [*_parameter_names(method, method), *(OF_FEATURES + name for name in of_features)]


def _parameter_names(component: Component, method: Method) -> list[str]:
    if component.estimator in method.objects:
        return list(method.objects[component.estimator].parameters)
    names = []
    with suppress(Exception, SystemExit), passing_importer() as importer:  # the run says what is wrong
        builder = Builder(method, importer)
        named = builder.load(component.estimator)
        names = settable(named, named)
        if component is method and not method.objects:  # unpickling here would rewrite the script's classes
            names = settable(named, builder.estimator(named, component.parameters))
    return names


def resolved_parameters(estimator: Any) -> dict[str, Any]:
    """Return every parameter, defaults included, as JSON values."""
    return {name: _plain(value) for name, value in parameters_of(estimator).items()}


def _taken_by(maker: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values that go to a class or a function, and not to `set_params` afterwards."""
    known = keywords_of(maker)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in known.values())
    return {name: values[name] for name in values if name in known or (takes_any and "__" not in name)}


def _set(estimator: Any, values: Mapping[str, Any], named: Any) -> None:
    known = parameters_of(estimator)
    for name in values:
        if name.partition("__")[0] not in known:
            names = settable(named, estimator)
            hint = (
                suggestion(name, names) if names else "Name its class, or give it get_params and set_params."
            )
            raise TypeError(f"parameters: {type(estimator).__name__} has no '{name}'. {hint}")
    if values:
        estimator.set_params(**values)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, dict):
        return {str(key): _plain(part) for key, part in value.items()}
    if isinstance(value, float) and not np.isfinite(value):
        return str(value)
    if isinstance(value, str | int | float | None):
        return value
    # Never the repr: an array's could hold pixels.
    return getattr(value, "__name__", type(value).__name__)

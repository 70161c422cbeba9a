"""Build a method's estimator from its YAML entry."""

import inspect
import pickle
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from euler_bench.experiments.methods.import_paths import ImportPath
from euler_bench.experiments.methods.importer import Importer, passing_importer
from euler_bench.protocols.documents import suggestion, validate
from euler_bench.protocols.method import Component, Method


def build_estimator(method: Method, preprocessing: Mapping[str, Any], seed: int, importer: Importer) -> Any:
    estimator = _build(method, method.folder, importer)
    if method.takes == "images":
        _hand_over_pca(estimator, method, preprocessing)
    if method.before:
        estimator = make_pipeline(
            *(_build(step, method.folder, importer) for step in method.before), estimator
        )
    _seed(estimator, seed)
    return estimator


def parameter_names(method: Method) -> list[str]:
    if method.pickled:
        return list(method.pickled.parameters)
    try:
        with redirect_stdout(sys.stderr), passing_importer() as importer:
            return list(_parameters(_build(method, method.folder, importer)))
    except (Exception, SystemExit):  # the run marks its cells failed, with the cause
        return []


def resolved_parameters(estimator: Any) -> dict[str, Any]:
    """Every parameter, defaults included, as JSON values."""
    return {name: _plain(value) for name, value in _parameters(estimator).items()}


def final_step(estimator: Any, samples: np.ndarray) -> tuple[Any, np.ndarray]:
    """A fitted pipeline's classifier, and the samples as they reach it."""
    while isinstance(estimator, Pipeline):
        if len(estimator) > 1:
            samples = estimator[:-1].transform(samples)
        estimator = estimator[-1]
    return estimator, samples


def _build(component: Component, folder: Path, importer: Importer) -> Any:
    if isinstance(component, Method) and component.pickled:
        for module in component.pickled.modules:
            importer.load(ImportPath(module, "", folder))
        maker = pickle.loads(component.pickled.payload)
    else:
        maker = importer.load(ImportPath.parse(component.estimator, folder))
    parameters = {
        name: _build_within(value, folder, importer) for name, value in component.parameters.items()
    }
    if hasattr(maker, "fit") and not inspect.isclass(maker):
        estimator, later = clone(maker, safe=False), parameters
    else:
        later = {name: parameters.pop(name) for name in list(parameters) if "__" in name}
        _check_names(parameters, maker, component.estimator)
        estimator = maker(**parameters)
    if later:
        estimator.set_params(**later)
    return estimator


def _check_names(parameters: Mapping[str, Any], maker: Any, target: str) -> None:
    known = inspect.signature(maker).parameters if parameters else {}
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values())
    if not takes_any and (unknown := sorted(parameters.keys() - known.keys())):
        raise TypeError(f"parameters: {target} has no '{unknown[0]}'. {suggestion(unknown[0], known)}")


def _build_within(value: Any, folder: Path, importer: Importer) -> Any:
    if isinstance(value, dict):
        if isinstance(value.get("estimator"), str):
            return _build(validate(Component, value, value["estimator"]), folder, importer)
        return {key: _build_within(part, folder, importer) for key, part in value.items()}
    return [_build_within(part, folder, importer) for part in value] if isinstance(value, list) else value


def _parameters(estimator: Any) -> dict[str, Any]:
    return estimator.get_params() if hasattr(estimator, "get_params") else {}


def _hand_over_pca(estimator: Any, method: Method, preprocessing: Mapping[str, Any]) -> None:
    """An estimator that takes images does its own PCA. What its entry states stands."""
    wanted = {"n_components": preprocessing.get("dimensions"), "centre": preprocessing.get("centre", False)}
    for name in wanted.keys() & _parameters(estimator).keys() - method.parameters.keys():
        estimator.set_params(**{name: wanted[name]})


def _seed(estimator: Any, seed: int) -> None:
    for name, value in _parameters(estimator).items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: seed})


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

"""Lay a method's parts along the one pipeline, as its entry and its estimator's declarations ask."""

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from euler_bench.classifiers.declarations import Declarations, is_built_in
from euler_bench.classifiers.euler_map import EulerMap
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.image_sets import Stage
from euler_bench.experiments.methods.building import Builder, resolved_parameters
from euler_bench.experiments.stages import Front
from euler_bench.protocols.entry import EULER_MAP, Component, Method
from euler_bench.protocols.objects import is_maker, keywords_of


class Assembly(NamedTuple):
    front: Front  # the stages before the estimator
    estimator: Any
    parameters: dict[str, Any]
    declarations: Declarations
    has_protocols_pca: bool  # whether the estimator does its own PCA at the protocol's size


def assemble(builder: Builder, preprocess: str, preprocessing: Mapping[str, Any]) -> Assembly:
    """An object runs as it was built. A class with its own PCA, named without one, gets the protocol's."""
    method, named = builder.method, builder.load(builder.method.estimator)
    has_pca = method.own_pca or (inspect.isclass(named) and Declarations.of(named).own_pca)
    is_open = has_pca and is_maker(named) and "n_components" in keywords_of(named).keys() - method.parameters
    lent = {}
    if is_open:
        does_it = preprocess == "pca" and method.overriding(Declarations.of(named)).own_pca
        pca = (
            {"n_components": preprocessing["dimensions"], "centre": preprocessing["centre"]}
            if does_it
            else {}
        )
        lent = {"n_components": None} | {name: pca[name] for name in pca if name in keywords_of(named)}
    estimator = builder.estimator(named, lent | method.parameters)
    parameters, declared = resolved_parameters(estimator), method.overriding(Declarations.of(estimator))
    front = _front(builder, declared)
    can_share = is_open and is_built_in(estimator) and not method.takes and "centre" not in method.parameters
    if can_share and "dimensions" in preprocessing and (halves := estimator.around_pca()):
        own_map, rest = halves
        if not (own_map and method.before):  # those steps come before the estimator, and so before its map
            maps = (*front.maps, _map_stage(own_map)) if own_map else front.maps
            front, estimator = front._replace(maps=maps, takes="features", is_reduced=True), rest
    return Assembly(front, estimator, parameters, declared, lent.get("n_components") is not None)


def _front(builder: Builder, declared: Declarations) -> Front:
    method = builder.method
    front = Front(takes=declared.takes, is_reduced=declared.takes != "images" and not declared.own_pca)
    if method.features and method.features.estimator == EULER_MAP:
        front = front._replace(maps=(_map_stage(builder.step(method.features)),))
    elif method.features:
        make = partial(builder.features, method.features)
        front = front._replace(features=Stage(_key([method.features], method), make))
    if method.before:
        steps = Stage(_key(list(method.before), method), lambda: list(map(builder.step, method.before)))
        front = front._replace(before=steps)
    return front


def _map_stage(euler_map: EulerMap) -> Stage:
    return Stage(repr(euler_map.get_params()), lambda: euler_map.transform)


def _key(components: list[Component], method: Method) -> str:
    """Equal for the same steps in two methods."""
    texts = [component.model_dump_json() for component in components]
    objects = [each.digest for name, each in method.objects.items() if any(name in text for text in texts)]
    return digest([texts, str(method.folder), sorted(objects)])

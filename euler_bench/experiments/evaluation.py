"""Fit and test each method of a task. This is all that a worker runs."""

import random
import time
import traceback
import warnings
from collections.abc import Iterator
from functools import partial
from numbers import Integral
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from euler_bench.data.dataset import Dataset
from euler_bench.experiments.methods.building import (
    build_estimator,
    final_step,
    resolved_parameters,
)
from euler_bench.experiments.methods.import_paths import import_paths_in
from euler_bench.experiments.methods.importer import Importer
from euler_bench.experiments.preprocessing import Inputs
from euler_bench.experiments.record import Outcome
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.experiments.tuning import tune
from euler_bench.features.corruption import corrupt
from euler_bench.protocols.method import Method

importer = Importer()


def evaluate(task: Task, dataset: Dataset, threads: int = 1) -> Iterator[Reply]:
    train, test = task.split.train, task.split.test
    tested = dataset.samples[test]
    if task.corruption:
        tested = corrupt(tested, task.corruption.kind, task.corruption.level, task.seed)
    inputs = Inputs(dataset.samples[train], tested, task.preprocessing, task.device)
    for key, method in task.methods.items():
        reply: Outcome | Failure
        try:
            reply = _measure(key, task, inputs, dataset.catalogue.labels[train], threads)
        except (Exception, SystemExit) as error:
            reply = Failure(_describe(error, method))
        yield key, reply


def _measure(key: str, task: Task, inputs: Inputs, labels: np.ndarray, threads: int) -> Outcome:
    method, tuning = task.methods[key], None
    classes, numbers = _number_by_appearance(labels)
    with warnings.catch_warnings(record=True) as caught:
        own_code = importer.begin(method)
        # Import its modules first: an import may draw random numbers, or name what is missing.
        _build(method.settled(next(iter(method.candidates), {})), task)
        if own_code != task.own_code[key]:
            raise RuntimeError("its source changed as the run began; run the command again")
        start = time.perf_counter()
        if method.candidates:
            tuning = tune(method, inputs, numbers, task.seed, partial(_held_out_labels, task, threads))
            method = method.settled(tuning.chosen)
        tuning_seconds = time.perf_counter() - start
        verdict, parameters, seconds = _try(task, threads, method, inputs, numbers)
    gaps = None if verdict.gap is None else np.asarray(verdict.gap, float)
    return Outcome(
        predictions=classes[verdict.labels].tolist(),
        abstained=np.flatnonzero(verdict.abstained).tolist(),
        unconverged=[] if verdict.converged is None else np.flatnonzero(~verdict.converged).tolist(),
        gaps=None if gaps is None else [float(f"{gap:.2e}") if np.isfinite(gap) else None for gap in gaps],
        max_gap=None if gaps is None or not np.isfinite(gaps).any() else gaps[np.isfinite(gaps)].max(),
        resolved_parameters=parameters,
        warnings=sorted({_first_line(found.category, found.message) for found in caught})[:5],
        seconds=tuning_seconds + seconds,
        tuning=tuning,
        imported=importer.untraced(task.methods[key]),
        dimensions=inputs.dimensions(method.takes, verdict.axes),
    )


def _try(
    task: Task, threads: int, method: Method, inputs: Inputs, labels: np.ndarray
) -> tuple[SimpleNamespace, dict[str, Any], float]:
    """Fit and classify. Returns the verdict, the estimator's parameters and the seconds that it took."""
    with threadpool_limits(1):  # so that rounding does not depend on --jobs
        train, test = inputs.take(method.takes)
    estimator = _build(method, task)
    parameters = resolved_parameters(estimator)
    with threadpool_limits(threads):
        start = time.perf_counter()
        estimator.fit(train, labels.copy())
        verdict = _classify(estimator, test)
        seconds = time.perf_counter() - start
    verdict.labels = _checked(verdict.labels, len(test), labels.max() + 1)
    return verdict, parameters, seconds


def _held_out_labels(
    task: Task, threads: int, method: Method, inputs: Inputs, labels: np.ndarray
) -> np.ndarray:
    verdict, _, _ = _try(task, threads, method, inputs, labels)
    verdict.labels[np.flatnonzero(verdict.abstained)] = -1
    return verdict.labels


def _build(method: Method, task: Task) -> Any:
    random.seed(task.seed)
    np.random.seed(task.seed)  # noqa: NPY002
    return build_estimator(method, task.preprocessing, task.seed, importer, task.device)


def _number_by_appearance(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Renumber the classes, so that a method breaks ties the same way whatever they are called."""
    classes, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return classes[order], np.argsort(order)[inverse]


def _classify(estimator: Any, samples: np.ndarray) -> SimpleNamespace:
    estimator, samples = final_step(estimator, samples)
    verdict = estimator.classify(samples) if hasattr(estimator, "classify") else None
    axes = getattr(estimator, "n_components_", None)
    axes = int(axes) if isinstance(axes, Integral) else None
    if hasattr(verdict, "abstained"):
        fields = ("labels", "abstained", "gap", "converged")
        return SimpleNamespace(axes=axes, **{field: getattr(verdict, field) for field in fields})
    return SimpleNamespace(
        axes=axes, labels=estimator.predict(samples), abstained=[], gap=None, converged=None
    )


def _checked(predictions: Any, count: int, n_classes: int) -> np.ndarray:
    labels = np.asarray(predictions)
    if labels.shape not in {(count,), (count, 1)}:
        raise ValueError(f"predict returned shape {labels.shape} for {count} samples, not one label each")
    unknown = labels[~np.isin(labels, np.arange(n_classes))]
    if unknown.size:
        raise ValueError(f"predict returned {unknown[0]}, which is not one of the labels given to fit")
    return labels.ravel().astype(int)


def _first_line(kind: type, message: object) -> str:
    return f"{kind.__name__}: {str(message).strip()}".splitlines()[0].rstrip(": ")[:300]


def _describe(error: BaseException, method: Method) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    packages = {target.package for target in import_paths_in(method.recipe(), method.folder)}
    own = packages - {"euler_bench", "sklearn"}
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] in own
    ]
    return _first_line(type(error), error) + "".join(places[-1:])

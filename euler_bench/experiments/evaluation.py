"""Fit and test each method of a task. This is all that a worker runs."""

import random
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from euler_bench.data.dataset import Dataset
from euler_bench.experiments.methods.building import (
    build_estimator,
    final_step,
    resolved_parameters,
)
from euler_bench.experiments.methods.importer import Importer
from euler_bench.experiments.methods.tracing import own_import_paths
from euler_bench.experiments.preprocessing import Inputs
from euler_bench.experiments.record import Outcome
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.experiments.tuning import tune
from euler_bench.features.corruption import corrupt
from euler_bench.numerics.stopwatch import timed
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
            reply = Failure(_describe(error, method), "".join(traceback.format_exception(error)))
        yield key, reply


@dataclass
class _Trial:
    """One fit, and its answers on the test samples."""

    labels: np.ndarray
    abstained: Any = ()
    gap: Any = None
    converged: Any = None
    axes: int | None = None  # of the estimator's own PCA
    parameters: dict[str, Any] = field(default_factory=dict)
    fit_seconds: float = 0
    predict_seconds: float = 0


def _measure(key: str, task: Task, inputs: Inputs, labels: np.ndarray, threads: int) -> Outcome:
    method, tuning, tuning_seconds = task.methods[key], None, 0.0
    classes, numbers = _number_by_appearance(labels)
    with warnings.catch_warnings(record=True) as caught:
        own_code = importer.begin(method)
        # Import its modules first: an import may draw random numbers, or name what is missing.
        _build(method.settled(next(iter(method.candidates), {})), task)
        if own_code != task.own_code[key]:
            raise RuntimeError("its source changed as the run began; run the command again")
        if method.candidates:
            held_out = partial(_held_out_labels, task, threads)
            tuning, tuning_seconds = timed(tune, method, inputs, numbers, task.seed, held_out)
            method = method.settled(tuning.chosen)
        trial = _try(task, threads, method, inputs, numbers)
    shared, gaps = inputs.prepared(method.takes), None if trial.gap is None else np.asarray(trial.gap, float)
    return Outcome(
        predictions=classes[trial.labels].tolist(),
        abstained=np.flatnonzero(trial.abstained).tolist(),
        unconverged=[] if trial.converged is None else np.flatnonzero(~trial.converged).tolist(),
        gaps=None if gaps is None else [float(f"{gap:.2e}") if np.isfinite(gap) else None for gap in gaps],
        max_gap=None if gaps is None or not np.isfinite(gaps).any() else gaps[np.isfinite(gaps)].max(),
        resolved_parameters=trial.parameters,
        warnings=sorted({_first_line(found.category, found.message) for found in caught})[:5],
        seconds=tuning_seconds + trial.fit_seconds + trial.predict_seconds,
        # Each method is charged for the shared preprocessing, or one with a PCA of its own would look slow.
        fit_seconds=tuning_seconds + shared.fit_seconds + trial.fit_seconds,
        predict_seconds=shared.predict_seconds + trial.predict_seconds,
        tuning=tuning,
        imported=importer.untraced(task.methods[key]),
        dimensions=shared.dimensions or (trial.axes if "dimensions" in task.preprocessing else None),
    )


def _try(task: Task, threads: int, method: Method, inputs: Inputs, labels: np.ndarray) -> _Trial:
    with threadpool_limits(1):  # so that rounding does not depend on --jobs
        train, test = inputs.take(method.takes)
    estimator = _build(method, task)
    parameters = resolved_parameters(estimator)
    with threadpool_limits(threads):
        _, fit_seconds = timed(estimator.fit, train, labels.copy())
        trial, predict_seconds = timed(_classify, estimator, test)
    trial.labels = _checked(trial.labels, len(test), labels.max() + 1)
    return replace(trial, parameters=parameters, fit_seconds=fit_seconds, predict_seconds=predict_seconds)


def _held_out_labels(
    task: Task, threads: int, method: Method, inputs: Inputs, labels: np.ndarray
) -> np.ndarray:
    trial = _try(task, threads, method, inputs, labels)
    trial.labels[np.flatnonzero(trial.abstained)] = -1
    return trial.labels


def _build(method: Method, task: Task) -> Any:
    random.seed(task.seed)
    np.random.seed(task.seed)  # noqa: NPY002
    return build_estimator(method, task.preprocessing, task.seed, importer, task.device)


def _number_by_appearance(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Renumber the classes, so that a method breaks ties the same way whatever they are called."""
    classes, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return classes[order], np.argsort(order)[inverse]


def _classify(estimator: Any, samples: np.ndarray) -> _Trial:
    estimator, samples = final_step(estimator, samples)
    count = getattr(estimator, "n_components_", None)
    axes = int(count) if isinstance(count, Integral) else None
    verdict: Any = estimator.classify(samples) if hasattr(estimator, "classify") else None
    if hasattr(verdict, "abstained"):
        return _Trial(verdict.labels, verdict.abstained, verdict.gap, verdict.converged, axes)
    return _Trial(estimator.predict(samples), axes=axes)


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
    own = {"__main__", *(path.package for path in own_import_paths(method))}
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] in own
    ]
    return _first_line(type(error), error) + "".join(places[-1:])

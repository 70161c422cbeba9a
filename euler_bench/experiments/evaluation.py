"""Fit and test each method of a task. This is all that a worker runs."""

import random
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from euler_bench.classifiers.inputs import allow_one_sample_a_class
from euler_bench.data.dataset import Dataset
from euler_bench.experiments.methods.building import (
    build_estimator,
    final_step,
    resolved_parameters,
)
from euler_bench.experiments.methods.importer import Importer
from euler_bench.experiments.methods.tracing import method_identity, own_import_paths
from euler_bench.experiments.preprocessing import Inputs, tested_samples
from euler_bench.experiments.record import Outcome, Tuning
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.experiments.tuning import tune
from euler_bench.numerics.stopwatch import timed
from euler_bench.numerics.threads import limit_threads, watching
from euler_bench.protocols.method import Method

importer = Importer()


@dataclass(frozen=True)
class _Fitted:
    estimator: Any
    parameters: dict[str, Any]
    seconds: float
    tuning: Tuning | None = None


class _Answers(NamedTuple):
    labels: np.ndarray
    abstained: Any = ()
    gap: Any = None
    converged: Any = None
    axes: int | None = None  # of the estimator's own PCA
    seconds: float = 0


def evaluate(
    task: Task, dataset: Dataset, threads: int = 1, report: Callable[[str, float], None] = lambda *_: None
) -> Iterator[Reply]:
    """`report` is told a record's key and the share of its test samples that are done, now and then."""
    train, test = task.split.train, task.split.test
    inputs = Inputs(dataset.samples[train], dataset.samples[test], task.preprocessing)
    evaluation, applied = _Evaluation(task, dataset.labels[train], threads), None
    for key, method in task.methods.items():
        if (corruption := task.corruptions.get(key)) and corruption != applied:
            inputs, applied = inputs.testing(tested_samples(dataset, test, corruption, task.seed)), corruption
        reply: Outcome | Failure
        try:
            reply = evaluation.measure(key, inputs, partial(report, key))
        except (Exception, SystemExit) as error:
            reply = Failure(_describe(error, method), "".join(traceback.format_exception(error)))
        yield key, reply


class _Evaluation:
    def __init__(self, task: Task, labels: np.ndarray, threads: int) -> None:
        self._task, self._threads = task, threads
        self._classes, self._labels = _number_by_appearance(labels)
        self._uses = Counter(map(method_identity, task.methods.values()))
        self._kept: dict[str, _Fitted] = {}

    def measure(self, key: str, inputs: Inputs, report: Callable[[float], None]) -> Outcome:
        method = self._task.methods[key]
        with warnings.catch_warnings(record=True) as caught:
            allow_one_sample_a_class()
            own_code = importer.begin(method)
            # Import its modules first: an import may draw random numbers, or name what is missing.
            _build(method.settled(next(iter(method.candidates), {})), self._task)
            if own_code != self._task.own_code[key]:
                raise RuntimeError("its source changed as the run began; run the command again")
            fitted = self._fitted(method, inputs)
            with watching(report):
                answers = self._test(fitted, method, inputs)
        shared = inputs.prepared(method.takes)
        gaps = None if answers.gap is None else np.asarray(answers.gap, float)
        return Outcome(
            predictions=self._classes[answers.labels].tolist(),
            abstained=np.flatnonzero(answers.abstained).tolist(),
            unconverged=[] if answers.converged is None else np.flatnonzero(~answers.converged).tolist(),
            gaps=None
            if gaps is None
            else [float(f"{gap:.2e}") if np.isfinite(gap) else None for gap in gaps],
            max_gap=None if gaps is None or not np.isfinite(gaps).any() else gaps[np.isfinite(gaps)].max(),
            resolved_parameters=fitted.parameters,
            warnings=sorted({_first_line(found.category, found.message) for found in caught})[:5],
            seconds=fitted.seconds + answers.seconds,
            # Each method is charged for the shared preprocessing, or one with its own PCA would look slow.
            fit_seconds=shared.fit_seconds + fitted.seconds,
            predict_seconds=shared.predict_seconds + answers.seconds,
            tuning=fitted.tuning,
            imported=importer.untraced(method),
            dimensions=shared.dimensions
            or (answers.axes if "dimensions" in self._task.preprocessing else None),
        )

    def _fitted(self, method: Method, inputs: Inputs) -> _Fitted:
        """One fit serves all the levels of a corruption, unless a user's code might change as it predicts."""
        identity = method_identity(method)
        fitted = self._kept.pop(identity, None) or self._tune_and_fit(method, inputs)
        self._uses[identity] -= 1
        if self._uses[identity] and not (method.pickled or own_import_paths(method)):
            self._kept[identity] = fitted
        return fitted

    def _tune_and_fit(self, method: Method, inputs: Inputs) -> _Fitted:
        if not method.candidates:
            return self._fit(method, inputs, self._labels)
        tuning, seconds = timed(tune, method, inputs, self._labels, self._task.seed, self._held_out_labels)
        fitted = self._fit(method.settled(tuning.chosen), inputs, self._labels)
        return replace(fitted, tuning=tuning, seconds=seconds + fitted.seconds)

    def _fit(self, method: Method, inputs: Inputs, labels: np.ndarray) -> _Fitted:
        with limit_threads(1):  # so that rounding does not depend on --jobs
            train = inputs.training(method.takes)
        estimator = _build(method, self._task)
        parameters = resolved_parameters(estimator)
        with limit_threads(self._threads):
            return _Fitted(estimator, parameters, timed(estimator.fit, train, labels.copy())[1])

    def _test(self, fitted: _Fitted, method: Method, inputs: Inputs) -> _Answers:
        with limit_threads(1):
            test = inputs.tested(method.takes)
        with limit_threads(self._threads):
            answers, seconds = timed(_classify, fitted.estimator, test)
        return answers._replace(
            labels=_checked(answers.labels, len(test), len(self._classes)), seconds=seconds
        )

    def _held_out_labels(self, method: Method, inputs: Inputs, labels: np.ndarray) -> np.ndarray:
        answers = self._test(self._fit(method, inputs, labels), method, inputs)
        answers.labels[np.flatnonzero(answers.abstained)] = -1
        return answers.labels


def _build(method: Method, task: Task) -> Any:
    random.seed(task.seed)
    np.random.seed(task.seed)  # noqa: NPY002
    return build_estimator(method, task.preprocessing, task.seed, importer)


def _number_by_appearance(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Renumber the classes, so that a method breaks ties the same way whatever they are called."""
    classes, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return classes[order], np.argsort(order)[inverse]


def _classify(estimator: Any, samples: np.ndarray) -> _Answers:
    estimator, samples = final_step(estimator, samples)
    count = getattr(estimator, "n_components_", None)
    axes = int(count) if isinstance(count, Integral) else None
    verdict: Any = estimator.classify(samples) if hasattr(estimator, "classify") else None
    if hasattr(verdict, "abstained"):
        return _Answers(verdict.labels, verdict.abstained, verdict.gap, verdict.converged, axes)
    return _Answers(estimator.predict(samples), axes=axes)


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
        f" ({frame.f_code.co_qualname if '<' in (name := Path(frame.f_code.co_filename).name) else name}, "
        f"line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] in own
    ]
    cure = ". Shrink the images with --size, or lower --jobs" if isinstance(error, MemoryError) else ""
    return _first_line(type(error), error) + "".join(places[-1:]) + cure

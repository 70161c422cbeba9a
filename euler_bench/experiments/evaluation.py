"""Fit and test each method of a task. This is all that a worker runs."""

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

from euler_bench.classifiers.declarations import is_plain_pipeline, receiver
from euler_bench.classifiers.inputs import allow_one_sample_a_class
from euler_bench.data.dataset import Dataset
from euler_bench.experiments.assembly import Assembly, assemble
from euler_bench.experiments.image_sets import ImageSet, Recent, seed_generators
from euler_bench.experiments.methods.building import Builder
from euler_bench.experiments.methods.tracing import method_identity, own_import_paths, runs_own_code
from euler_bench.experiments.methods.watching import watcher
from euler_bench.experiments.record import Outcome, Tuning
from euler_bench.experiments.stages import Inputs, Selection, tested_samples, transformed
from euler_bench.experiments.tasks import Failure, Reply, Task
from euler_bench.experiments.tuning import tune
from euler_bench.numerics.stopwatch import timed
from euler_bench.numerics.threads import limit_threads, watching
from euler_bench.protocols.entry import Method


@dataclass(frozen=True)
class _Fitted:
    parts: Assembly
    labels: np.ndarray
    dimensions: int | None
    seconds: float
    stage_seconds: float
    tuning: Tuning | None = None


class _Answers(NamedTuple):
    labels: np.ndarray
    abstained: Any = ()
    gap: Any = None
    converged: Any = None
    seconds: float = 0
    stage_seconds: float = 0


def evaluate(
    task: Task,
    dataset: Dataset,
    threads: int = 1,
    report: Callable[[str, float], None] = lambda *_: None,
    kept: Recent | None = None,
) -> Iterator[Reply]:
    """`report` is told a record's key and the share of its test samples that are done, now and then.

    `kept` holds the downsampled images and the features from one task to the next.
    """
    train, test = task.split.train, task.split.test
    images = ImageSet(dataset.samples, task.preprocessing.get("pixels"), task.fingerprint, kept or Recent())
    inputs = Inputs(
        Selection(images, train), Selection(images, test), task.preprocess, task.preprocessing, task.seed
    )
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
            own_code = watcher.begin(method)
            # Import its modules first: an import may draw random numbers, or name what is missing.
            self._assemble(method.settled(next(iter(method.candidates), {})))
            if own_code != self._task.own_code[key]:
                raise RuntimeError("its source changed as the run began; run the command again")
            with limit_threads(self._threads):
                fitted = self._fitted(method, inputs)
                answers = _test(fitted, inputs, report)
        gaps = None if answers.gap is None else np.asarray(answers.gap, float)
        parts, own_axes = fitted.parts, _own_axes(fitted.parts)
        return Outcome(
            predictions=self._classes[answers.labels].tolist(),
            abstained=np.flatnonzero(answers.abstained).tolist(),
            unconverged=[]
            if answers.converged is None
            else np.flatnonzero(np.logical_not(answers.converged)).tolist(),
            gaps=None
            if gaps is None
            else [float(f"{gap:.2e}") if np.isfinite(gap) else None for gap in gaps],
            max_gap=None if gaps is None or not np.isfinite(gaps).any() else gaps[np.isfinite(gaps)].max(),
            resolved_parameters=parts.parameters,
            warnings=sorted({_first_line(found.category, found.message) for found in caught})[:5],
            seconds=fitted.seconds + answers.seconds,
            # Each method is charged for the stages that it shares, or one with its own PCA would look slow.
            fit_seconds=fitted.stage_seconds + fitted.seconds,
            predict_seconds=answers.stage_seconds + answers.seconds,
            threads=self._threads,
            tuning=fitted.tuning,
            imported=watcher.untraced(method),
            dimensions=fitted.dimensions or (own_axes if "dimensions" in self._task.preprocessing else None),
            whole="dimensions" in self._task.preprocessing
            and not (parts.front.is_reduced or parts.has_protocols_pca),
            own_axes=None if parts.has_protocols_pca else own_axes,
        )

    def _fitted(self, method: Method, inputs: Inputs) -> _Fitted:
        """One fit serves all the levels of a corruption, unless a user's code might change as it predicts."""
        identity = method_identity(method)
        fitted = self._kept.pop(identity, None) or self._tune_and_fit(method, inputs)
        self._uses[identity] -= 1
        if self._uses[identity] and not runs_own_code(method):
            self._kept[identity] = fitted
        return fitted

    def _tune_and_fit(self, method: Method, inputs: Inputs) -> _Fitted:
        if not method.candidates:
            return self._fit(method, inputs, self._labels)
        tuning, seconds = timed(tune, method, inputs, self._labels, self._task.seed, self._held_out_labels)
        fitted = self._fit(method.settled(tuning.chosen), inputs, self._labels)
        return replace(fitted, tuning=tuning, seconds=seconds + fitted.seconds)

    def _fit(self, method: Method, inputs: Inputs, labels: np.ndarray) -> _Fitted:
        parts = self._assemble(method)
        train = inputs.training(parts.front, labels)
        if parts.declarations.needs_images and not method.before and train.samples.ndim == 2:
            source = "its features are" if method.features else "the data is"
            raise ValueError(f"it needs images, but {source} plain vectors")
        _, seconds = timed(parts.estimator.fit, train.samples, labels.copy())
        return _Fitted(parts, labels, train.dimensions, seconds, train.seconds)

    def _held_out_labels(self, method: Method, inputs: Inputs, labels: np.ndarray) -> np.ndarray:
        answers = _test(self._fit(method, inputs, labels), inputs)
        answers.labels[np.flatnonzero(answers.abstained)] = -1
        return answers.labels

    def _assemble(self, method: Method) -> Assembly:
        task = self._task
        seed_generators(task.seed)
        return assemble(Builder(method, watcher.importer, task.seed), task.preprocess, task.preprocessing)


def _test(fitted: _Fitted, inputs: Inputs, report: Callable[[float], None] = lambda _: None) -> _Answers:
    test = inputs.tested(fitted.parts.front, fitted.labels)
    with watching(report):
        answers, seconds = timed(_classify, fitted.parts, test.samples)
    labels = _checked(answers.labels, len(inputs.test.indices), fitted.labels.max() + 1)
    return answers._replace(labels=labels, seconds=seconds, stage_seconds=test.seconds)


def _classify(parts: Assembly, samples: Any) -> _Answers:
    estimator = parts.estimator
    if not parts.declarations.has_classify:
        return _Answers(estimator.predict(samples))
    while is_plain_pipeline(estimator):
        *steps, estimator = (step for _, step in estimator.steps if step not in (None, "passthrough"))
        samples = transformed(steps, samples)
    result = estimator.classify(samples)
    return _Answers(result.labels, result.abstained, result.gap, result.converged)


def _own_axes(parts: Assembly) -> int | None:
    count = getattr(receiver(parts.estimator), "n_components_", None)
    return int(count) if parts.declarations.own_pca and isinstance(count, Integral) else None


def _number_by_appearance(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Renumber the classes, so that a method breaks ties the same way whatever they are called."""
    classes, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return classes[order], np.argsort(order)[inverse]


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

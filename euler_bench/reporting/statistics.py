"""95% intervals and tests for accuracies, and for differences between methods that share their splits.

docs/methods.md gives the reasons. For results, call `accuracy_interval` and `compare`.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple, Protocol

import numpy as np

from euler_bench.experiments.record import Record
from euler_bench.protocols.splits import LISTED

RESAMPLES = 2000
FEWEST_CLASSES = 10  # below this, classes are no sample from a population

Test = Literal["two-way", "class-bootstrap", "sample-bootstrap"]


class HasRecords(Protocol):
    @property
    def records(self) -> Sequence[Record]: ...


class Estimate(NamedTuple):
    """In %. `p` is two-sided, against a value of 0, and not adjusted.

    Figures that do not vary, or come from one random split, give no interval, and no `p` unless they are 0.
    """

    value: float
    low: float | None
    high: float | None
    p: float | None
    test: Test


def accuracy_interval(result: HasRecords) -> tuple[float, float] | None:
    """For the mean accuracy of a result that has records."""
    _, low, high, _, _ = _estimate(result.records, [100.0 * record.correct for record in result.records])
    return None if low is None or high is None else (max(low, 0.0), min(high, 100.0))


def compare(first: HasRecords, second: HasRecords) -> Estimate:
    """The first's accuracy minus the second's."""
    if not are_paired(first, second):
        raise ValueError("the two have no results on the same splits")
    pairs = zip(first.records, second.records, strict=True)
    found = _estimate(first.records, [100.0 * one.correct - 100.0 * other.correct for one, other in pairs])
    if found.low is None or found.high is None:
        return found
    return found._replace(low=max(found.low, -100.0), high=min(found.high, 100.0))


def are_paired(first: HasRecords, second: HasRecords) -> bool:
    splits = [[(r.fingerprint, r.train, r.test) for r in result.records] for result in (first, second)]
    return bool(first.records) and splits[0] == splits[1]


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted, so that the chance of any false finding among them is at most the level used."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def two_way(scores: Sequence[np.ndarray], samples: Sequence[Sequence[int]], n_train: float) -> Estimate:
    """Return the mean of the splits' mean scores, with an error from both the samples and the training sets.

    `scores` and `samples` have an entry for each split: each test sample's score, and its index in the data
    set. `n_train` is the mean size of a training set.
    """
    splits, sizes, means = len(scores), np.array(list(map(len, scores))), [each.mean() for each in scores]
    mean, n_test = float(np.mean(means)), sizes.mean()
    if splits < 2:  # one split cannot show how much the training set matters
        return _student(mean, 0, 0, "two-way")
    n, deviations = n_train + n_test, np.concatenate(scores) - mean
    weights = np.repeat(1 / (splits * sizes), sizes)  # every split counts alike
    of_samples = np.sum(np.bincount(np.concatenate(samples), weights * deviations) ** 2)
    # The splits' means vary with the choice of test samples too, which is counted already.
    spread = np.var(means, ddof=1) - weights @ deviations**2 * np.mean(1 / sizes - 1 / n)
    of_training = max(0, spread) * (1 / splits + n_train / n)
    variance = of_samples + of_training
    freedom = variance**2 / (of_samples**2 / (n - 1) + of_training**2 / (splits - 1)) if variance else 0
    # A few splits can agree by luck, and Satterthwaite's rule would then trust them fully.
    return _student(mean, math.sqrt(variance), min(freedom, splits - 1), "two-way")


def bootstrap(scores: np.ndarray, units: np.ndarray, test: Test = "class-bootstrap") -> Estimate:
    """The mean score, with an error from resampling whole units: `units` gives each score's."""
    _, members, sizes = np.unique(units, return_inverse=True, return_counts=True)
    count = len(sizes)
    if count < 2:
        return _student(scores.mean(), 0, 0, test)
    # Drawing how often each kind of unit comes up is quick, and blind to the units' names and order.
    kinds, shares = np.unique(np.bincount(members, scores) + 1j * sizes, return_counts=True)
    draws = np.random.RandomState(0).multinomial(count, shares / count, RESAMPLES)
    means = (draws @ kinds.real) / (draws @ kinds.imag)
    # With few units, the plain bootstrap's spread and percentiles are both too narrow.
    return _student(scores.mean(), means.std() * math.sqrt(count / (count - 1)), count - 1, test)


def _are_random(records: Sequence[Record]) -> bool:
    if records[0].quota is not None:  # one given split is a fixed pair, and several stand for random ones
        return len(records) > 1 if LISTED in records[0].quota else bool(records[0].quota)
    # Early records do not say. Only AR's protocols repeated a fixed split.
    return len(records) > 1 and not records[0].protocol.startswith("ar-")


def _estimate(records: Sequence[Record], scores: list[np.ndarray]) -> Estimate:
    """`scores` has an array for each record, with a number for each test sample."""
    if _are_random(records):
        return two_way(
            scores, [record.test for record in records], fmean(len(record.train) for record in records)
        )
    # A cell's mean counts every repeat alike, whatever its number of test samples.
    usual = sum(map(len, scores)) / len(scores)
    pooled = np.concatenate([repeat * (usual / len(repeat)) for repeat in scores])
    classes = np.concatenate([record.truth for record in records])
    if len(set(classes.tolist())) >= FEWEST_CLASSES:
        return bootstrap(pooled, classes)
    return bootstrap(pooled, np.concatenate([record.test for record in records]), "sample-bootstrap")


def _student(value: float, error: float, freedom: float, test: Test) -> Estimate:
    from scipy.special import stdtr, stdtrit  # slow to import, and --reference needs none of it

    value = round(float(value), 10) + 0.0  # neither rounding error nor a minus zero is a difference
    if error < 1e-10:
        return Estimate(value, None, None, None if value else 1.0, test)
    margin = float(stdtrit(freedom, 0.975) * error)
    return Estimate(
        value, value - margin, value + margin, float(2 * stdtr(freedom, -abs(value) / error)), test
    )

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from euler_bench.data.dataset import Catalogue
from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.method import method_from_entry
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.protocols.splits import make_splits
from euler_bench.reporting import formats
from euler_bench.reporting.comparisons import adjusted, compared_summaries
from euler_bench.reporting.statistics import accuracy_interval, bootstrap, compare, corrected_t, holm
from euler_bench.reporting.table import Table

TRIALS = 1000


def catalogue(labels):
    count = len(labels)
    return Catalogue("", (1,), tuple(map(str, np.unique(labels))), labels, np.ones(count), np.arange(count))


def result(name, correct, protocol="coil20", classes=20):
    """`correct` has a row for each repeat."""
    labels = np.arange(len(correct[0])) % classes
    method = method_from_entry({"estimator": "a:B", "name": name}, Path(), "test")
    split = {"fingerprint": "", "train": [0] * 100, "test": list(range(len(labels))), "truth": list(labels)}
    rest = {"key": "", "abstained": [], "unconverged": [], "max_gap": None, "seconds": 0}
    records = [Record.model_construct(**split, **rest, predictions=np.where(r, labels, -1)) for r in correct]
    return Result(Cell(built_in_protocol(protocol), "pca", method), catalogue(labels), tuple(records))


def coin(seed, repeats=5, chance=0.7):
    return np.random.default_rng(seed).random((repeats, 200)) < chance


def nearest_mean_accuracy(rows, labels, split):
    means = np.array([rows[split.train[labels[split.train] == c]].mean(axis=0) for c in (0, 1)])
    nearest = ((rows[split.test, None] - means) ** 2).sum(axis=2).argmin(axis=1)
    return 100 * np.mean(nearest == labels[split.test])


@pytest.mark.parametrize("fraction", [0.2, 0.5, 0.9])
def test_on_overlapping_splits_the_corrected_t_test_keeps_its_level_and_the_plain_one_does_not(fraction):
    """Two classifiers, each on its own half of the features, are equally good by symmetry."""
    labels, random = np.arange(100) % 2, np.random.default_rng(0)
    cell = result("a", coin(0)).cell
    splits = make_splits(apply_settings([cell], {"train_fraction": fraction})[0].protocol, catalogue(labels))
    differences = np.empty((TRIALS, len(splits)))
    for trial in differences:
        one, other = random.standard_normal((2, 100, 4)) + 0.7 * labels[:, None]
        trial[:] = [
            nearest_mean_accuracy(one, labels, s) - nearest_mean_accuracy(other, labels, s) for s in splits
        ]
    sizes = len(splits[0].train), len(splits[0].test)
    corrected = np.mean([corrected_t(trial, *sizes).p < 0.05 for trial in differences])
    plain = np.mean(stats.ttest_1samp(differences, 0, axis=1).pvalue < 0.05)
    print(f"training fraction {fraction}: corrected {corrected:.1%}, plain {plain:.1%}")
    assert corrected < 0.075
    assert plain > 0.12


@pytest.mark.parametrize("people", [10, 40])
def test_resampling_people_keeps_its_level_and_a_test_of_images_does_not(people):
    """Each method finds some people hard, and neither is better over all people."""
    random, units = np.random.default_rng(0), np.repeat(np.arange(people), 12)
    right = random.random((2, TRIALS, len(units))) < random.beta(4, 1, (2, TRIALS, people))[..., units]
    differences = 100.0 * right[0] - 100.0 * right[1]
    by_people = np.mean([bootstrap(trial, units).p < 0.05 for trial in differences])
    by_images = np.mean(stats.ttest_1samp(differences, 0, axis=1).pvalue < 0.05)
    print(f"{people} people: resampled {by_people:.1%}, images as independent {by_images:.1%}")
    assert 0.03 < by_people < 0.075
    assert by_images > 0.15


def test_without_overlap_the_corrected_t_test_is_scipys():
    scores = np.array([1.0, 2.5, -0.5, 3.0, 2.0])
    expected, ours = stats.ttest_1samp(scores, 0), corrected_t(scores, n_train=1, n_test=0)
    assert (ours.low, ours.high, ours.p) == pytest.approx((*expected.confidence_interval(), expected.pvalue))
    widened = corrected_t(scores, n_train=100, n_test=60)  # 1/5 + 3/5 is four times 1/5
    assert widened.high - widened.low == pytest.approx(2 * (ours.high - ours.low))


def test_on_equal_classes_the_bootstrap_agrees_with_a_t_test_of_their_means_whatever_their_names():
    scores, units = 100.0 * coin(0, 1)[0], np.arange(200) % 20
    expected = stats.ttest_1samp(scores.reshape(10, 20).mean(axis=0), 0).confidence_interval()
    assert bootstrap(scores, units)[1:3] == pytest.approx(expected, abs=0.3)
    assert bootstrap(scores, units) == bootstrap(scores, 19 - units)


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.6, 0.7]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])


@pytest.mark.parametrize(
    ("protocol", "repeats", "classes", "test"),
    [
        ("coil20", 5, 20, "corrected-t"),
        ("coil20", 1, 20, "class-bootstrap"),
        ("ar-exp1", 3, 20, "class-bootstrap"),
        ("ar-sessions", 1, 2, "sample-bootstrap"),
    ],
)
def test_the_test_suits_the_splits_and_finds_a_real_difference(protocol, repeats, classes, test):
    good, poor = coin(0, repeats, 0.9), coin(1, repeats, 0.4)
    first, second = (result("a", correct, protocol, classes) for correct in (good, poor))
    estimate = compare(first, second)
    assert (estimate.test, estimate.value) == (test, pytest.approx(100 * (good.mean() - poor.mean())))
    assert 0 < estimate.low < 50 < estimate.high
    assert estimate.p < 0.01
    low, high = accuracy_interval(first)
    assert low < 90 < high <= 100


def test_results_on_other_splits_are_not_compared():
    with pytest.raises(ValueError, match="same splits"):
        compare(result("a", coin(0, 5)), result("b", coin(1, 4)))


def test_a_difference_that_does_not_vary_is_never_called_significant():
    right = np.ones((3, 200), bool)
    nearly = right & (np.arange(200) > 0)
    assert compare(result("a", right), result("b", right))[:4] == (0, None, None, 1)
    assert compare(result("a", right), result("b", nearly))[:4] == (0.5, None, None, None)
    cells = compared_summaries([result("a", right), result("b", nearly)])
    assert "does not vary" in formats.text([Table("t", "Title", tuple(cells))])


def test_the_family_is_the_pairs_of_a_row_that_have_results():
    chances = {"a": 0.95, "b": 0.7, "c": 0.5}
    results = [result(name, coin(0, chance=chance)) for name, chance in chances.items()]
    failed = Result(result("d", coin(0)).cell, results[0].catalogue, failure="broke")
    cells = compared_summaries([*results, failed, result("a", coin(3), "orl"), result("b", coin(4), "orl")])
    pairs = [*cells[0].comparisons, cells[1].comparisons[1]]
    assert [each.against for each in pairs] == ["b", "c", "c"]
    assert [each.p_holm for each in pairs] == holm([each.p for each in pairs])
    assert (cells[1].comparisons[0].low, cells[1].comparisons[0].high) == (-pairs[0].high, -pairs[0].low)
    assert not cells[3].comparisons
    (alone,) = adjusted(cells[:2])[0].comparisons  # as when --reference is given fewer methods
    assert alone.p_holm == alone.p < pairs[0].p_holm


def test_of_many_methods_only_the_bests_pairs_are_printed():
    results = [result(f"M{number}", coin(number, chance=0.9 if number == 2 else 0.5)) for number in range(5)]
    text = formats.text([Table("t", "Title", tuple(compared_summaries(results)))], encoding="ascii")
    assert text.count("M2 - M") == text.count(" - M") == 4

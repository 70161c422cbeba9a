from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from euler_bench.data.dataset import Catalogue, number_within_class
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec
from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.method import method_from_entry
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.reporting import formats
from euler_bench.reporting.comparisons import adjusted, compared_summaries
from euler_bench.reporting.plain import Console
from euler_bench.reporting.statistics import accuracy_interval, bootstrap, compare, holm, two_way
from euler_bench.reporting.summary import Measured
from euler_bench.reporting.table import Table, View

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
    rest["quota"] = {} if protocol.startswith("ar-") else {"train_per_class": 5}
    records = [Record.model_construct(**split, **rest, predictions=np.where(r, labels, -1)) for r in correct]
    return Result(Cell(built_in_protocol(protocol), "pca", method), catalogue(labels), tuple(records))


def compared(results):
    return compared_summaries(list(map(Measured.of, results)))


def with_pairs(cells, **options):
    return formats.render(
        [Table("t", "Title", tuple(cells), view=View(stats=True))], "text", Console(**options)
    )


def coin(seed, repeats=5, chance=0.7):
    return np.random.default_rng(seed).random((repeats, 200)) < chance


def nearest_mean_test(random, views, fraction, repeats):
    """The test between two nearest-mean classifiers. `views` is (2, classes, samples a class, features)."""
    _, classes, size, _ = views.shape
    quota, rows = max(1, round(fraction * size)), np.arange(classes)[:, None]
    train, test = np.split(random.random((repeats, classes, size)).argsort(), [quota], axis=2)
    means, tested = (
        views[:, rows, train].mean(axis=3),
        views[:, rows, test].reshape(2, repeats, -1, views.shape[3]),
    )
    nearest = (np.vecdot(means, means)[:, :, None] - 2 * tested @ means.mT).argmin(axis=3)
    right = 100.0 * (nearest == np.repeat(np.arange(classes), size - quota))
    return two_way(right[0] - right[1], (test + rows * size).reshape(repeats, -1), quota * classes)


def check_null(name, estimates, repeats):
    """The ideal interval is the one that knows how much the difference really varies."""
    values, lows, highs, ps = np.array([each[:4] for each in estimates], float).T
    false, widths = np.mean(ps < 0.05), (highs - lows) / (2 * 1.96 * values.std())
    print(f"{name}: {false:.1%} false; width {np.nanmedian(widths):.2f}, mean {np.nanmean(widths):.2f}")
    assert false < 0.06
    assert 0.8 < np.nanmedian(widths) < 1.3 * stats.t.ppf(0.975, repeats - 1) / 1.96


@pytest.mark.parametrize("repeats", [2, 5, 10])
@pytest.mark.parametrize("fraction", [0.05, 0.5, 0.9])
@pytest.mark.parametrize(("classes", "size"), [(2, 100), (10, 40)])
@pytest.mark.slow
def test_on_random_splits_the_test_keeps_its_level_with_no_needless_width(classes, size, fraction, repeats):
    """Each classifier has its own half of the features, so they are equally good by symmetry."""
    random = np.random.default_rng(0)
    centres = random.normal(0, 0.7, (classes, 1, 6))
    trials = (centres + random.standard_normal((2, classes, size, 6)) for _ in range(4000 // min(repeats, 4)))
    estimates = [nearest_mean_test(random, views, fraction, repeats) for views in trials]
    check_null(f"{classes} classes, {fraction:.0%} for training, {repeats} repeats", estimates, repeats)


@pytest.mark.parametrize(("fraction", "repeats"), [(0.1, 3), (0.5, 10)])
@pytest.mark.parametrize("name", ["digits", "coil20"])
@pytest.mark.slow
def test_so_it_does_on_real_images(request, name, fraction, repeats):
    """Each trial draws 20 images a class. Each classifier sees them with its own third of the pixels lost."""
    data = load(
        DataSpec(name=name, size=(8, 8)), request.getfixturevalue("real_data") if name != "digits" else Path()
    )
    labels, random = data.catalogue.labels, np.random.default_rng(0)
    members = [data.samples[labels == label].reshape(-1, 64) for label in np.unique(labels)]
    estimates = []
    for _ in range(500):
        drawn = np.array([random.choice(images, 20) for images in members])
        estimates.append(
            nearest_mean_test(random, drawn * (random.random((2, *drawn.shape)) > 1 / 3), fraction, repeats)
        )
    check_null(f"{name}, {fraction:.0%} for training, {repeats} repeats", estimates, repeats)


@pytest.mark.parametrize(("folds", "frames"), [(5, 1), (10, 1), (5, 3), (10, 3)])
@pytest.mark.slow
def test_so_it_does_on_folds_of_unequal_sizes_that_keep_each_subjects_frames_together(folds, frames):
    random, estimates = np.random.default_rng(0), []
    centres, subjects = random.normal(0, 0.7, (4, 6)), np.repeat(np.arange(123), frames)
    labels, rows = subjects % 4, np.arange(len(subjects))
    for _ in range(600):
        views = centres[labels] + random.standard_normal((2, 123, 6))[:, subjects]
        tests = [
            rows[fold == number]
            for fold in [random.permutation(123)[subjects] % folds]
            for number in range(folds)
        ]
        scores = []
        for test in tests:
            train = np.delete(rows, test)
            means = np.stack(
                [views[:, train[labels[train] == label]].mean(axis=1) for label in range(4)], axis=1
            )
            nearest = np.square(views[:, test, None] - means[:, None]).sum(axis=3).argmin(axis=2)
            scores.append(100.0 * (nearest[0] == labels[test]) - 100.0 * (nearest[1] == labels[test]))
        estimates.append(two_way(scores, tests, len(rows) * (1 - 1 / folds)))
    false = np.mean([each.p < 0.05 for each in estimates])
    print(f"{folds} folds, {frames} frame(s) a subject: {false:.1%} false")
    assert false < 0.06


@pytest.mark.parametrize("repeats", [2, 3, 5])
@pytest.mark.parametrize("name", ["digits", "coil20", "orl"])
@pytest.mark.slow
def test_a_row_of_four_equal_methods_seldom_has_a_finding(request, name, repeats):
    """Each is the nearest neighbour after a random projection, drawn anew for each method and split."""
    folder = request.getfixturevalue("real_data") if name != "digits" else Path()
    data, random = load(DataSpec(name=name, size=(8, 8)), folder), np.random.default_rng(0)
    rows, labels, findings = data.samples.reshape(-1, 64), data.labels, []
    for _ in range(150):
        right, tests = [], []
        for _ in range(repeats):
            shuffled = random.permutation(len(labels))
            chosen = number_within_class(labels[shuffled]) <= 5
            train, test = shuffled[chosen], shuffled[~chosen]
            views = rows @ random.standard_normal((4, 64, 10), np.float32)
            known = views[:, train]
            nearest = (np.vecdot(known, known)[:, None] - 2 * views[:, test] @ known.mT).argmin(axis=2)
            right.append(100.0 * (labels[train][nearest] == labels[test]))
            tests.append(test)
        pairs = combinations(np.swapaxes(right, 0, 1), 2)
        p_values = [two_way(one - other, np.array(tests), len(train)).p for one, other in pairs]
        findings.append(min(holm(p_values)) < 0.05)
    print(f"{name}, {repeats} repeats: {np.mean(findings):.1%} of rows have a false finding")
    assert np.mean(findings) <= 0.05


@pytest.mark.parametrize(
    ("protocol", "repeats", "is_said"), [("coil20", 4, True), ("coil20", 5, False), ("ar-exp1", 3, False)]
)
def test_a_table_of_few_random_splits_says_that_an_unmarked_cell_is_no_tie(protocol, repeats, is_said):
    cells = compared([result(name, coin(seed, repeats), protocol) for seed, name in enumerate("ab")])
    for name in ("text", "markdown", "latex"):
        assert (
            "is no tie" in " ".join(formats.render([Table("t", "Title", tuple(cells))], name).split())
        ) == is_said


@pytest.mark.parametrize("people", [10, 40])
@pytest.mark.slow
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


def test_splits_that_agree_give_the_error_of_a_mean_over_the_samples():
    scores = 100.0 * coin(0, 1)[0]
    ours = two_way(np.tile(scores, (30, 1)), np.tile(np.arange(200), (30, 1)), n_train=0)
    expected = stats.t.interval(0.95, 29, scores.mean(), stats.sem(scores))
    assert (ours.low, ours.high) == pytest.approx(expected, abs=0.02)


def test_one_random_split_supports_no_claim():
    assert compare(result("a", coin(0, 1, 0.9)), result("b", coin(1, 1, 0.4)))[1:] == (
        None,
        None,
        None,
        "two-way",
    )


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
        ("coil20", 5, 20, "two-way"),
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
    assert compare(result("a", right), result("b", right))[:4] == (0, None, None, 1)
    assert compare(result("a", right), result("b", ~right))[:4] == (100, None, None, None)
    assert compare(result("a", right), result("b", right & (np.arange(200) > 0))).p > 0.2
    cells = compared([result("a", right), result("b", ~right)])
    assert "if nothing varies" in " ".join(with_pairs(cells).split())


def test_the_family_is_the_pairs_of_a_row_that_have_results():
    chances = {"a": 0.95, "b": 0.7, "c": 0.5}
    results = [result(name, coin(0, chance=chance)) for name, chance in chances.items()]
    failed = Result(result("d", coin(0)).cell, results[0].catalogue, failure="broke")
    cells = compared([*results, failed, result("a", coin(3), "orl"), result("b", coin(4), "orl")])
    pairs = [*cells[0].comparisons, cells[1].comparisons[1]]
    assert [each.against for each in pairs] == ["b", "c", "c"]
    assert [each.p_holm for each in pairs] == holm([each.p for each in pairs])
    assert (cells[1].comparisons[0].low, cells[1].comparisons[0].high) == (-pairs[0].high, -pairs[0].low)
    assert not cells[3].comparisons
    (alone,) = adjusted(cells[:2])[0].comparisons  # as when --reference is given fewer methods
    assert alone.p_holm == alone.p < pairs[0].p_holm


def test_of_many_methods_only_the_bests_pairs_and_the_users_are_printed():
    results = [result(f"M{number}", coin(number, chance=0.9 if number == 2 else 0.5)) for number in range(5)]
    cells = [cell.model_copy(update={"built_in": True}) for cell in compared(results)]
    text = with_pairs(cells, encoding="ascii")
    assert text.count("M2 - M") == text.count(" - M") == 4
    cells[0].built_in = False
    text = with_pairs(cells, encoding="ascii")
    assert (text.count("M0 - M") + text.count(" - M0"), text.count(" - M")) == (4, 7)

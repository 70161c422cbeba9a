from dataclasses import replace

import numpy as np
import pytest

from euler_bench.data.dataset import Catalogue
from euler_bench.errors import UserError
from euler_bench.protocols.protocol import SplitRule, built_in_protocol
from euler_bench.protocols.splits import make_splits


def catalogue(sizes, **fields):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    shots = np.concatenate([np.arange(1, size + 1) for size in sizes])
    classes = tuple(f"c{number}" for number in range(len(sizes)))
    return replace(Catalogue("", (8, 8), classes, labels, shots, np.arange(len(labels))), **fields)


def protocol(seed=0, repeats=3, **rule):
    changes = {"split": SplitRule(**rule), "seed": seed, "repeats": repeats}
    return built_in_protocol("digits").model_copy(update=changes)


@pytest.mark.parametrize(
    ("name", "sizes", "repeats", "n_train", "n_test"),
    [
        ("ar-exp1", [26] * 120, 3, 960, 1440),
        ("ar-exp2", [26] * 120, 3, 960, 1440),
        ("ar-exp3", [26] * 120, 3, 1080, 2040),
        ("coil20", [72] * 20, 10, 200, 1240),
        ("coil20-36", [72] * 20, 10, 720, 720),
        ("pie", [49] * 68, 10, 476, 2856),
        ("lfwcrop", [20, 25, 35, 99], 10, 18 + 23 + 32 + 89, 2 + 2 + 3 + 10),
        ("orl", [10] * 40, 10, 200, 200),
        ("yaleb", [64] * 37 + [59], 10, 1216, 1211),
        ("digits", [180] * 10, 5, 300, 1500),
    ],
)
def test_sizes_and_disjointness(name, sizes, repeats, n_train, n_test):
    splits = make_splits(built_in_protocol(name), catalogue(sizes))
    assert len({tuple(split.train) for split in splits}) == len(splits) == repeats
    for split in splits:
        assert (len(split.train), len(split.test)) == (n_train, n_test)
        assert len({*split.train, *split.test}) == n_train + n_test


@pytest.mark.parametrize(
    ("name", "first", "occluded"),
    [
        ("ar-exp1", [8], {8, 9, 10, 21, 22, 23}),
        ("ar-exp2", [11], {11, 12, 13, 24, 25, 26}),
        ("ar-exp3", [8, 11], {*range(8, 14), *range(21, 27)}),
    ],
)
def test_ar_takes_the_papers_images(name, first, occluded):
    person = catalogue([26])
    for repeat, split in enumerate(make_splits(built_in_protocol(name), person)):
        trained = {shot + repeat for shot in first}
        assert set(person.shots[split.train]) == {*range(1, 8), *trained}
        assert set(person.shots[split.test]) == {*range(14, 21), *occluded} - trained


@pytest.mark.parametrize("seed", range(10))
def test_a_split_ignores_file_order_and_class_names(seed):
    rng = np.random.default_rng(seed)
    first = catalogue(rng.integers(4, 20, 6))
    moved = rng.permutation(len(first.labels))
    second = replace(first, labels=rng.permutation(6)[first.labels[moved]], order=np.argsort(moved))
    rule = protocol(seed, train_per_class=3)
    for one, other in zip(make_splits(rule, first), make_splits(rule, second), strict=True):
        assert one.train.tolist() == moved[other.train].tolist()
        assert one.test.tolist() == moved[other.test].tolist()
        assert np.bincount(first.labels[one.train]).tolist() == [3] * 6


def test_the_seed_changes_splits_and_the_number_of_repeats_does_not():
    def trains(**settings):
        return [s.train.tolist() for s in make_splits(protocol(**settings), catalogue([30, 30]))]

    assert trains(repeats=5)[:2] == trains(repeats=2) != trains(repeats=2, seed=1)


def test_every_sample_is_as_likely_to_be_drawn():
    splits = make_splits(protocol(repeats=1000, train_per_class=2), catalogue([4, 10]))
    shares = np.bincount(np.concatenate([split.train for split in splits])) / 1000
    np.testing.assert_allclose(shares, [0.5] * 4 + [0.2] * 10, atol=0.06)


def test_a_half_rounds_up_even_where_floats_fall_short():
    assert 0.58 * 25 < 14.5
    assert len(make_splits(protocol(train_fraction=0.58), catalogue([25]))[0].train) == 15


def test_a_pair_is_used_as_given():
    pair = catalogue([2, 2], fixed_train=np.array([True, False, False, True]))
    (split,) = make_splits(protocol(repeats=None), pair)
    assert (split.train.tolist(), split.test.tolist()) == ([0, 3], [1, 2])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"train_per_class": 4}, "class 'c1' has 4 sample"),
        ({"train_fraction": 0.9}, "class 'c1' has 4 sample"),
        ({"train_fraction": 0.1}, "takes 0 for training"),
        ({"shots": [{"train": 1, "test": "2-5"}]}, "class 'c1' has no image 5"),
        ({"shots": [{"train": 1, "test": 2}]}, "at most 1"),
        ({"given": True}, "train/test pair"),
    ],
)
def test_an_impossible_split_is_named(rule, words):
    with pytest.raises(UserError, match=words):
        make_splits(protocol(**rule), catalogue([10, 4]))

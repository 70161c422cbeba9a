"""Splits that a paper has published or a script has made."""

import json
import shutil

import numpy as np
import pytest
from generated_sets import write_mat
from sklearn.datasets import load_digits
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, KFold, LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB

import euler_bench as eb
from euler_bench.protocols.protocol import Protocol, SplitRule
from euler_bench.protocols.splits import make_splits

X, Y = load_digits().data[:120], load_digits().target[:120]
SHUFFLED = np.array([[*range(10), *np.random.default_rng(n).permutation(110) + 10] for n in range(5)])
TRAIN, TEST = SHUFFLED[:, :40], SHUFFLED[:, 40:]
MASKS = np.array([np.isin(range(120), row) for row in TRAIN])
QUICK = {"preprocess": "none", "out": None, "jobs": 1}


def cells(rows):
    array = np.empty(len(rows), object)
    array[:] = [np.array(row)[:, None] for row in rows]
    return array


def listed(path):
    protocol = Protocol(name="set", label="set", data={"path": "set"}, split=SplitRule(path=path))
    return [
        (sorted(split.train), sorted(split.test))
        for split in make_splits(protocol, eb.load((X, Y)).catalogue)
    ]


EXPECTED = [(sorted(train), sorted(test)) for train, test in zip(TRAIN, TEST, strict=True)]


@pytest.mark.parametrize(
    "variables",
    [
        {"idxTrain": TRAIN + 1.0, "idxTest": TEST + 1.0, "fea": X, "nTrain": 40},
        {"train_ind": TRAIN.T + 1, "test_ind": TEST.T + 1},
        {"trainIdx": TRAIN + 1},
        {"trainIdx": TRAIN.T + 1},
        {"testIdx": TEST + 1},
        {"Tr_ind": MASKS.astype(np.uint8)},
        {"isTest": ~MASKS.T},
        {"train": MASKS * 1.0, "test": ~MASKS * 1.0},
    ],
    ids=lambda variables: ",".join(variables),
)
def test_matrices_of_indices_and_masks_in_either_direction(tmp_path, variables):
    assert listed(write_mat(tmp_path / "splits.mat", **variables)) == EXPECTED


def test_a_folder_its_zip_numpys_files_and_cells_of_any_size(tmp_path):
    for n, (train, test) in enumerate(zip(TRAIN, TEST, strict=True)):
        write_mat(tmp_path / f"4Train/{n + 8}.mat", trainIdx=train[:, None] + 1, testIdx=test[:, None] + 1)
    shutil.make_archive(tmp_path / "4Train", "zip", tmp_path, "4Train")
    np.savez(tmp_path / "splits", train=TRAIN, test=TEST)
    np.save(tmp_path / "train_idx", TRAIN)
    for name in ("4Train", "4Train.zip", "splits.npz", "train_idx.npy"):
        assert listed(tmp_path / name) == EXPECTED
    uneven = [row[: 40 - n] for n, row in enumerate(TRAIN)]
    found = listed(write_mat(tmp_path / "cells.mat", trainIdx=cells([row + 1 for row in uneven])))
    assert [train for train, _ in found] == list(map(sorted, uneven))


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"trainIdx": TRAIN[0]}, "holds 0, but its indices must run from 1 to 120"),
        ({"trainIdx": TRAIN[0] + 100}, "must run from 1 to 120"),
        ({"trainIdx": TRAIN[0] + 1, "testIdx": SHUFFLED[0, 39:] + 1}, "both halves have sample"),
        ({"trainIdx": TRAIN + 1, "testIdx": TEST[:4] + 1}, "equally many"),
        ({"trainIdx": [1, 2, 2]}, "sample 2 twice"),
        ({"trainIdx": [1, 2, 3]}, "does not train on it"),
        ({"trainIdx": np.arange(120) + 1}, "test half is empty"),
        ({"testIdx": np.arange(100).reshape(10, 10) + 1}, "a row or a column"),
        ({"trainIdx": [1, 11], "testIdx": [21, 31]}, "one class alone"),
        ({"valIdx": [11, 12], "testIdx": [21, 31]}, "no training half"),
        ({"folds": TRAIN}, "it holds folds"),
    ],
)
def test_faults_are_named(tmp_path, variables, words):
    with pytest.raises(eb.UserError, match=words):
        listed(write_mat(tmp_path / "splits.mat", **variables))


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ((X, Y), {"splits": KFold(5)}, "KFold"),
        ((X, Y), {"splits": iter(())}, "used only once"),
        ((X, Y), {"splits": [(TRAIN[0], TEST[0])], "train_per_class": 3}, "cannot go with"),
        ((X, Y), {"splits": [(MASKS[0, 1:], ~MASKS[0, 1:])]}, "a mask of 119"),
        ("digits", {"splits": [(TRAIN[0], TEST[0])]}, "sorted anew"),
    ],
)
def test_mistakes_in_a_call_are_named(data, options, words):
    with pytest.raises(eb.UserError, match=words):
        eb.run(data, **options, **QUICK)


def test_folds_of_unequal_sizes_give_scikit_learns_figures_in_one_cell():
    folds = list(GroupKFold(7).split(X, Y, np.arange(120) // 3))
    frame = eb.run((X, Y), methods={"NB": GaussianNB(), "NN": "nn"}, splits=iter(folds), **QUICK)
    scores = 100 * cross_val_score(GaussianNB(), X, Y, cv=folds)
    ours, other = json.loads(eb.table(frame, "json"))
    assert (ours["mean"], ours["std"]) == pytest.approx((scores.mean(), scores.std(ddof=1)))
    assert other["comparisons"][0]["test"] == "two-way"
    assert other["comparisons"][0]["difference"] == pytest.approx(other["mean"] - ours["mean"])
    assert "102–105 training and 15–18 test samples" in " ".join(eb.table(frame).split())


def test_one_given_split_is_a_fixed_pair_and_class_mean_is_the_balanced_accuracy():
    train, test = np.arange(60), np.arange(60, 120)[np.isin(Y[60:], (0, 3, 8)) | (np.arange(60) % 4 == 0)]
    frame = eb.run((X, Y), methods={"NB": GaussianNB(), "NN": "nn"}, splits=[(train, test)], **QUICK)
    expected = 100 * balanced_accuracy_score(Y[test], GaussianNB().fit(X[train], Y[train]).predict(X[test]))
    assert frame.class_mean[0] == pytest.approx(expected) != frame.accuracy[0]
    assert f"{expected:.2f}" in eb.table(frame, show="class-mean")
    assert "bootstrap" in eb.compare(frame).test[0]


def test_from_the_command_and_from_yaml_with_a_run_that_verifies_and_keeps_its_name(bench):
    write_mat(bench.folder / "paper/set.mat", fea=X, gnd=Y)
    write_mat(bench.folder / "paper/splits.mat", trainIdx=TRAIN + 1)
    bench.write("paper/set.yaml", "data: {path: set.mat, vectors: true}\nsplit: {path: splits.mat}")
    options = ("--method", "nn", "--preprocess", "none")
    command = ("run", "--data", "paper/set.mat", "--vectors", "--splits", "paper/splits.mat", *options)
    (cell,) = bench.cells(*command)
    assert [sorted(bench.records()[key]["train"]) for key in cell["records"]] == [
        train for train, _ in EXPECTED
    ]
    assert bench.cells("run", "paper/set.yaml", *options)[0]["records"] == cell["records"]
    assert "verified" in bench("results", "verify", "set_mat-splits-none-nn").stdout
    write_mat(bench.folder / "paper/splits.mat", trainIdx=TEST + 1, testIdx=TRAIN[:, 10:] + 1)
    assert "another experiment's" in bench(*command).stderr


def test_halves_in_files_of_their_own_are_paired_by_name(tmp_path):
    write_mat(tmp_path / "mat/trainIdx.mat", trainIdx=TRAIN + 1)
    write_mat(tmp_path / "mat/testIdx.mat", testIdx=TEST + 1)
    for n in range(5):
        for half, indices in (("train", TRAIN), ("test", TEST)):
            for path in (tmp_path / f"flat/{half}_{n}.npy", tmp_path / f"deep/fold{n}/{half}.npy"):
                path.parent.mkdir(parents=True, exist_ok=True)
                np.save(path, indices[n])
    assert [listed(tmp_path / name) for name in ("mat", "flat", "deep")] == [EXPECTED] * 3
    (tmp_path / "flat/test_4.npy").rename(tmp_path / "flat/test_last.npy")
    with pytest.raises(eb.UserError, match="some only a test half"):
        listed(tmp_path / "flat")


def test_a_known_set_takes_splits_once_it_is_loaded():
    pairs = [(range(0, 1797, 2), range(1, 1797, 2))]
    assert eb.run(eb.load("digits"), methods="nn", splits=pairs, **QUICK).n_train[0] == 899


def test_splits_that_test_different_classes_pool_their_class_means():
    chosen = np.flatnonzero((Y == 8) | (Y == 1) | ((Y == 3) & (np.arange(120) < 40)))
    data, labels = X[chosen], Y[chosen]
    frame = eb.run((data, labels), methods=GaussianNB(), splits=LeaveOneOut().split(data), **QUICK)
    expected = 100 * balanced_accuracy_score(
        labels, cross_val_predict(GaussianNB(), data, labels, cv=LeaveOneOut())
    )
    assert expected != pytest.approx(frame.accuracy.mean(), abs=0.1)
    assert f"{expected:.2f}" in eb.table(frame, show="class-mean")

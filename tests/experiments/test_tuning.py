from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec
from euler_bench.experiments.evaluation import evaluate
from euler_bench.experiments.methods.tracing import own_code_digest
from euler_bench.experiments.tasks import Task
from euler_bench.experiments.tuning import NEVER, deal_folds
from euler_bench.protocols.method import built_in_method, method_from_entry
from euler_bench.protocols.splits import Split

SPLIT = Split(
    1, np.arange(0, 1797, 15), np.arange(7, 1797, 45)
)  # the classes first appear in their own order
KNN = "sklearn.neighbors:KNeighborsClassifier"


@pytest.fixture(scope="module")
def digits():
    return load(DataSpec(name="digits"), Path())


def outcome(method, dataset, split=SPLIT):
    task = Task(
        "", split, "pca", {"dimensions": 5, "centre": True}, 7, {"": method}, {"": own_code_digest(method)}
    )
    ((_, reply),) = evaluate(task, dataset)
    return reply


def entry(estimator, candidates):
    return method_from_entry({"estimator": estimator, "candidates": candidates}, Path(), "test")


def test_scores_equal_scikit_learns_with_pca_inside_the_folds(digits):
    rows, labels = (
        digits.samples[SPLIT.train].reshape(120, -1).astype(float),
        digits.catalogue.labels[SPLIT.train],
    )
    folds, expected = PredefinedSplit(deal_folds(labels, 3, seed=7)), []
    for count in (9, 1, 25):
        model = make_pipeline(PCA(5, svd_solver="full"), KNeighborsClassifier(count))
        expected.append(100 * np.mean(cross_val_predict(model, rows, labels, cv=folds) == labels))
    tuning = outcome(entry(KNN, {"n_neighbors": [9, 1, 25]}), digits).tuning
    assert tuning.scores == pytest.approx(expected)
    assert tuning.chosen == {"n_neighbors": (9, 1, 25)[np.argmax(expected)]}


@pytest.mark.parametrize("name", ["src-tuned", "rsr-tuned", "euler-src-tuned"])
def test_test_images_and_their_labels_play_no_part_in_the_choice(digits, name):
    samples, labels = digits.samples.copy(), digits.catalogue.labels.copy()
    samples[SPLIT.test], labels[SPLIT.test] = 1 - samples[SPLIT.test], 0
    spoilt = replace(digits, samples=samples, catalogue=replace(digits.catalogue, labels=labels))
    before, after = (outcome(built_in_method(name), dataset) for dataset in (digits, spoilt))
    assert before.tuning == after.tuning
    assert before.predictions != after.predictions


def test_all_zero_codes_score_nothing_though_their_guesses_are_good(digits):
    assert outcome(entry("euler_bench:SRC", {"alpha": [2, 0.01]}), digits).tuning.scores[0] == 0


@pytest.mark.parametrize("sizes", [[10, 20], [20, 10]])
def test_a_tie_goes_to_the_first(digits, sizes):
    assert outcome(entry(KNN, {"leaf_size": sizes}), digits).tuning.chosen == {"leaf_size": sizes[0]}


@pytest.mark.parametrize("seed", range(20))
def test_folds_are_stratified_and_leave_every_class_a_training_sample(seed):
    random = np.random.default_rng(seed)
    sizes, count = random.integers(1, 9, 12), random.integers(2, 6)
    labels = random.permutation(np.repeat(np.arange(12), sizes))
    folds = deal_folds(labels, count, seed)
    np.testing.assert_array_equal(folds == NEVER, sizes[labels] == 1)
    held = np.array([np.bincount(labels[folds == fold], minlength=12) for fold in range(count)])
    assert (held < sizes).all()
    assert np.ptp(held, axis=0).max() <= 1
    assert np.ptp(held.sum(axis=1)) <= 1


def test_with_one_sample_a_class_there_is_nothing_to_choose_by(digits):
    failure = outcome(built_in_method("src-tuned"), digits, Split(1, SPLIT.train[6::12], SPLIT.test))
    assert "two training samples" in failure.cause

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec
from euler_bench.experiments.evaluation import evaluate
from euler_bench.experiments.methods.building import Builder
from euler_bench.experiments.methods.tracing import own_code_digest
from euler_bench.experiments.stages import Inputs
from euler_bench.experiments.tasks import Task
from euler_bench.features.pca import Projector
from euler_bench.protocols.importing import Importer
from euler_bench.protocols.method import METHODS, built_in_method, method_from_entry
from euler_bench.protocols.splits import Split

PCA_20 = {"dimensions": 20, "centre": False}
SPLIT = Split(1, np.arange(0, 1797, 20), np.arange(7, 1797, 40))


@pytest.fixture(scope="module")
def digits():
    return load(DataSpec(name="digits"), Path())


def outcome(method, dataset, own_code=None):
    task = Task("", SPLIT, "pca", PCA_20, 0, {"": method}, {"": own_code or own_code_digest(method)})
    ((_, reply),) = evaluate(task, dataset)
    return reply


def entry(estimator, **fields):
    return method_from_entry({"estimator": estimator, **fields}, Path(), "test")


def test_nn_after_pca_equals_the_same_from_scikit_learn(digits):
    rows, labels = digits.samples.reshape(1797, -1).astype(float), digits.catalogue.labels
    features = normalize(rows @ PCA(20, svd_solver="full").fit(rows[SPLIT.train]).components_.T)
    model = KNeighborsClassifier(1).fit(features[SPLIT.train], labels[SPLIT.train])
    assert outcome(built_in_method("nn"), digits).predictions == model.predict(features[SPLIT.test]).tolist()


def test_centred_features_and_rebuilt_images_equal_scikit_learns(digits):
    train, test = digits.samples[SPLIT.train], digits.samples[SPLIT.test]
    inputs = Inputs.of(train, test, "pca", {"dimensions": 20, "centre": True})
    pca = PCA(20, svd_solver="full").fit(train.reshape(-1, 64).astype(float))
    expected = pca.transform(test.reshape(-1, 64).astype(float))
    np.testing.assert_allclose(abs(inputs.take("features")[1]), abs(expected), atol=1e-9)
    rebuilt = pca.inverse_transform(expected).reshape(test.shape)
    np.testing.assert_allclose(inputs.take("rebuilt-images")[1], rebuilt, atol=1e-9)


def test_downsampling_averages_and_a_method_cannot_spoil_the_next_ones_input(digits):
    inputs = Inputs.of(digits.samples[:5], digits.samples[5:9], "downsample", {"pixels": 16})
    inputs.take("features")[0][:] = 0
    blocks = digits.samples[:5].reshape(5, 4, 2, 4, 2).mean(axis=(2, 4))
    np.testing.assert_allclose(inputs.take("features")[0], blocks.reshape(5, 16), atol=1e-6)


@pytest.mark.parametrize("name", METHODS.names())
def test_other_test_images_change_nothing_that_was_fitted(digits, name):
    samples = digits.samples.copy()
    samples[SPLIT.test[20:]] = np.random.default_rng(0).random((len(SPLIT.test) - 20, 8, 8))
    method, spoilt = built_in_method(name), replace(digits, samples=samples)
    before, after = outcome(method, digits).predictions, outcome(method, spoilt).predictions
    assert before[:20] == after[:20]
    assert before[20:] != after[20:]


def test_ties_are_broken_alike_whatever_the_classes_are_called(digits):
    method = entry("sklearn.neighbors:KNeighborsClassifier", parameters={"n_neighbors": 40})
    renamed = replace(digits, catalogue=replace(digits.catalogue, labels=9 - digits.catalogue.labels))
    assert outcome(method, digits).predictions == [9 - c for c in outcome(method, renamed).predictions]


def test_a_random_projection_keeps_distances_and_follows_the_seed(digits):
    def projected(seed):
        return Inputs.of(
            digits.samples[:40], digits.samples[:40], "random", {"dimensions": 2000}, seed
        ).take()

    train, test = projected(0)
    np.testing.assert_allclose(train, test)
    np.testing.assert_allclose(pdist(train), pdist(digits.samples[:40].reshape(40, -1)), rtol=0.08)
    np.testing.assert_array_equal(projected(0)[0], train)
    assert not np.allclose(projected(1)[0], train)


def test_the_euler_methods_and_their_candidates_share_one_pca_for_each_gamma(digits, monkeypatch):
    fitted, fit = [], Projector.fit
    monkeypatch.setattr(Projector, "fit", lambda rows, count: fitted.append(len(rows)) or fit(rows, count))
    names = ["src", "rsr", "crc", "euler-src", "euler-crc", "euler-nn", "euler-crc-tuned"]
    methods = {name: built_in_method(name) for name in names}
    methods["parts"] = entry("euler_bench:NN", features="euler_bench:EulerMap")
    codes = {name: own_code_digest(method) for name, method in methods.items()}
    outcomes = dict(evaluate(Task("", SPLIT, "pca", PCA_20, 0, methods, codes), digits))
    assert outcomes["parts"].predictions == outcomes["euler-nn"].predictions
    on_whole_set = len({1.9, outcomes["euler-crc-tuned"].tuning.chosen["gamma"]}) + 1
    assert (fitted.count(90), fitted.count(60)) == (on_whole_set, 3 * 5)


def test_nested_estimators_are_built_and_unset_random_states_are_seeded():
    inner = {"estimator": "sklearn.tree:ExtraTreeClassifier"}
    parameters = {"estimator": inner, "estimator__max_depth": 3, "random_state": 5}
    method = entry("sklearn.ensemble:BaggingClassifier", parameters=parameters)
    bag = Builder(method, Importer(), seed=7).step(method)
    assert (bag.random_state, bag.estimator.random_state, bag.estimator.max_depth) == (5, 7, 3)


def test_code_that_differs_from_what_was_keyed_makes_no_record(digits):
    assert "source changed" in outcome(built_in_method("nn"), digits, own_code="before the edit").cause


def test_a_regressor_fails_instead_of_scoring_zero(digits):
    assert "not one of the labels" in outcome(entry("sklearn.linear_model:Ridge"), digits).cause

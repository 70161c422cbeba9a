"""The baselines against their formulas, written out with whole matrices, and against published figures."""

import pickle
import tracemalloc

import numpy as np
import pytest
from scipy.linalg import inv, lstsq
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler, normalize
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from euler_bench import CRC, CRNRC, DSRC, LRC, NN, NRC, EulerCRC, EulerNN, LinearSVM, ProCRC, RobustSRC
from euler_bench.protocols.method import METHODS, built_in_method


@parametrize_with_checks(
    [LRC(), CRC(), ProCRC(), DSRC(), NRC(), CRNRC(), RobustSRC(), LinearSVM(), NN(), EulerCRC(), EulerNN()]
)
@pytest.mark.filterwarnings("ignore:.*codes", "ignore:a class of")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def costs_by_formula(model, atoms, labels, signals):
    gram, classes, identity = atoms @ atoms.T, np.unique(labels), np.eye(len(atoms))
    within, correlations = gram * (labels[:, None] == labels), signals @ atoms.T
    if isinstance(model, LRC):
        codes = np.zeros_like(correlations)
        for c in classes:
            codes[:, labels == c] = lstsq(atoms[labels == c].T, signals.T, cond=1e-10)[0].T
    elif isinstance(model, CRC):
        codes = correlations @ inv(gram + model.alpha * identity)
    elif isinstance(model, ProCRC):
        joint = model.gamma * (len(classes) - 2) + 1
        codes = correlations @ inv(joint * gram + model.gamma * within + model.alpha * identity)
    elif isinstance(model, DSRC):
        system = (1 + 2 * model.gamma) * gram + 2 * model.gamma * len(classes) * within
        codes = correlations @ np.linalg.pinv(system, 1e-12)
    else:
        z = delta = np.zeros_like(correlations)
        inverse = inv(gram + model.weight * within + model.mu / 2 * identity)
        for _ in range(model.steps):
            codes = ((1 + model.weight) * correlations + (model.mu * z + delta) / 2) @ inverse
            z = np.maximum(0, codes - delta / model.mu)
            delta = delta + model.mu * (z - codes)
    parts = np.array([codes * (labels == c) for c in classes])
    costs = (((codes @ atoms if isinstance(model, ProCRC) else signals) - parts @ atoms) ** 2).sum(axis=2)
    return (costs / (parts**2).sum(axis=2) if isinstance(model, CRC) else costs).T


@pytest.mark.parametrize("features", [6, 25, 70])
@pytest.mark.parametrize(
    "model",
    [LRC(), CRC(), CRC(1), ProCRC(), ProCRC(0.01, gamma=2), NRC(), NRC(mu=1, steps=9), CRNRC(0.3)],
    ids=repr,
)
@pytest.mark.filterwarnings("ignore:a class of")
def test_each_follows_its_formula(model, features):
    rng = np.random.default_rng(features)
    rows, labels = rng.random((50, features)), rng.permutation(np.repeat(np.arange(4), [1, 9, 10, 20]))
    expected = costs_by_formula(model, normalize(rows[:40]), labels, normalize(rows[40:]))
    model = pickle.loads(pickle.dumps(model.fit(rows[:40], labels)))
    np.testing.assert_allclose(-model.decision_function(rows[40:]), expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("features", [6, 25, 70])
def test_dsrc_follows_its_formula_even_where_that_is_singular(features):
    rows, labels = np.random.default_rng(features).random((50, features)), np.arange(40) % 4
    rows[4] = rows[0]
    expected = costs_by_formula(DSRC(), normalize(rows[:40]), labels, normalize(rows[40:]))
    np.testing.assert_allclose(
        -DSRC().fit(rows[:40], labels).decision_function(rows[40:]), expected, rtol=1e-4
    )


@pytest.mark.filterwarnings("ignore:a class of")
@pytest.mark.parametrize("model", [LRC(), CRC(), ProCRC()], ids=repr)
def test_large_classes_of_low_rank_follow_the_formula(model):
    rng, labels = np.random.default_rng(0), np.repeat(np.arange(3), 200)
    rows = np.vstack([rng.random((200, 2)) @ rng.random((2, 4)) for _ in range(3)])
    signals, atoms = normalize(rng.random((9, 4))), normalize(rows)
    expected = costs_by_formula(model, atoms, labels, signals)
    np.testing.assert_allclose(-model.fit(rows, labels).decision_function(signals), expected, rtol=1e-5)
    assert model.atoms_.shape == (12, 4)


@pytest.mark.filterwarnings("ignore:a class of")
def test_of_classes_that_fit_exactly_lrc_takes_the_shortest_code():
    rows, labels = normalize(np.random.default_rng(0).random((160, 5))), np.arange(60) % 3
    codes = [lstsq(rows[:60][labels == c].T, rows[60:].T)[0] for c in range(3)]
    shortest = np.linalg.norm(codes, axis=1).argmin(axis=0)
    assert np.array_equal(LRC().fit(rows[:60], labels).predict(rows[60:]), shortest)


@pytest.mark.parametrize("model", [CRC(), ProCRC(), CRNRC(), LRC()], ids=repr)
@pytest.mark.filterwarnings("ignore:a class of")
def test_none_holds_a_matrix_of_all_pairs(model):
    rows = np.random.default_rng(0).random((30_000, 10))
    tracemalloc.start()
    model.fit(rows, np.arange(len(rows)) % 2).predict(rows[:5])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * rows.nbytes


@pytest.mark.parametrize("classes", [2, 3])
def test_the_svm_is_scikit_learns_after_its_scaling(classes):
    rows, labels = np.random.default_rng(0).random((60, 5)) * [9, 1, 1, 1, 0.1], np.arange(60) % classes
    theirs = make_pipeline(StandardScaler(), Normalizer(), LinearSVC(C=3, dual=False)).fit(rows, labels)
    ours = LinearSVM(3, standardise=True).fit(rows, labels)
    np.testing.assert_allclose(ours.decision_function(rows), theirs.decision_function(rows), atol=1e-9)


def test_every_method_with_a_parameter_has_a_tuned_twin_that_starts_from_its_fixed_setting():
    for name in (name for name in METHODS.names() if not name.endswith("-tuned")):
        fixed = built_in_method(name)
        if fixed.parameters:
            tuned = built_in_method(f"{name}-tuned")
            assert (tuned.estimator, tuned.takes, tuned.parameters) == (
                fixed.estimator,
                fixed.takes,
                fixed.parameters,
            )
            assert all(
                fixed.parameters[key] == value or key == "weights"  # which one neighbour ignores
                for key, value in tuned.candidates[0].items()
            )


def test_on_ar_four_baselines_give_yin_and_wus_figures(bench, real_data):
    methods = [word for name in ("lrc", "crc", "nrc", "crnrc") for word in ("--method", name)]
    cells = bench.cells("table", "baselines", *methods, "--repeats", 1, "--data-dir", real_data)
    on_ar = [cell for cell in cells if cell["protocol"] == "ar-sessions"]
    assert [cell["paper_mean"] for cell in on_ar[2::4]] == [85.2, 91.3, 93.3]
    assert [cell["mean"] for cell in on_ar] == pytest.approx([cell["paper_mean"] for cell in on_ar], abs=0.3)
    assert [cell["dimensions"] for cell in cells[::4]] == [[54], [120], [300], [84], [150], [300]]
    assert all(abs(cell["difference"]) < 4 for cell in cells)


def test_robust_src_reaches_wrights_curve(bench, real_data):
    options = ("--method", "robust-src", "--preprocess", "none", "--set", "corruption=pixels")
    cells = bench.cells("sweep", "yaleb-lights", "level=0.6,0.7,0.8", *options, "--data-dir", real_data)
    assert {(cell["n_train"], cell["n_test"], cell["unconverged"]) for cell in cells} == {(719, 455, 0)}
    assert [cell["mean"] for cell in cells] == pytest.approx([99.3, 90.7, 37.5], abs=3)
    (cell,) = bench.cells("run", "yaleb-lights", *options, "--set", "level=0.7", "--data-dir", real_data)
    assert (cell["paper_mean"], "Yang et al." in cell["paper_note"]) == (90.7, True)


def test_tuning_gains_crc_points_on_orl_and_stays_inside_its_candidates(bench, real_data):
    options = ("--method", "crc", "--method", "crc-tuned", "--preprocess", "pca", "--repeats", 4)
    fixed, tuned = bench.cells("run", "orl", *options, "--data-dir", real_data)
    assert tuned["mean"] > fixed["mean"] + 2
    assert all(1e-7 < chosen["alpha"] < 10 for chosen in tuned["chosen"])

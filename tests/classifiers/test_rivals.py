"""The robust coders and the dictionary learners, against plain versions, other solvers and their papers."""

import pickle

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge, orthogonal_mp_gram
from sklearn.preprocessing import normalize
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks import plain
from euler_bench import CESR, DPL, FDDL, LCKSVD, NMR, RRC, RRCL2, SRC
from euler_bench.features.corruption import corrupt
from euler_bench.solvers.dictionary import Dictionary
from euler_bench.solvers.learning import matching_pursuit
from euler_bench.solvers.weighted import WeightedLasso, WeightedRidge

CODERS = [RRC(), RRCL2(), CESR(), NMR()]
LEARNERS = [DPL(atoms=4), LCKSVD(atoms=4, nonzeros=8, rounds=5), FDDL()]


def faces(seed, count, shape=(20, 16)):
    """Six classes, each a cone of three patterns round a shared one."""
    patterns, random = np.random.default_rng(0).random((6, 3, *shape)), np.random.default_rng(seed)
    labels = np.repeat(np.arange(6), count)
    mixed = np.einsum("nk,nkhw->nhw", random.dirichlet([2] * 3, len(labels)), patterns[labels])
    return 0.6 * patterns.mean(axis=(0, 1)) + 0.35 * mixed + 0.05 * random.random(mixed.shape), labels


(TRAIN, LABELS), (TEST, TRUTH) = faces(1, 8), faces(2, 3)
ROWS = TRAIN.reshape(len(TRAIN), -1)
ATOMS, BLOCKED = normalize(ROWS), corrupt(TEST, "block", 0.3, seed=0)


@parametrize_with_checks(
    [
        RRC(rounds=2),
        RRCL2(rounds=1, tol=1e-15),
        CESR(),
        NMR(image_shape=(1, -1)),
        DPL(atoms=2, rounds=2),
        LCKSVD(rounds=2),
        FDDL(rounds=1),
    ]
)
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*codes")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("atoms", "pixels"), [(30, 90), (90, 30), (8200, 12)])
@pytest.mark.parametrize(("solver", "peer"), [(WeightedLasso, Lasso), (WeightedRidge, Ridge)])
def test_a_weighted_code_is_scikit_learns_and_its_gap_bounds_its_error(solver, peer, atoms, pixels):
    random, alpha = np.random.default_rng(atoms), 0.01
    rows, signals = normalize(random.normal(size=(atoms, pixels))), normalize(random.random((2, pixels)))
    weights, codes = random.random(signals.shape) ** 4, np.zeros((2, atoms))
    gaps = solver(Dictionary.of_atoms(rows), alpha)(signals, weights, codes, signals.copy(), 1e-6, 1000)
    assert gaps.max() <= 1e-6
    for signal, weight, code in zip(signals, weights, codes, strict=True):
        settings = {"alpha": alpha / pixels, "max_iter": 10**5} if peer is Lasso else {"alpha": alpha}
        scales = np.sqrt(weight)
        best = peer(**settings, fit_intercept=False, tol=1e-10).fit((rows * scales).T, signal * scales).coef_
        ours, theirs = (
            weight @ (signal - z @ rows) ** 2 / 2 + alpha * (abs(z).sum() if peer is Lasso else z @ z / 2)
            for z in (code, best)
        )
        assert ours == pytest.approx(theirs, rel=2e-6)


@pytest.mark.parametrize("model", [RRC(), RRCL2()], ids=repr)
def test_rrc_ends_near_the_version_that_solves_every_round(model):
    rows = BLOCKED.reshape(len(BLOCKED), -1)
    costs = np.array(
        [plain.rrc(ATOMS, LABELS, row, ROWS.mean(axis=0), ridge=type(model) is RRCL2) for row in rows]
    )
    ours = -model.fit(TRAIN, LABELS).decision_function(BLOCKED)
    assert np.array_equal(ours.argmin(axis=1), costs.argmin(axis=1))
    assert np.median(abs(ours / costs - 1)) < 0.02


def test_rrc_copes_with_images_so_dark_that_their_code_falls_to_zero():
    dark = TEST * np.geomspace(1e-6, 1, 16) ** np.linspace(0.5, 3, len(TEST))[:, None, None]
    result = RRC().fit(TRAIN, LABELS).classify(dark)
    assert result.abstained.any()
    assert result.converged.all()


@pytest.mark.parametrize("model", [RRC(), RRCL2()], ids=repr)
def test_a_black_background_changes_nothing_for_rrc(model):
    expected = model.fit(TRAIN, LABELS).decision_function(BLOCKED)
    train, test = (np.pad(images, ((0, 0), (6, 6), (6, 6))) for images in (TRAIN, BLOCKED))
    assert np.median(abs(model.fit(train, LABELS).decision_function(test) / expected - 1)) < 0.02


def test_cesr_equals_its_plain_version():
    costs = [plain.cesr(ATOMS, LABELS, row) for row in normalize(BLOCKED.reshape(len(BLOCKED), -1))]
    np.testing.assert_allclose(-CESR().fit(TRAIN, LABELS).decision_function(BLOCKED), costs, rtol=1e-6)


@pytest.mark.parametrize("turned", [False, True])
def test_nmr_equals_a_long_plain_run_and_skips_no_winning_class(turned):
    train, test = (images.mT if turned else images for images in (TRAIN, BLOCKED))
    model, atoms = NMR(tol=1e-7).fit(train, LABELS), normalize(train.reshape(len(train), -1))
    costs, gap = plain.nmr(atoms, LABELS, test[0] / np.linalg.norm(test[0]), plain.nmr_coding(atoms), 3000)
    assert gap < 1e-6
    np.testing.assert_allclose(-model.decision_function(test[:1])[0], costs, rtol=2e-3)
    assert np.array_equal(model.predict(test), model.decision_function(test).argmax(axis=1))


@pytest.mark.parametrize("model", CODERS, ids=repr)
def test_each_coder_is_certified_at_any_scale_and_with_copies_and_blanks(model):
    train, labels = np.concatenate([TRAIN, TRAIN[:5]]), np.concatenate([LABELS, LABELS[:5]])
    test = np.concatenate([BLOCKED, TRAIN[:1], 0 * TRAIN[:1]])
    result = pickle.loads(pickle.dumps(model.fit(train, labels))).classify(test)
    assert result.converged.all()
    assert result.abstained.tolist() == [False] * (len(test) - 1) + [True]
    assert np.array_equal(model.fit(1e3 * train, labels).classify(1e3 * test).labels, result.labels)


@pytest.mark.parametrize("model", CODERS, ids=repr)
def test_each_coder_sees_through_a_white_block_that_defeats_src(model):
    test = TEST.copy()
    test[:, :6] = np.where(np.random.default_rng(0).random((len(test), 1, 16)) < 0.5, 3, 0)
    assert (
        model.fit(TRAIN, LABELS).score(test, TRUTH)
        > 0.9
        > SRC(n_components=None).fit(TRAIN, LABELS).score(test, TRUTH)
    )


def test_matching_pursuit_is_scikit_learns():
    gram, correlations = ATOMS @ ATOMS.T, normalize(TEST.reshape(len(TEST), -1)) @ ATOMS.T
    expected = orthogonal_mp_gram(gram, correlations.T, n_nonzero_coefs=9).T
    np.testing.assert_allclose(matching_pursuit(gram, correlations, 9), expected, atol=1e-8)


@pytest.mark.filterwarnings("ignore:Orthogonal matching")
@pytest.mark.parametrize(
    ("model", "version", "settings"),
    [
        (DPL(atoms=4), plain.dpl, {"count": 4}),
        (
            LCKSVD(atoms=4, nonzeros=8, length=10, rounds=5),
            plain.lc_ksvd,
            {"length": 10, "count": 4, "nonzeros": 8, "rounds": 5},
        ),
        (FDDL(), plain.fddl, {}),
    ],
    ids=["dpl", "lc-ksvd", "fddl"],
)
def test_each_learner_makes_its_plain_versions_mistakes(model, version, settings):
    test, truth = faces(3, 30)
    signals = normalize(corrupt(test, "pixels", 0.4, seed=0).reshape(len(test), -1))
    ours, theirs = model.fit(ATOMS, LABELS).predict(signals), version(ATOMS, LABELS, signals, **settings)
    assert 0.3 < np.mean(ours == truth) < 0.98
    assert np.mean(ours == theirs) > (0.7 if isinstance(model, DPL) else 0.97)  # DPL starts at random


@pytest.mark.parametrize("model", LEARNERS, ids=repr)
def test_a_learner_takes_a_class_of_one_sample_and_labels_in_any_order(model):
    order = np.random.default_rng(0).permutation(np.arange(7, len(LABELS)))
    predicted = model.fit(TRAIN[order], np.array([*"fedcba"])[LABELS[order]]).predict(TEST[3:])
    assert np.array_equal(predicted, np.array([*"fedcba"])[TRUTH[3:]])


def test_copies_of_the_training_images_cost_lc_ksvd_nothing():
    model = LCKSVD(rounds=5).fit(np.repeat(TRAIN, 2, axis=0), np.repeat(LABELS, 2))
    assert (len(model.model_.atoms), model.score(TEST, TRUTH)) == (len(TRAIN), 1)


def test_rsc_points_to_rrc(bench):
    assert "Ask for 'rrc'" in bench.error("run", "digits", "--method", "rsc")


def test_without_orl_its_table_says_how_to_get_it(bench):
    assert "data fetch orl" in bench("table", "xu-dsrc", status=3).stderr


def test_dsrc_gives_its_papers_figures(bench, real_data):
    cells = bench.cells("table", "xu-dsrc", "--method", "dsrc", "--data-dir", real_data)
    assert [cell["mean"] for cell in cells] == pytest.approx([86.88, 89.64, 94.17, 94.5, 95], abs=0.006)
    assert all(cell["comparable"] for cell in cells)


def test_cesr_and_nmr_are_near_their_figures_on_real_scarves(bench, real_data):
    options = ("--method", "cesr", "--method", "nmr", "--preprocess", "none", "--data-dir", real_data)
    cells = bench.cells("run", "ar-scarves", *options)
    assert [(cell["paper_mean"], cell["unconverged"]) for cell in cells] == [(33.5, 0), (73.5, 0)]
    assert all(abs(cell["difference"]) < 3 for cell in cells)

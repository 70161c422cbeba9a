import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, normalize
from sklearn.utils.estimator_checks import parametrize_with_checks

from euler_bench import RSR, SRC, EulerSRC
from euler_bench.classifiers.baselines import CRC, NRC, RobustSRC
from euler_bench.solvers import admm

DIGITS = load_digits()
IMAGES, LABELS = (DIGITS.images * 15).astype(np.uint8), DIGITS.target
TRAIN, TEST = slice(200), slice(200, 300)
each_method = pytest.mark.parametrize("model", [SRC(), RSR(), EulerSRC()], ids=repr)


def fitted(model):
    return clone(model).fit(IMAGES[TRAIN], LABELS[TRAIN])


@parametrize_with_checks([SRC(), RSR(image_shape=(1, -1)), EulerSRC(), CRC(), NRC(), RobustSRC()])
@pytest.mark.filterwarnings("ignore:.*codes")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", [SRC(), RSR(), EulerSRC(), EulerSRC(stretch=False)], ids=repr)
def test_pixel_types_flat_rows_text_labels_and_pickling_change_no_prediction(model):
    expected = fitted(model).predict(IMAGES[TEST])
    assert (expected == LABELS[TEST]).mean() > 0.8
    names = np.array([f"цифра {digit}" for digit in range(10)])
    for form in (IMAGES / 255, IMAGES.astype(float), IMAGES.astype(np.uint16) * 257, IMAGES.reshape(-1, 64)):
        restored = pickle.loads(pickle.dumps(clone(model).fit(form[TRAIN], names[LABELS[TRAIN]])))
        np.testing.assert_array_equal(restored.predict(form[TEST]), names[expected])


@each_method
def test_grid_search_over_a_pipeline_rejects_an_alpha_that_zeroes_every_code(model):
    pipeline = make_pipeline(FunctionTransformer(np.fliplr), clone(model))
    key = f"{pipeline.steps[1][0]}__alpha"
    with pytest.warns(UserWarning, match="all zero"):
        search = GridSearchCV(pipeline, {key: [1e3, model.alpha]}, cv=2).fit(IMAGES[TRAIN], LABELS[TRAIN])
    assert search.best_params_ == {key: model.alpha}
    assert search.cv_results_["mean_test_score"][0] == 0


@each_method
def test_other_test_images_change_nothing_that_was_fitted(model):
    model = fitted(model)
    before = model.class_residuals(IMAGES[TEST])
    mixed = np.concatenate([255 - IMAGES[500:550], IMAGES[TEST][50:]])
    np.testing.assert_allclose(model.class_residuals(mixed)[50:], before[50:], atol=2e-3)
    np.testing.assert_array_equal(model.class_residuals(IMAGES[TEST]), before)


@pytest.mark.parametrize("kind", [SRC, EulerSRC])
def test_residuals_and_concentration_follow_their_definitions(kind):
    rows = IMAGES.reshape(-1, 64) / 255
    stretched = rows / rows.max(axis=1, keepdims=True)  # every digit has a black pixel
    samples = normalize(rows) if kind is SRC else np.exp(1.9j * np.pi * stretched) / np.sqrt(2)
    model = fitted(kind(n_components=None))
    by_class = [model.encode(IMAGES[TEST]).codes * (LABELS[TRAIN] == digit) for digit in range(10)]
    residuals = np.array([np.linalg.norm(samples[TEST] - z @ samples[TRAIN], axis=1) for z in by_class]).T
    np.testing.assert_allclose(model.class_residuals(IMAGES[TEST]), residuals, atol=1e-9)
    np.testing.assert_array_equal(model.predict(IMAGES[TEST]), residuals.argmin(axis=1))
    norms = abs(np.array(by_class)).sum(axis=2)
    index = (10 * norms.max(axis=0) / norms.sum(axis=0) - 1) / 9
    np.testing.assert_allclose(model.sparsity_concentration(IMAGES[TEST]), index)


@each_method
def test_flat_images_and_duplicates_under_two_labels(model):
    images = np.concatenate([IMAGES[TRAIN], IMAGES[:1], np.zeros((1, 8, 8), np.uint8)])
    model = clone(model).fit(images, [*LABELS[TRAIN], 7, 7])
    result = model.classify(np.concatenate([IMAGES[:1], np.zeros((1, 8, 8), np.uint8), IMAGES[:1] * 0 + 9]))
    assert result.labels[0] == LABELS[0] != 7
    assert result.converged.all()


@pytest.mark.parametrize("model", [SRC(1e-4), SRC(1e-4, centre=True), EulerSRC(1e-3, gamma=1)], ids=repr)
def test_a_training_image_is_reconstructed(model):
    images = IMAGES[:5] / IMAGES[:5].max(axis=(1, 2), keepdims=True)
    np.testing.assert_allclose(fitted(model).reconstruct(images)[:, :, 1:-1], images[:, :, 1:-1], atol=0.03)


@each_method
def test_algorithm_1_descends(model):
    objectives = np.array(list(clone(model).fit(IMAGES[:40], LABELS[:40]).algorithm1_objectives(IMAGES[50])))
    assert (np.diff(objectives) <= 1e-12).all()
    assert objectives[-1] < objectives[0]


@each_method
def test_one_image_is_checked_and_classified_like_a_batch(model):
    model = fitted(model)
    assert [model.predict(image[None])[0] for image in IMAGES[200:210]] == list(
        model.predict(IMAGES[200:210])
    )
    with pytest.raises(ValueError, match="NaN"):
        model.predict(IMAGES[:1] * np.nan)
    with pytest.raises(ValueError, match="string and number"):
        model.score(IMAGES[TEST], LABELS[TEST].astype(str))


def test_a_second_prediction_factors_nothing(monkeypatch):
    model = fitted(EulerSRC(solver="admm"))
    first = model.predict(IMAGES[200:201])
    monkeypatch.delattr(admm.Factor, "of")
    assert model.predict(IMAGES[200:201]) == first


def test_missing_the_tolerance_warns_once():
    with pytest.warns(ConvergenceWarning, match="of 100 codes missed tol") as caught:
        fitted(SRC(tol=1e-30)).predict(IMAGES[TEST])
    assert len(caught) == 1


def test_robust_src_sees_through_spikes_that_mislead_src():
    rng = np.random.default_rng(0)
    faces, labels = rng.random((10, 150)), np.repeat(np.arange(10), 4)
    training, spiked = faces[labels] + 0.05 * rng.normal(size=(2, 40, 150))
    spiked[rng.random(spiked.shape) < 0.08] = 12
    robust = RobustSRC(0.001).fit(training, labels).score(spiked, labels)
    assert robust > 0.95 > 0.7 > SRC(n_components=None).fit(training, labels).score(spiked, labels)


@pytest.mark.parametrize(
    ("model", "images", "words"),
    [
        (SRC(alpha=-1), IMAGES, "alpha must"),
        (SRC(n_components=0.5), IMAGES, "n_components must"),
        (EulerSRC(stretch="no"), IMAGES, "stretch must be true or false"),
        (EulerSRC(gamma=0), IMAGES, "gamma must"),
        (RSR(sigma=0.7), IMAGES, "not positive definite"),
        (RSR(), IMAGES.reshape(-1, 64)[:, :60], "image_shape"),
        (RSR(), np.stack([IMAGES] * 3, axis=3), "grey"),
        (EulerSRC(), IMAGES * np.nan, "NaN"),
        (RSR(), IMAGES + np.inf, "infinity"),
    ],
)
def test_bad_training_input_is_refused_by_name(model, images, words):
    with pytest.raises(ValueError, match=words):
        model.fit(images, LABELS)


def test_test_images_of_another_shape_are_refused():
    model = SRC().fit(IMAGES[:50, :, :6], LABELS[:50])
    with pytest.raises(ValueError, match=r"\(6, 8\), but those in training were \(8, 6\)"):
        model.predict(IMAGES[:3, :6])
    with pytest.raises(ValueError, match="one image"):
        model.predict(IMAGES[0, :, :6])

import pickle

import numpy as np
import pytest
from generated_sets import labelled_images
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, normalize
from sklearn.utils.estimator_checks import parametrize_with_checks

from euler_bench import CRC, RSR, SRC, EulerSRC, RobustSRC, VectorRSR
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec
from euler_bench.solvers.admm.factor import Factor

DIGITS = load_digits()
IMAGES, LABELS = (DIGITS.images * 15).astype(np.uint8), DIGITS.target
TRAIN, TEST = slice(200), slice(200, 300)
each_method = pytest.mark.parametrize("model", [SRC(), RSR(), VectorRSR(), EulerSRC()], ids=repr)


def fitted(model):
    return clone(model).fit(IMAGES[TRAIN], LABELS[TRAIN])


@parametrize_with_checks([SRC(), RSR(image_shape=(1, -1)), VectorRSR(), EulerSRC()])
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
    monkeypatch.delattr(Factor, "of")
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


@pytest.mark.parametrize("solver", ["auto", "admm"])
def test_vector_rsr_is_a_lasso_in_the_kernels_space(solver):
    samples = normalize(IMAGES[:70].reshape(70, 64).astype(float))
    kernel = (1 + (1 - (samples @ samples.T) ** 2) / 8) ** -0.5
    embedded = np.linalg.cholesky(kernel)
    lasso = Lasso(0.000625 / 70, fit_intercept=False, tol=1e-12, max_iter=10**6)
    expected = lasso.fit(embedded[:60].T, embedded[60:].T).coef_
    model = VectorRSR(n_components=None, tol=1e-9, solver=solver).fit(IMAGES[:60], LABELS[:60])
    np.testing.assert_allclose(model.encode(IMAGES[60:70]).codes, expected, atol=1e-5)


@pytest.mark.parametrize("kind", [SRC, VectorRSR, EulerSRC])
def test_two_people_with_one_image_each_are_told_apart(kind):
    images, labels = labelled_images(2, 10, (16, 16))
    model = kind().fit(images[::10], labels[::10])
    assert (model.n_components_, model.score(images, labels)) == (2, 1)


def test_on_iris_pca_with_axes_to_spare_changes_no_prediction():
    rows, labels = load_iris(return_X_y=True)
    reduced, whole = (EulerSRC(n_components=n).fit(rows[::2], labels[::2]) for n in (200, None))
    np.testing.assert_array_equal(reduced.predict(rows[1::2]), whole.predict(rows[1::2]))
    assert reduced.score(rows[1::2], labels[1::2]) > 0.85


def test_rsr_takes_real_images_unless_told_otherwise(real_data):
    coil, orl = (load(DataSpec(name=name), real_data) for name in ("coil20", "orl"))
    for images, labels, train, least in [
        ((coil.samples > 0.05).astype(float), coil.catalogue.labels, coil.catalogue.shots % 7 == 0, 0.85),
        (orl.samples, orl.catalogue.labels, orl.catalogue.shots <= 2, 0.88),
    ]:
        assert RSR().fit(images[train], labels[train]).score(images[~train], labels[~train]) > least


def test_on_digits_euler_src_trails_because_ink_maps_next_to_paper():
    """The demo's note. Capping the ink keeps the map's slope, and takes away only its return to black."""
    images = DIGITS.images / 16

    def accuracy(model, images):
        return model.fit(images[:300], LABELS[:300]).score(images[300:900], LABELS[300:900])

    plain, capped = (accuracy(EulerSRC(stretch=False), np.minimum(images, cap)) for cap in (1, 1 / 1.9))
    assert plain + 0.04 < min(capped, accuracy(EulerSRC(gamma=1), images), accuracy(SRC(), images))


scale_matters = pytest.mark.parametrize("model", [RSR(tol=1e-9), EulerSRC(stretch=False, tol=1e-9)], ids=repr)


@scale_matters
@pytest.mark.parametrize("scale", ["standardised", "0-255", "0-65535", "signed"])
def test_the_pixel_scale_is_decided_once_for_all_images(model, scale):
    images = DIGITS.images[:260] / 16 * np.random.default_rng(0).choice([0.005, 0.5, 1], (260, 1, 1))
    scaled = {
        "standardised": (images - images.mean()) / images.std(),
        "0-255": 255 * images,
        "0-65535": 65535 * images,
        "signed": 2 * images - 1,
    }[scale]
    expected, model = (clone(model).fit(form[TRAIN], LABELS[TRAIN]) for form in (images, scaled))
    np.testing.assert_allclose(
        model.class_residuals(scaled[200:]), expected.class_residuals(images[200:]), atol=1e-5
    )


@scale_matters
def test_test_images_on_another_scale_are_converted_if_a_type_tells_how_and_else_named(model):
    expected = fitted(model).predict(IMAGES[TEST])
    for train, test in [(IMAGES, IMAGES / 255), (IMAGES, IMAGES * 1.0), (IMAGES * 1.0, IMAGES)]:
        found = clone(model).fit(train[TRAIN], LABELS[TRAIN]).predict(test[TEST])
        np.testing.assert_array_equal(found, expected)
    with pytest.raises(ValueError, match="training images ran from 0 to 1"):
        clone(model).fit(IMAGES[TRAIN] / 255, LABELS[TRAIN]).predict(IMAGES[TEST] * 1.0)
    with pytest.warns(UserWarning, match="training images ran from 0 to 255"):
        clone(model).fit(IMAGES[TRAIN] * 1.0, LABELS[TRAIN]).predict(IMAGES[TEST] / 255)


@pytest.mark.parametrize(
    "model", [SRC(), SRC(2), EulerSRC(), RSR(), VectorRSR(), CRC(), RobustSRC()], ids=repr
)
@pytest.mark.filterwarnings("ignore:.*codes")
def test_the_decision_function_ranks_the_prediction_first(model):
    model = fitted(model)
    np.testing.assert_array_equal(
        model.decision_function(IMAGES[TEST]).argmax(axis=1), model.predict(IMAGES[TEST])
    )
    model.fit(IMAGES[TRAIN], LABELS[TRAIN] == 3)
    np.testing.assert_array_equal(model.decision_function(IMAGES[TEST]) > 0, model.predict(IMAGES[TEST]))

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.utils.estimator_checks import parametrize_with_checks

from euler_bench import SRC, OrientationSRC
from euler_bench.features.orientation import describe_orientations, orientation_densities
from euler_bench.features.whitening import Whitener
from euler_bench.protocols.method import built_in_method

DIGITS = load_digits()
IMAGES, LABELS = (DIGITS.images * 15).astype(np.uint8), DIGITS.target
TRAIN, TEST = slice(200), slice(200, 300)


def textures(count, shape, seed=0):
    noise = np.random.default_rng(seed).normal(size=(count, *shape))
    smooth = ndimage.gaussian_filter(noise, (0, shape[0] / 16, shape[1] / 16), mode="wrap")
    return 0.5 + 0.4 * smooth / abs(smooth).max()


def noisy_copies(images, copies, seed):
    repeated = np.repeat(images, copies, axis=0)
    noise = np.random.default_rng(seed).normal(scale=0.005, size=repeated.shape)
    return repeated + noise, np.repeat(np.arange(len(images)), copies)


@pytest.fixture(scope="module")
def model():
    return OrientationSRC().fit(IMAGES[TRAIN], LABELS[TRAIN])


@parametrize_with_checks([OrientationSRC(grid=3, harmonics=1, image_shape=(1, -1))])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_pixel_types_gain_offset_flat_rows_and_pickling_change_no_prediction(model):
    expected = model.predict(IMAGES[TEST])
    assert (expected == LABELS[TEST]).mean() > 0.8
    for form in (IMAGES / 255, IMAGES * np.float32(1e-6), IMAGES - 500.0, IMAGES.reshape(-1, 64)):
        restored = pickle.loads(pickle.dumps(OrientationSRC().fit(form[TRAIN], LABELS[TRAIN])))
        np.testing.assert_array_equal(restored.predict(form[TEST]), expected)


def test_other_test_images_change_no_residual(model):
    mixed = np.concatenate([255 - IMAGES[500:507], IMAGES[TEST]])
    np.testing.assert_allclose(
        model.class_residuals(mixed)[7:], model.class_residuals(IMAGES[TEST]), atol=1e-4
    )


def test_residuals_count_a_mirrored_atom_with_its_class(model):
    def signals(images):
        whitened = model.whitener_.whiten(describe_orientations(images, 4, 12))
        return whitened / np.linalg.norm(whitened, axis=1, keepdims=True)

    atoms = signals(np.concatenate([IMAGES[TRAIN], IMAGES[model.mirrored_, :, ::-1]]))
    labels, codes = np.append(LABELS[TRAIN], LABELS[model.mirrored_]), model.encode(IMAGES[TEST]).codes
    assert codes[:, 200:].any()
    rebuilt = np.array([(codes * (labels == digit)) @ atoms for digit in range(10)])
    expected = np.linalg.norm(signals(IMAGES[TEST]) - rebuilt, axis=2).T
    np.testing.assert_allclose(model.class_residuals(IMAGES[TEST]), expected, atol=1e-4)


def test_admm_agrees_with_the_active_set(model):
    result = OrientationSRC(solver="admm").fit(IMAGES[TRAIN], LABELS[TRAIN]).classify(IMAGES[TEST])
    assert result.converged.all()
    np.testing.assert_array_equal(result.labels, model.predict(IMAGES[TEST]))


@pytest.mark.parametrize("shape", [(8, 8), (16, 13), (20, 90), (1, 300), (700, 2), (400, 300)])
@pytest.mark.parametrize("copies", [1, 3])
def test_any_shape_is_classified_with_a_bounded_number_of_features(shape, copies):
    originals = textures(5, shape)
    fitted = OrientationSRC().fit(*noisy_copies(originals, copies, 1))
    assert fitted.score(*noisy_copies(originals, 2, 2)) == 1
    assert fitted.coder_.dictionary.atoms.shape[1] < 2000


def test_flat_images_are_one_class_whatever_their_level():
    flats = np.ones((4, 30, 21)) * np.array([0, 0.3, 1, 200])[:, None, None]
    assert not describe_orientations(flats, 4, 12)[:, :1000].any()
    fitted = OrientationSRC().fit(np.concatenate([textures(3, (30, 21)), flats[:2]]), [0, 1, 2, 3, 3])
    result = fitted.classify(flats)
    assert result.converged.all()
    assert result.labels.tolist() == [3] * 4


def test_it_sees_through_uneven_light_that_misleads_src():
    originals = textures(20, (32, 32))
    training, (test, labels) = noisy_copies(originals, 2, 1), noisy_copies(originals, 2, 2)
    test *= np.exp(-3 * textures(40, (128, 128), 3)[:, :32, :32] - np.linspace(0, 2, 32))
    assert OrientationSRC().fit(*training).score(test, labels) > 0.95
    assert SRC().fit(*training).score(test, labels) < 0.8


def test_mirrors_are_recognised_except_in_classes_that_mirror_each_other():
    originals = textures(10, (24, 24))
    originals[1] = originals[0, :, ::-1]
    originals[2:] = 0.6 * originals[2:] + 0.4 * originals[2:, :, ::-1]
    training, (test, labels) = noisy_copies(originals, 3, 1), noisy_copies(originals, 6, 2)
    fitted = OrientationSRC().fit(*training)
    assert fitted.mirrored_.tolist() == list(range(6, 30))
    assert fitted.score(test, labels) == 1
    turned, unmirrored = test[12:, :, ::-1], OrientationSRC(mirror=False).fit(*training)
    np.testing.assert_array_equal(fitted.predict(turned), labels[12:])
    assert fitted.class_residuals(turned).min(axis=1).max() < unmirrored.class_residuals(turned).min()


@pytest.mark.parametrize("step", range(10))
def test_a_ramps_density_peaks_at_its_direction(step):
    y, x = np.mgrid[:20, :30]
    ramp = x * np.cos(step * np.pi / 5) + y * np.sin(step * np.pi / 5)
    assert (orientation_densities(ramp[None], 4, 5).argmax(axis=1) == step).all()


def test_whitened_distances_are_mahalanobis_distances():
    rng = np.random.default_rng(0)
    rows, classes = rng.normal(size=(30, 6)) @ rng.normal(size=(6, 6)), np.arange(30) % 3
    scatter = sum(np.cov(rows[classes == label].T) for label in range(3))
    metric = np.linalg.inv(scatter / scatter.trace() + 0.01 * np.eye(6))
    whitened = Whitener.fit(rows, classes, 0.01).whiten(rows)
    np.testing.assert_allclose(cdist(whitened, whitened), cdist(rows, rows, "mahalanobis", VI=metric))


@pytest.mark.parametrize(
    ("parameters", "images", "words"),
    [
        ({"harmonics": 0}, IMAGES, "harmonics must"),
        ({"grid": 2.5}, IMAGES, "grid must"),
        ({"grid": 64}, IMAGES, "past the limit"),
        ({"shrinkage": 0}, IMAGES, "shrinkage must"),
        ({"mirror": "no"}, IMAGES, "mirror must"),
        ({}, IMAGES.reshape(-1, 64)[:, :60], "OrientationSRC an .* image_shape"),
        ({}, np.stack([IMAGES] * 3, axis=3), "grey"),
    ],
)
def test_bad_input_is_refused_by_name(parameters, images, words):
    with pytest.raises(ValueError, match=words):
        OrientationSRC(**parameters).fit(images, LABELS)


def test_the_entry_states_the_defaults():
    assert built_in_method("orientation-src").parameters.items() <= OrientationSRC().get_params().items()


def test_the_command_gives_one_result_under_pca_and_none(tmp_path):
    options = "--method orientation-src --preprocess pca --preprocess none --repeats 1 --train-per-class 5"
    command = [sys.executable, "-m", "euler_bench", "run", "digits", *options.split(), "--jobs", "1"]
    output = subprocess.check_output([*command, "--format", "json", "--out", str(tmp_path)])
    pca, none = json.loads(output)
    assert pca["accuracies"] == none["accuracies"]
    assert pca["mean"] > 85
    assert pca["paper_mean"] is None

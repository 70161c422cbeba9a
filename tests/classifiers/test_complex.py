"""The Euler map as a part, and the classifiers that take its complex rows."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.pipeline import make_pipeline

from euler_bench import CRC, NN, NRC, SRC, EulerCRC, EulerMap, EulerNN, EulerSRC

IMAGES, LABELS = load_digits().images[:260] / 16, load_digits().target[:200]


def complex_rows(count, length, seed):
    rows = np.random.default_rng(seed).normal(size=(count, 2 * length)).view(complex)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_the_map_is_the_papers_and_treats_each_image_alone():
    images = np.random.default_rng(0).uniform(0.2, 0.7, (5, 4, 3))
    rows = images.reshape(5, -1)
    stretched = (rows - rows.min(axis=1, keepdims=True)) / np.ptp(rows, axis=1, keepdims=True)
    np.testing.assert_allclose(EulerMap(1.3).transform(images), np.exp(1.3j * np.pi * stretched) / 2**0.5)
    whole = (255 * images).astype(np.uint8)
    expected = np.exp(1.9j * np.pi * whole.reshape(5, -1) / 255) / 2**0.5
    np.testing.assert_allclose(EulerMap(stretch=False).transform(whole), expected)


@pytest.mark.parametrize(("count", "length"), [(12, 30), (30, 12), (60, 5)])
def test_complex_crc_equals_its_formula(count, length):
    atoms, signals, labels = complex_rows(count, length, 0), complex_rows(7, length, 1), np.arange(count) % 3
    codes = signals @ atoms.conj().T @ np.linalg.inv(atoms @ atoms.conj().T + 0.01 * np.eye(count))
    costs = [
        np.linalg.norm(signals - codes[:, own] @ atoms[own], axis=1) / np.linalg.norm(codes[:, own], axis=1)
        for own in (labels == label for label in range(3))
    ]
    scores = CRC(0.01).fit(3 * atoms, labels).decision_function(2 * signals)
    np.testing.assert_allclose(-scores, np.square(costs).T, rtol=1e-7)


def test_the_complex_nearest_neighbour_is_the_nearest():
    atoms, signals = complex_rows(40, 6, 0), complex_rows(30, 6, 1)
    nearest = np.linalg.norm(signals[:, None] - atoms, axis=2).argmin(axis=1)
    scaled = atoms * np.arange(1, 41)[:, None]
    np.testing.assert_array_equal(NN().fit(scaled, np.arange(40)).predict(signals), nearest)


@pytest.mark.parametrize(
    ("whole", "last"),
    [
        (EulerSRC(0.005, unit_length=True, n_components=30), SRC(n_components=30)),
        (EulerCRC(n_components=None), CRC()),
        (EulerNN(n_components=None), NN()),
    ],
    ids=["src", "crc", "nn"],
)
def test_each_euler_method_is_the_map_and_then_its_classifier(whole, last):
    models = whole, make_pipeline(EulerMap(), last)
    scores = [model.fit(IMAGES[:200], LABELS).decision_function(IMAGES[200:]) for model in models]
    np.testing.assert_allclose(*scores, atol=1e-9)


@pytest.mark.parametrize("model", [SRC(), CRC(), NN()], ids=repr)
def test_no_imaginary_part_is_dropped_in_silence(model):
    rows, labels = complex_rows(10, 14, 0), np.arange(10) % 2
    assert model.fit(rows, labels).predict(rows[3:4]) == 1
    with pytest.raises(ValueError, match="training samples were complex"):
        model.predict(rows.real)
    with pytest.raises(ValueError, match="NaN"):
        model.predict(rows + complex(0, np.nan))
    with pytest.raises(ValueError, match="Complex data"):
        model.fit(rows.real, labels).predict(rows)
    with pytest.raises(ValueError, match="Complex data"):
        NRC().fit(rows, labels)

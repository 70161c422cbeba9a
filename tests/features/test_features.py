import numpy as np
import pytest
from coding_problems import draw
from pyriemann.geometry.distance import distance_logdet
from sklearn.decomposition import PCA

from euler_bench.features.covariance import region_covariances
from euler_bench.features.euler import euler_map, euler_unmap, stretch
from euler_bench.features.pca import Projector
from euler_bench.features.resize import downsampled_shape, resize
from euler_bench.features.stein import SteinKernel, rank_one_kernel


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(30, 80), (80, 30)])
def test_real_axes_equal_scikit_learns(rng, shape):
    rows = rng.normal(size=shape) + 3
    projector, theirs = Projector.fit(rows, 10), PCA(10, svd_solver="full").fit(rows)
    np.testing.assert_allclose(
        abs(projector.project(rows, centre=True)), abs(theirs.transform(rows)), atol=1e-9
    )
    np.testing.assert_allclose(abs(projector.project(rows)), abs(rows @ theirs.components_.T), atol=1e-9)
    np.testing.assert_allclose(projector.rebuild(rows), theirs.inverse_transform(theirs.transform(rows)))


@pytest.mark.parametrize("shape", [(30, 80), (80, 30)])
def test_complex_axes_give_the_best_low_rank_fit(rng, shape):
    rows = draw(rng, shape, complex) + 2j
    left, values, right = np.linalg.svd(rows - rows.mean(0))
    best = rows.mean(0) + left[:, :10] * values[:10] @ right[:10]
    np.testing.assert_allclose(Projector.fit(rows, 10).rebuild(rows), best, atol=1e-9)


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize(
    ("count", "length", "rank"), [(1, 5, 1), (2, 50, 2), (20, 50, 20), (20, 50, 6), (50, 8, 8), (50, 8, 3)]
)
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_more_axes_than_the_rows_have_lose_nothing(rng, kind, count, length, rank, scale):
    weights = draw(rng, (count, rank), kind)
    weights[:, 0] = 3  # a direction that only the mean has
    rows = scale * weights @ draw(rng, (rank, length), kind)
    projector = Projector.fit(rows, 200)
    np.testing.assert_allclose(projector.axes @ projector.axes.conj().T, np.eye(rank), atol=1e-9)
    np.testing.assert_allclose(projector.project_back(projector.project(rows)), rows, atol=1e-9 * scale)


def test_the_mean_gets_an_axis_only_if_there_is_room_and_it_has_one(rng):
    rows = rng.random((20, 50))
    assert [len(Projector.fit(rows, count).axes) for count in (18, 19, 20, 21)] == [18, 19, 20, 20]
    assert len(Projector.fit(rows - rows.mean(axis=0), 200).axes) == 19
    assert len(Projector.fit(np.tile(rows[0], (7, 1)), 200).axes) == 1
    assert len(Projector.fit(0 * rows, 200).axes) == 0


def test_a_feature_in_small_units_keeps_its_axis(rng):
    rows = rng.normal(size=(40, 4)) * [1e5, 1, 1e-4, 1e-4]
    projector = Projector.fit(rows, 200)
    np.testing.assert_allclose(projector.project_back(projector.project(rows)), rows, atol=1e-9)


def test_downsampling_keeps_the_aspect_and_averages_areas(rng):
    shapes = [downsampled_shape(shape, 200) for shape in [(50, 40), (32, 32), (64, 64), (8, 8)]]
    assert shapes == [(16, 13), (14, 14), (14, 14), (8, 8)]
    images = rng.random((3, 8, 12))
    np.testing.assert_allclose(resize(images, (4, 3)), images.reshape(3, 4, 2, 3, 4).mean((2, 4)), atol=1e-6)


def test_the_euler_map_turns_the_cosine_distance_into_a_euclidean_one(rng):
    rows = stretch(rng.random((2, 40)) * 7 + 1)
    mapped = euler_map(rows, 1.9)
    assert (rows.min(), rows.max()) == (0, 1)
    assert (abs(mapped[0] - mapped[1]) ** 2).sum() == pytest.approx(
        (1 - np.cos(1.9 * np.pi * (rows[0] - rows[1]))).sum()
    )
    np.testing.assert_allclose(euler_unmap(3 * mapped, 1.9), rows, atol=1e-12)


@pytest.mark.parametrize("level", [0, 1e-6, 0.3, 1e6])
def test_a_flat_image_stretches_to_zero(rng, level):
    assert not stretch(level * (1 + 1e-7 * rng.random((2, 30)))).any()


@pytest.mark.parametrize(("shape", "cells"), [((17, 13), (4, 4)), ((8, 8), (2, 2)), ((10, 50), (3, 4))])
def test_covariances_follow_their_definition(rng, shape, cells):
    image = rng.random(shape)
    edged = np.pad(image, 1, mode="edge")
    west, east, north, south = edged[1:-1, :-2], edged[1:-1, 2:], edged[:-2, 1:-1], edged[2:, 1:-1]
    x, y = np.meshgrid(np.linspace(0, 1, shape[1]), np.linspace(0, 1, shape[0]))
    changes = [east - west, south - north, east - 2 * image + west, south - 2 * image + north]
    features = np.array([x, y, image, *np.abs(changes)])
    expected = [
        np.cov(cell.reshape(7, -1)) + 1e-5 * np.eye(7)
        for band in np.array_split(features, cells[0], axis=1)
        for cell in np.array_split(band, cells[1], axis=2)
    ]
    np.testing.assert_allclose(region_covariances(image[None], 4)[0], expected, atol=1e-14)


@pytest.mark.parametrize(("sigma", "pool"), [(0.5, np.mean), (3.7, np.mean), (1, np.prod)])
def test_the_stein_kernel_equals_pyriemanns_divergence(rng, sigma, pool):
    descriptors = region_covariances(rng.random((73, 9, 9)) ** 3, 2)
    training, others = descriptors[:70], descriptors[70:]
    kernel = SteinKernel.fit(training, sigma, product=pool is np.prod)
    divergences = np.array([[distance_logdet(x, y, squared=True) for y in training] for x in others])
    np.testing.assert_allclose(kernel(others), pool(np.exp(-sigma * divergences), axis=2), rtol=1e-9)
    np.testing.assert_allclose(kernel.gram(training), kernel(training), rtol=1e-12)


@pytest.mark.parametrize("sigma", [0.5, 0.7, 3])
def test_the_kernel_of_vectors_equals_that_of_their_explicit_matrices(rng, sigma):
    rows = rng.normal(size=(9, 12))
    rows[:6] /= np.linalg.norm(rows[:6], axis=1, keepdims=True)
    rows[0] = 0
    matrices = [np.outer(x, x) + np.eye(12) for x in rows]
    det = np.linalg.det
    stein = [[np.log(det((x + y) / 2)) - np.log(det(x @ y)) / 2 for y in matrices] for x in matrices[:7]]
    np.testing.assert_allclose(rank_one_kernel(rows[:7], rows, sigma), np.exp(-sigma * np.array(stein)))


def test_the_euler_map_equals_the_exponential_to_rounding(rng):
    rows = np.r_[rng.uniform(-3, 3, 996), 0, 0.5, 1, 1 / 1.9].reshape(10, -1).T
    np.testing.assert_allclose(euler_map(rows, 1.9), np.exp(1.9j * np.pi * rows) / 2**0.5, rtol=0, atol=5e-15)


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("rank", [5, 12])
def test_many_rows_give_the_axes_of_one_decomposition(rng, kind, rank):
    rows = draw(rng, (9000, rank), kind) @ draw(rng, (rank, 12), kind)
    axes = np.linalg.svd(rows - rows.mean(0), full_matrices=False)[2][: min(rank, 8)]
    np.testing.assert_allclose(abs(Projector.fit(rows, 8).axes @ axes.conj().T), np.eye(len(axes)), atol=1e-9)


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_the_axes_have_scikit_learns_signs_whatever_the_order_of_the_rows(shape):
    rows = np.random.default_rng(0).random(shape)
    theirs = PCA(10, svd_solver="full").fit(rows).components_
    for order in (rows, rows[::-1]):
        np.testing.assert_allclose(Projector.fit(order, 10).axes, theirs, atol=1e-9)

import numpy as np
import pytest

from euler_bench.features.corruption import corrupt
from euler_bench.features.resize import resize

KINDS = ["pixels", "salt-and-pepper", "block", "lighting"]
SHAPES = [(50, 40), (32, 32), (6, 90), (90, 6)]


def grey(shape, count=12):
    return np.full((count, *shape), 0.4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [*SHAPES, (1, 1), (1, 5)])
def test_damage_is_seeded_in_range_and_leaves_the_original(kind, shape):
    images = np.random.default_rng(0).random((6, *shape), np.float32)
    original = images.copy()
    damaged = corrupt(images, kind, 1, seed=3)
    np.testing.assert_array_equal(images, original)
    np.testing.assert_array_equal(corrupt(images, kind, 0, seed=3), original)
    np.testing.assert_array_equal(corrupt(np.asfortranarray(images[:4]), kind, 1, seed=3), damaged[:4])
    assert 0 <= damaged.min() <= damaged.max() <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_each_image_and_each_seed_gets_damage_of_its_own(kind):
    damaged = np.concatenate([corrupt(grey((16, 16)), kind, 0.3, seed) for seed in (0, 1)])
    assert len(np.unique(damaged, axis=0)) == len(damaged)


@pytest.mark.parametrize("kind", ["pixels", "block"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("level", [0.1, 0.5, 0.9, 1])
def test_the_level_is_the_share_of_pixels_changed(kind, shape, level):
    changed = corrupt(grey(shape), kind, level, 0) != 0.4
    np.testing.assert_allclose(changed.mean(axis=(1, 2)), level, atol=0.015)


def test_a_block_is_a_square_whose_texture_survives_downsampling():
    for image in corrupt(grey((40, 40)), "block", 0.25, 0):
        rows, columns = np.nonzero(image != 0.4)
        assert (np.ptp(rows), np.ptp(columns), len(rows)) == (19, 19, 400)
    covered = corrupt(grey((40, 40)), "block", 1, 0)
    assert resize(covered, (10, 10)).std() > 0.6 * covered.std()


def test_lighting_is_a_plane_of_gains_from_one_minus_the_level_to_one_plus_it():
    gains = corrupt(grey((20, 30)), "lighting", 0.6, 0) / 0.4
    np.testing.assert_allclose(gains.min(axis=(1, 2)), 0.4)
    np.testing.assert_allclose(gains.max(axis=(1, 2)), 1.6)
    for axis in (1, 2):
        np.testing.assert_allclose(np.diff(gains, 2, axis), 0, atol=1e-12)


def test_noise_runs_from_black_to_white_however_dark_the_image():
    for image in corrupt(grey((40, 40), 2), "pixels", 1, 0):
        np.testing.assert_allclose(np.quantile(image, [0, 0.5, 1]), [0, 0.5, 1], atol=0.04)
    for image in corrupt(grey((40, 40), 2), "salt-and-pepper", 0.6, 0):
        shares = [np.mean(image == value) for value in (0, 0.4, 1)]
        np.testing.assert_allclose(shares, [0.3, 0.4, 0.3], atol=0.03)

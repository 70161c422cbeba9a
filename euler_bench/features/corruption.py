"""Seeded damage to test images. A level runs from 0, which changes nothing, to 1."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import RandomState  # its stream is frozen across NumPy releases; Generator's is not
from PIL import Image


def corrupt(
    images: np.ndarray, kind: str, level: float, seed: int, picture: np.ndarray | None = None
) -> np.ndarray:
    """Return a damaged copy of (n, height, width) images in [0, 1]. A block shows `picture`, if there is one.

    Each image's draws depend on the seed and its position alone, so a higher level adds to the same damage.
    """
    damaged = np.array(images, order="C")
    damage = _KINDS[kind] if picture is None else partial(_cover_block, picture=Image.fromarray(picture))
    for position, image in enumerate(damaged):
        damage(image, level, RandomState([seed, position]))
    return damaged


def _replace_pixels(image: np.ndarray, level: float, random: RandomState) -> None:
    """That share of the pixels becomes uniform noise from black to white, as in Wright et al."""
    places = random.permutation(image.size)[: round(level * image.size)]
    image.flat[places] = random.random_sample(len(places))


def _salt_and_pepper(image: np.ndarray, level: float, random: RandomState) -> None:
    """That share of the pixels becomes black or white."""
    places = random.permutation(image.size)[: round(level * image.size)]
    image.flat[places] = random.random_sample(len(places)).round()


def _cover_block(
    image: np.ndarray, level: float, random: RandomState, picture: Image.Image | None = None
) -> None:
    """A square with that share of the area is covered. One too large to fit grows along the image."""
    height, width = image.shape
    area = level * image.size
    rows = min(height, round(max(area**0.5, area / width)))
    columns = min(width, round(area / max(rows, 1)))
    top, left = (random.random_sample(2) * (height - rows + 1, width - columns + 1)).astype(int)
    block = np.s_[top : top + rows, left : left + columns]
    if picture is None:
        image[block] = _texture(height, width, random)[block]
    elif rows and columns:
        image[block] = np.asarray(picture.resize((columns, rows), Image.Resampling.BOX))


def _texture(height: int, width: int, random: RandomState) -> np.ndarray:
    """Noise with a photograph's 1/f spectrum, from black to white. White noise would downsample to grey."""
    frequencies = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    frequencies[0, 0] = np.inf
    spectrum = np.fft.rfft2(random.standard_normal((height, width))) / frequencies
    noise = np.fft.irfft2(spectrum, (height, width))
    return (noise - noise.min()) / (np.ptp(noise) or 1)


def _relight(image: np.ndarray, level: float, random: RandomState) -> None:
    """The gain runs from 1 − level to 1 + level across the image, in a random direction. White clips."""
    angle = random.uniform(0, 2 * np.pi)
    down, across = (np.arange(side) - (side - 1) / 2 for side in image.shape)
    ramp = np.sin(angle) * down[:, None] + np.cos(angle) * across
    image[:] = np.clip(image * (1 + level * ramp / (ramp.max() or 1)), 0, 1)


_KINDS: dict[str, Callable[[np.ndarray, float, RandomState], None]] = {
    "pixels": _replace_pixels,
    "salt-and-pepper": _salt_and_pepper,
    "block": _cover_block,
    "lighting": _relight,
}

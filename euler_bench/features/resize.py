"""Resizing. Pillow's BOX filter bins whole pixels, so at uneven ratios the bins differ in size."""

import math

import numpy as np


def resize(images: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Shrink (n, height, width) images to `shape` with Pillow's BOX filter on floats, never upwards."""
    from PIL import Image  # a stored table needs only `downsampled_shape`

    height, width = min(shape[0], images.shape[1]), min(shape[1], images.shape[2])
    if (height, width) == images.shape[1:]:
        return images
    resized = np.empty((len(images), height, width), np.float32)
    for target, image in zip(resized, images, strict=True):
        source = Image.fromarray(np.asarray(image, np.float32))
        target[:] = np.asarray(source.resize((width, height), Image.Resampling.BOX))
    return resized


def downsampled_shape(shape: tuple[int, int], pixels: int) -> tuple[int, int]:
    """The shape of the same aspect that comes nearest to `pixels`; a smaller image keeps its own."""
    scale = min(1.0, math.sqrt(pixels / (shape[0] * shape[1])))
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))

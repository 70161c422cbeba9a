"""Image files to one stack of grey floats."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from euler_bench.data import limits
from euler_bench.data.collection import Collection, unreadable_error
from euler_bench.data.readers.files import File
from euler_bench.data.readers.pixels import grey_levels, pixel_range, to_unit
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError
from euler_bench.features.resize import resize

# Pillow goes by content, not by suffix; its other formats include some that start outside programs.
_FORMATS = ("PNG", "JPEG", "PPM", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000")


def read_images(where: str, files: Sequence[File], labels: Sequence[str], spec: DataSpec) -> Collection:
    """Decode and shrink one image at a time, so that large photographs never pile up in memory."""
    stack = _Stack(where, len(files), spec)
    kept, unreadable = [], []
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of odd metadata, and of sizes checked here
        for index, file in enumerate(files):
            try:
                pixels, scaled = _decode(file)
            except _Unreadable as error:
                unreadable.append(f"{file} ({error})")
            else:
                stack.add(file, pixels, scaled)
                kept.append(index)
    if not kept:
        raise unreadable_error(unreadable)
    return Collection(
        where,
        stack.finish(),
        [labels[index] for index in kept],
        [files[index].name for index in kept],
        frozenset(stack.first_of_shape),
        unreadable=tuple(unreadable),
    )


class _Unreadable(Exception):
    pass


def _decode(file: File) -> tuple[np.ndarray, bool]:
    """Upright grey pixels, and whether they are in [0, 1]: float and 32-bit files state no scale."""
    content = file.read()
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            cure = "Shrink it first."
            limits.check_limit(str(file), image.width * image.height, limits.MAX_IMAGE_PIXELS, "pixels", cure)
            if image.format != "MPO" and getattr(image, "is_animated", False):  # MPO: a photo with a preview
                raise ValueError("it holds several pictures; save each as its own file")
            ImageOps.exif_transpose(image, in_place=True)
            return _grey(image)
    except UserError:
        raise
    except UnidentifiedImageError:
        raise _Unreadable("not an image in a known format" if content else "the file is empty") from None
    except Exception as error:  # Pillow's decoders raise many types on damaged files
        raise _Unreadable(error) from None


def _grey(image: Image.Image) -> tuple[np.ndarray, bool]:
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM"):
        return to_unit(np.asarray(image), 0, 65535), True
    if image.mode not in ("I", "F"):
        return np.divide(grey_levels(image), 255, dtype=np.float32), True
    pixels = np.asarray(image, np.float32)
    if not np.isfinite(pixels).all():
        raise ValueError("it holds NaN or infinity")
    return pixels, False


class _Stack:
    """Gathers images of one size."""

    def __init__(self, where: str, capacity: int, spec: DataSpec) -> None:
        self.where, self.capacity, self.spec = where, capacity, spec
        self.images = np.empty((0, 0, 0), np.float32)
        self.scaled: list[bool] = []
        self.first_of_shape: dict[tuple[int, ...], str] = {}

    def add(self, file: File, pixels: np.ndarray, scaled: bool) -> None:
        self.first_of_shape.setdefault(pixels.shape, file.name)
        if self.spec.size:
            pixels = resize(pixels[None], self.spec.size)[0]
        if not self.scaled:
            cure = f"Shrink the images with {option('size', '64x64')}."
            limits.check_limit(self.where, self.capacity * pixels.size, limits.MAX_VALUES, "pixels", cure)
            self.images = np.empty((self.capacity, *pixels.shape), np.float32)
        if pixels.shape != self.images.shape[1:]:
            raise self._mixed_sizes()
        self.images[len(self.scaled)] = pixels
        self.scaled.append(scaled)

    def finish(self) -> np.ndarray:
        images, raw = self.images[: len(self.scaled)], np.logical_not(self.scaled)
        if raw.any():
            images[raw] = to_unit(
                images[raw], *(self.spec.pixel_range or pixel_range(self.where, images[raw]))
            )
        return images

    def _mixed_sizes(self) -> UserError:
        found = some(f"{name} is {times(shape)}" for shape, name in reversed(self.first_of_shape.items()))
        height, width = np.min([*self.first_of_shape, *filter(None, [self.spec.size])], axis=0)
        return UserError(
            f"The images in {self.where} differ in size (height×width): {found}. Shrink them all to one size "
            f"with {option('size', f'{height}x{width}')} or smaller; images are never enlarged."
        )

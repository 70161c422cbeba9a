"""Image files to one stack of grey floats."""

import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from euler_bench.data.collection import Collection, unreadable_error
from euler_bench.data.readers.decoding import Decoded, UnreadableError, decode, upright_shape
from euler_bench.data.readers.files import File, Listing
from euler_bench.data.readers.pixels import pixel_range, to_unit
from euler_bench.data.sizes import check_room, size_advice
from euler_bench.data.spec import DataSpec
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError
from euler_bench.features.resize import resize


def read_images(where: str, listing: Listing, spec: DataSpec) -> Collection:
    """Decode and shrink one image at a time, so that large photographs never pile up in memory."""
    files, stack = listing.files, _Stack(where, listing.files, spec)
    kept, unreadable = [], []
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of odd metadata, and of sizes checked here
        for index, file in enumerate(files):
            try:
                stack.add(decode(file))
            except UnreadableError as error:
                unreadable.append(f"{file} ({error})")
            else:
                kept.append(index)
    if not kept:
        raise unreadable_error(unreadable)
    return Collection(
        where,
        stack.finish(),
        [listing.labels[index] for index in kept],
        [files[index].name for index in kept],
        frozenset(stack.stored_shapes),
        None if listing.train is None else np.array(listing.train)[kept],
        tuple(unreadable),
        listing.left_out,
    )


class _Stack:
    """Gathers images of one size."""

    def __init__(self, where: str, files: Sequence[File], spec: DataSpec) -> None:
        self.where, self.files, self.spec = where, files, spec
        self.images = np.empty((0, 0, 0), np.float32)
        self.scaled: list[bool] = []
        self.negative: list[bool] = []
        self.stored_shapes: set[tuple[int, ...]] = set()

    def add(self, decoded: Decoded) -> None:
        self.stored_shapes.add(decoded.pixels.shape)
        pixels, white = decoded.pixels, decoded.white
        if self.spec.pixel_range:  # it overrules the file's, and clips before a stray value can spread
            pixels = to_unit(np.rint(pixels * white) if white else pixels, *self.spec.pixel_range)
        if self.spec.size:
            pixels = resize(pixels[None], self.spec.size)[0]
        if not self.scaled:
            check_room(self.where, len(self.files), pixels.shape, lambda: self._smallest(self._all_shapes()))
            self.images = np.empty((len(self.files), *pixels.shape), np.float32)
        if pixels.shape != self.images.shape[1:]:
            raise self._mixed_sizes()
        self.images[len(self.scaled)] = pixels
        self.scaled.append(bool(white or self.spec.pixel_range))
        self.negative.append(decoded.is_negative)

    def finish(self) -> np.ndarray:
        images, raw = self.images[: len(self.scaled)], np.logical_not(self.scaled)
        if raw.any():
            images[raw] = to_unit(images[raw], *pixel_range(self.where, [images[raw]]))
        images[self.negative] = 1 - images[self.negative]
        return images

    def _all_shapes(self) -> dict[tuple[int, ...], str]:
        """Each with a file that has it. Advice from the images read so far would fail on a later one."""
        shapes: dict[tuple[int, ...], str] = {}
        for file in self.files:
            with suppress(UnreadableError):
                shapes.setdefault(upright_shape(file), file.name)
        return shapes

    def _smallest(self, shapes: dict[tuple[int, ...], str]) -> tuple[int, ...]:
        return tuple(np.min([*shapes, *filter(None, [self.spec.size])], axis=0).tolist())

    def _mixed_sizes(self) -> UserError:
        shapes = self._all_shapes()
        found = some(f"{shapes[shape]} is {times(shape)}" for shape in sorted(shapes, key=np.prod))
        return UserError(
            f"The images in {self.where} differ in size (height×width): {found}. Shrink them all with "
            f"{size_advice(self._smallest(shapes), len(self.files))}; images are never enlarged."
        )

"""The samples of an array file, as images or as feature vectors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from euler_bench.data.collection import Collection, join_pair
from euler_bench.data.readers import pixels
from euler_bench.data.readers.array_files import variables_of
from euler_bench.data.readers.files import TABLE_SUFFIXES, File
from euler_bench.data.readers.variables import Part, choose_parts, unused_split_variables
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError
from euler_bench.features.resize import resize

_CHANNELS = (3, 4)
_SHORTEST_LINE = 8
_BLOCK = 256


Shapes = Mapping[tuple[int, int], str]  # that flat samples are known to have, each with its usual pixel order


def read_arrays(
    where: str, files: Sequence[File], spec: DataSpec, prefix: str = "", shapes: Shapes | None = None
) -> Collection:
    variables = variables_of(files, spec)
    if files[0].suffix in TABLE_SUFFIXES:
        spec = spec.model_copy(update={"sample_axis": "first"})
    parts = choose_parts(where, variables, spec, prefix)
    order = "column" if files[0].suffix == ".mat" else "row"
    collection = collect(parts, where, Path(where).name, spec, order, shapes or {})
    unused = [] if spec.test_path else unused_split_variables(variables, parts)
    return replace(collection, left_out=tuple(f"the variable {name}" for name in unused))


def collect(
    parts: list[Part], origin: str, short: str, spec: DataSpec, order: str, shapes: Shapes
) -> Collection:
    """One part, or a training and a test part. Messages name the `origin`; samples' names use `short`."""
    collections = []
    for part in parts:
        where, notes = f"{part.variable} in {origin}", []
        _require_finite(where, part.samples)
        if spec.vectors:
            samples = part.samples.reshape(len(part.samples), -1).astype(np.float64)
            stored = samples.shape[1:]
        else:
            # A test half may be too small to show its shape.
            shapes = {part.shape: order} if part.shape else shapes
            images = _as_images(where, part.samples, order, spec, shapes)
            samples, stored = _grey_floats(where, images, spec), images.shape[1:3]
            shapes = {(images.shape[1], images.shape[2]): order, **shapes}
            if part.samples.ndim == 2 and not (spec.name or spec.pixel_order) and _looks_transposed(images):
                other = option("pixel_order", "row" if order == "column" else "column")
                notes = [f"The images appear to lie on their side. If they do, give {other}."]
        names = [f"{short}: {part.variable} #{number}" for number in range(1, len(samples) + 1)]
        collections.append(
            Collection(
                origin, samples, part.labels, names, frozenset({stored}), part.train, notes=tuple(notes)
            )
        )
    return join_pair(*collections) if len(parts) == 2 else collections[0]


def _looks_transposed(images: np.ndarray) -> bool:
    return images.shape[1] == images.shape[2] and pixels.lies_on_its_side(images)


def _require_finite(where: str, samples: np.ndarray) -> None:
    if samples.dtype.kind != "f":
        return
    bad = np.flatnonzero(~np.isfinite(samples).all(axis=tuple(range(1, samples.ndim))))
    if bad.size:
        raise UserError(f"{where} holds NaN or infinity in sample {some(bad + 1)}. Correct or remove those.")


def _as_images(
    where: str, samples: np.ndarray, usual_order: str, spec: DataSpec, shapes: Shapes
) -> np.ndarray:
    """(n, height, width) images, with a last axis of channels if they are in colour."""
    if samples.ndim == 2:
        shape = spec.image_shape or _flat_shape(where, samples, usual_order, spec, shapes)
        if math.prod(shape) != samples.shape[1]:
            raise UserError(
                f"{where} has {samples.shape[1]} values a sample, but {option('image_shape')} "
                f"{times(shape)} makes {math.prod(shape)}. Give the height and width of the stored images."
            )
        if usual_order == "column":
            usual_order = shapes.get(shape, usual_order)
        order = spec.pixel_order or pixels.evident_order(samples, shape) or usual_order
        samples = pixels.unflatten(samples, shape, order)
    elif samples.ndim == 4 and samples.shape[3] not in _CHANNELS and samples.shape[1] in _CHANNELS:
        samples = np.moveaxis(samples, 1, 3)
    if samples.ndim > 4 or (samples.ndim == 4 and samples.shape[3] not in _CHANNELS):
        raise UserError(
            f"{where} has samples of {times(samples.shape[1:])}, which are neither grey nor colour images. "
            f"Use {option('vectors')} to take them as plain features."
        )
    return samples.swapaxes(1, 2) if _known_set_is_transposed(samples, spec) else samples


def _known_set_is_transposed(images: np.ndarray, spec: DataSpec) -> bool:
    if not spec.name or spec.pixel_order:
        return False
    height, width = images.shape[1:3]
    return pixels.lies_on_its_side(images) if height == width else width > height


def _flat_shape(where: str, rows: np.ndarray, order: str, spec: DataSpec, shapes: Shapes) -> tuple[int, int]:
    length, side = rows.shape[1], math.isqrt(rows.shape[1])
    for shape in shapes:
        if math.prod(shape) == length:
            return shape
    line = _line_length(pixels.probe(rows))
    if side * side == length and (line == side or (spec.pixel_order and not line)):
        return side, side
    if line:
        shape = (line, length // line) if order == "column" else (length // line, line)
        raise UserError(
            f"{where} has {length} values a sample, and their shape as an image is not stored. They look "
            f"like images of {line}x{length // line} or {length // line}x{line}. Give the height and width, "
            f"as in {option('image_shape', '{}x{}'.format(*shape))}; "
            f"or {option('vectors')} if they are not images."
        )
    cure = "" if spec.name else f"If they are features, such as histograms, give {option('vectors')}. "
    raise UserError(
        f"{where} has {length} values a sample, which show no lines as a flattened image's do. {cure}"
        "If they are images, give "
        f"{option('image_shape', f'{side}x{side}' if side * side == length else 'HxW')}."
    )


def _line_length(rows: np.ndarray) -> int | None:
    """The length of the lines that the samples were flattened from, where the pixels show it."""
    length = rows.shape[1]
    # Histograms of a grid's cells repeat as lines do, but are rough along them, or all have one total.
    totals = rows.sum(axis=1)
    if not pixels.is_smooth(rows) or (
        len(rows) > 2 and rows.min() >= 0 and np.ptp(totals) <= 1e-5 * totals.max()
    ):
        return None
    strides = [s for s in range(_SHORTEST_LINE, length // _SHORTEST_LINE + 1) if length % s == 0]
    strides = [stride for stride in strides if pixels.is_line_length(rows, stride)]
    side = math.isqrt(length)
    if side * side == length and side in strides:
        return side
    return min(strides, key=lambda stride: pixels.roughness(rows, stride), default=None)


def _grey_floats(where: str, images: np.ndarray, spec: DataSpec) -> np.ndarray:
    black, white = spec.pixel_range or pixels.pixel_range(where, images)
    shape = np.minimum(images.shape[1:3], spec.size or images.shape[1:3])
    grey = np.empty((len(images), *shape), np.float32)
    for start in range(0, len(images), _BLOCK):
        block = pixels.to_unit(images[start : start + _BLOCK], black, white)
        if block.ndim == 4:  # through Pillow, to get the very grey that the same picture has as a file
            colour = np.rint(block * 255).astype(np.uint8)
            block = pixels.to_unit(np.stack([pixels.grey_levels(Image.fromarray(c)) for c in colour]), 0, 255)
        grey[start : start + _BLOCK] = resize(block, spec.size) if spec.size else block
    return grey

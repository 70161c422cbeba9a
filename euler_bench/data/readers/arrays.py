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
from euler_bench.data.readers.parts import Part
from euler_bench.data.readers.source import Source
from euler_bench.data.readers.variables import choose_parts
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError
from euler_bench.features.resize import resize

_CHANNELS = (3, 4)
_SHORTEST_LINE = 8
_BLOCK = 256


Shapes = Mapping[tuple[int, int], str]  # that flat samples are known to have, each with its usual pixel order


def read_arrays(sources: Sequence[Source], spec: DataSpec, shapes: Shapes, first: int = 0) -> Collection:
    """Read one file, or the two of a pair as one set. `first` is 1 if only the test half is an array."""
    if len({source.is_table for source in sources}) > 1:
        parts = [part for half, source in enumerate(sources) for part in _parts([source], spec, half)]
    else:
        parts = _parts(sources, spec, first)
    return collect(parts, spec, shapes)


def _parts(sources: Sequence[Source], spec: DataSpec, first: int) -> list[Part]:
    parts = []
    for half, source in zip(("train", "test")[first:], sources, strict=False):
        if not source.is_table:
            order = "column" if source.arrays[0].suffix == ".mat" else "row"
            found = choose_parts(
                source.where, variables_of(source.arrays), spec, half if spec.test_path else None
            )
            parts += [replace(part, order=order) for part in found]
    if parts and not spec.label_column:
        return parts
    from euler_bench.data.readers import value_table  # slow: imports pandas

    if not parts:
        return value_table.table_parts(
            [value_table.read_value_table(each.arrays[0]) for each in sources], spec
        )
    read = value_table.table_parts(
        [value_table.matrix_table(_described(part), part.samples) for part in parts], spec
    )
    return [
        replace(part, samples=new.samples, labels=new.labels) for part, new in zip(parts, read, strict=True)
    ]


def collect(parts: Sequence[Part], spec: DataSpec, shapes: Shapes) -> Collection:
    """Turn one part, or a training and a test part, into vectors or images. Both halves are read alike."""
    if len({part.coding for part in parts}) > 1:
        train, test = (part.coding or "plain labels" for part in parts)
        raise UserError(
            f"{parts[0].where}: the training half has {train} and the test half has {test}, so their classes "
            "cannot be matched. Give each sample's class as a number or a name."
        )
    for part in parts:
        _require_finite(_described(part), part.samples)
    if spec.vectors:
        stored = samples = [part.samples.reshape(len(part.samples), -1).astype(np.float64) for part in parts]
    else:
        stored = _as_images(parts, spec, shapes)
        black, white = spec.pixel_range or pixels.pixel_range(_described(parts[0]), stored)
        samples = [_grey_floats(images, black, white, spec) for images in stored]
    collections = [
        Collection(
            part.where,
            values,
            part.labels,
            [f"{Path(part.where).name}: {part.variable} #{number + 1}" for number in range(len(values))],
            frozenset({original.shape[1:3]}),
            part.train,
            left_out=part.left_out,
            notes=part.notes,
        )
        for part, values, original in zip(parts, samples, stored, strict=True)
    ]
    return join_pair(*collections) if len(parts) == 2 else collections[0]


def _described(part: Part) -> str:
    return part.where if part.variable == "row" else f"{part.variable} in {part.where}"


def _require_finite(where: str, samples: np.ndarray) -> None:
    if samples.dtype.kind != "f":
        return
    bad = np.flatnonzero(~np.isfinite(samples).all(axis=tuple(range(1, samples.ndim))))
    if bad.size:
        raise UserError(f"{where} holds NaN or infinity in sample {some(bad + 1)}. Correct or remove those.")


def _as_images(parts: Sequence[Part], spec: DataSpec, shapes: Shapes) -> list[np.ndarray]:
    """Return (n, height, width) images for each part, with a last axis of channels if they are in colour."""
    layouts: dict[tuple[int, str], tuple[tuple[int, int], str]] = {}
    stacks = []
    for part in parts:
        images = part.samples
        if images.ndim == 2:
            if (
                kind := (images.shape[1], part.order)
            ) not in layouts:  # a test half may be too small to show it
                layouts[kind] = _layout(part, spec, {part.shape: part.order} if part.shape else shapes)
            images = pixels.unflatten(images, *layouts[kind])
        stacks.append(_checked_stack(_described(part), images, spec))
        shapes = {(stacks[-1].shape[1], stacks[-1].shape[2]): part.order, **shapes}
    if not layouts and (spec.pixel_order or spec.image_shape not in (None, stacks[0].shape[1:3])):
        raise UserError(
            f"{option('pixel_order' if spec.pixel_order else 'image_shape')} is for flattened images, but "
            f"{_described(parts[0])} holds whole ones of {times(stacks[0].shape[1:])}. Leave it out."
        )
    return stacks


def _layout(part: Part, spec: DataSpec, shapes: Shapes) -> tuple[tuple[int, int], str]:
    """Return the shape of flattened images, and the order in which they were flattened."""
    where, rows = _described(part), part.samples
    shape = spec.image_shape or _flat_shape(where, rows, part.order, spec, shapes)
    if math.prod(shape) != rows.shape[1]:
        raise UserError(
            f"{where} has {rows.shape[1]} values a sample, but {option('image_shape')} "
            f"{times(shape)} makes {math.prod(shape)}. Give the height and width of the stored images."
        )
    usual = shapes.get(shape, "column") if spec.name and part.order == "column" else part.order
    return shape, spec.pixel_order or pixels.evident_order(rows, shape) or usual


def _checked_stack(where: str, samples: np.ndarray, spec: DataSpec) -> np.ndarray:
    if samples.ndim == 4 and samples.shape[3] not in _CHANNELS and samples.shape[1] in _CHANNELS:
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


def _grey_floats(images: np.ndarray, black: float, white: float, spec: DataSpec) -> np.ndarray:
    shape = np.minimum(images.shape[1:3], spec.size or images.shape[1:3])
    grey = np.empty((len(images), *shape), np.float32)
    for start in range(0, len(images), _BLOCK):
        block = pixels.to_unit(images[start : start + _BLOCK], black, white)
        if block.ndim == 4 and white - black > 255:
            block = pixels.luma(block)
        elif block.ndim == 4:  # through Pillow, to get the very grey that the same picture has as a file
            colour = np.rint(block * 255).astype(np.uint8)
            block = pixels.to_unit(np.stack([pixels.grey_levels(Image.fromarray(c)) for c in colour]), 0, 255)
        grey[start : start + _BLOCK] = resize(block, spec.size) if spec.size else block
    return grey

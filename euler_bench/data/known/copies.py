"""Reads a copy of a known set, holds it to its protocol, and says how it differs from the usual one."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from euler_bench.data.collection import Collection, to_dataset
from euler_bench.data.counts import count_mismatch, describe
from euler_bench.data.dataset import Dataset
from euler_bench.data.known.conditions import conditions
from euler_bench.data.known.places import known_copies, known_files
from euler_bench.data.known.sets import (
    KNOWN_SETS,
    LFW_PHOTOS,
    PIE_STAND_IN,
    PIE_STAND_IN_MARK,
    KnownSet,
    expected_counts,
    needs_image_files,
    too_small,
)
from euler_bench.data.known.shots import known_shots, missing_shots
from euler_bench.data.readers.arrays import read_arrays
from euler_bench.data.readers.files import File, Listing
from euler_bench.data.readers.images import read_images
from euler_bench.data.readers.source import Source, folder_source
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import natural_key, some, times
from euler_bench.errors import UserError
from euler_bench.features.resize import resize

_ASPECT_TOLERANCE = 0.15  # AR's two crops differ by 10%; its uncropped frames lie on their side

Note = tuple[str, bool]  # a footnote, and whether results still compare with published ones
_STAND_IN_NOTE = (
    "PIE is a 32×32 stand-in assembled from JPEGs, with a model-labelled pose; the paper used C05 at 64×64.",
    False,
)


def load_known(spec: DataSpec, data_dir: Path) -> Dataset:
    """The first copy that is comparable, or else the first that can be used at all."""
    known = KNOWN_SETS[str(spec.name)]
    usable, problems = [], []
    for copy in known_copies(known_files(spec, data_dir), known):
        try:
            dataset = _load_copy(copy, known, spec)
        except UserError as error:
            problems.append(str(error))
            continue
        if dataset.catalogue.comparable:
            return dataset
        usable.append(dataset)
    if usable and needs_image_files(spec) and usable[0].catalogue.shape != spec.size:
        raise too_small(spec, data_dir)
    if usable:
        return usable[0]
    raise UserError(
        f"{' '.join(problems)} {known.title} is read from {known.forms}. "
        f"To run other images as they are, use {option('path')}."
    )


def load_digits(spec: DataSpec) -> Dataset:
    from sklearn import datasets

    spec.refuse_unused("digits", {"size"})
    known, bundled = KNOWN_SETS["digits"], datasets.load_digits()
    images = resize((bundled.images / 16).astype(np.float32), spec.size or known.size)
    labels = [str(label) for label in bundled.target]
    names = [f"digit #{number + 1}" for number in range(len(labels))]
    collection = Collection("scikit-learn's digits", images, labels, names, frozenset({known.size}))
    _check_counts(collection.where, labels, known, spec)
    return _dataset(_by_class(collection), known, spec)


def _load_copy(copy: list[File], known: KnownSet, spec: DataSpec) -> Dataset:
    spec = spec.model_copy(update={"size": spec.size or known.size})
    with ExitStack() as stack:
        collection = _read(folder_source(copy[0].root, copy, spec, stack), known, spec)
    collection.require_readable()
    _check_size(collection, known, spec)
    if known.fixed_pair and collection.fixed_train is None:
        raise UserError(f"{collection.where} has no separate training and test variables.")
    return _dataset(collection if known.fixed_pair else replace(collection, fixed_train=None), known, spec)


def _read(source: Source, known: KnownSet, spec: DataSpec) -> Collection:
    spec.refuse_unused(source.where, source.options(spec))
    if source.arrays:
        collection = _by_class(read_arrays([source], spec, known.stored_shapes))
        return collection.take(_subset(source.where, collection.labels, known, spec))
    per_class = expected_counts(spec).per_class
    shots = known_shots(source.where, source.images, known, per_class)
    try:
        shots = [shots[index] for index in _subset(source.where, [shot.label for shot in shots], known, spec)]
    except UserError as error:
        missing = missing_shots(shots, known.first_shot, per_class)
        raise UserError(f"{error} It lacks {some(missing)}." if missing else str(error)) from None
    return read_images(
        source.where, Listing(tuple(s.file for s in shots), tuple(s.label for s in shots)), spec
    )


def _by_class(collection: Collection) -> Collection:
    keys = {label: natural_key(label) for label in set(collection.labels)}
    return collection.take(sorted(range(len(collection.labels)), key=lambda i: keys[collection.labels[i]]))


def _subset(where: str, labels: list[str], known: KnownSet, spec: DataSpec) -> list[int]:
    """The samples that the protocol uses, once their counts are right."""
    kept = list(range(len(labels)))
    if spec.name == "lfwcrop":
        photos = Counter(labels)
        kept = [index for index in kept if photos[labels[index]] in LFW_PHOTOS]
        where += f", among people with {LFW_PHOTOS[0]} to {LFW_PHOTOS[-1]} photos"
    _check_counts(where, [labels[index] for index in kept], known, spec)
    return kept


def _check_counts(where: str, labels: list[str], known: KnownSet, spec: DataSpec) -> None:
    expected = expected_counts(spec)
    if expected.classes == known.counts.classes and len(set(labels)) == known.other_classes:
        expected = replace(known.counts, classes=known.other_classes)
    if mismatch := count_mismatch(labels, expected) or (None if labels else "found no images"):
        raise UserError(f"{where}: {mismatch}.")


def _check_size(collection: Collection, known: KnownSet, spec: DataSpec) -> None:
    shapes = sorted(collection.stored_shapes)
    height, width = shapes[0]
    larger = height >= known.size[0] and width >= known.size[1]
    alike = any(
        abs(height * w / (width * h) - 1) <= _ASPECT_TOLERANCE for h, w in (known.size, *known.other_uses)
    )
    if len(shapes) > 1 or not (
        shapes[0] in (*known.sizes, spec.size) or (known.any_larger and larger and alike)
    ):
        raise UserError(
            f"{collection.where}: found images of {some(map(times, shapes))}, "
            f"but expected {' or '.join(map(times, known.sizes))} (height×width)."
        )


def _dataset(collection: Collection, known: KnownSet, spec: DataSpec) -> Dataset:
    dataset = to_dataset(collection, np.arange(len(collection.labels)))
    notes = _size_notes(collection, known)
    marked = PIE_STAND_IN_MARK in Path(collection.where).name.lower()
    if spec.name == "pie" and (marked or dataset.catalogue.fingerprint == PIE_STAND_IN):
        notes = [_STAND_IN_NOTE] if dataset.catalogue.shape == (32, 32) else [_STAND_IN_NOTE, *notes]
    notes += _count_notes(collection.labels, known)
    comparable = all(comparable for _, comparable in notes)
    catalogue = replace(
        dataset.catalogue,
        notes=tuple(text for text, _ in notes),
        comparable=comparable,
        in_file_order=all(name.endswith(f"#{n}") for n, name in enumerate(dataset.names, 1)),
        conditions=conditions(spec.name, dataset),
    )
    return replace(dataset, catalogue=catalogue)


def _size_notes(collection: Collection, known: KnownSet) -> list[Note]:
    (stored,), used = collection.stored_shapes, collection.samples.shape[1:]
    if used not in (known.size, *known.other_uses):
        return [(f"{known.title} is used at {times(used)}, not at the usual {times(known.size)}.", False)]
    if stored not in (used, *known.published_sizes):
        return [(f"{known.title} was resized from {times(stored)} to {times(used)}.", True)]
    return []


def _count_notes(labels: list[str], known: KnownSet) -> list[Note]:
    if not count_mismatch(labels, known.counts):
        return []
    classes = len(set(labels))
    if classes == known.other_classes:
        return [
            (
                f"This copy of {known.title} has {classes} people, not the paper's {known.counts.classes}.",
                False,
            )
        ]
    found = f"{len(labels)} images in {classes} classes"
    return [(f"This copy of {known.title} has {found}; the usual one has {describe(known.counts)}.", False)]

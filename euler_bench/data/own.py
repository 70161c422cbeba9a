"""A user's own data, in the user's order."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from euler_bench.data.collection import (
    Collection,
    content_order,
    duplicates,
    join_pair,
    to_dataset,
)
from euler_bench.data.counts import count_mismatch, stated_counts
from euler_bench.data.dataset import Dataset
from euler_bench.data.readers.arrays import read_arrays
from euler_bench.data.readers.files import Listing
from euler_bench.data.readers.folder_listing import list_folder, list_pair
from euler_bench.data.readers.images import read_images
from euler_bench.data.readers.source import Source, own_source
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some
from euler_bench.errors import UserError


def read_own(spec: DataSpec) -> Collection:
    """Everything that decodes. The rest is listed in `unreadable`."""
    if (
        spec.test_path
        and spec.paths[0].resolve() == spec.paths[1].resolve()
        and not spec.test_samples_variable
    ):
        raise UserError(f"{option('test_path')} is the training data itself. Give other images to test on.")
    with ExitStack() as stack:
        sources = [own_source(path, spec, stack) for path in spec.paths]
        spec.refuse_unused(
            " and ".join(source.where for source in sources), set().union(*(s.options(spec) for s in sources))
        )
        if all(source.arrays for source in sources):
            collection = read_arrays(sources, spec, {})
        elif not any(source.arrays for source in sources):
            collection = _images(sources, spec)
        else:
            collection = join_pair(
                *(
                    read_arrays([s], spec, {}, half) if s.arrays else _images([s], spec)
                    for half, s in enumerate(sources)
                )
            )
    return replace(
        collection, left_out=(*collection.left_out, *(name for s in sources for name in s.left_out))
    )


def _images(sources: Sequence[Source], spec: DataSpec) -> Collection:
    where = " and ".join(source.where for source in sources)
    are_folders = len(sources) == 2 and not any(source.listing for source in sources)
    if are_folders and (pair := list_pair(where, sources[0].images, sources[1].images, spec)):
        return read_images(where, pair, spec)
    listing, *tested = (
        source.listing or list_folder(source.where, source.images, spec) for source in sources
    )
    for test in tested:
        if listing.train or test.train:
            raise UserError(f"{where} are given as a pair, but one is a pair already. Give it alone.")
        halves = (*[True] * len(listing.files), *[False] * len(test.files))
        listing = Listing(listing.files + test.files, listing.labels + test.labels, halves)
    return read_images(where, listing, spec)


def own_dataset(collection: Collection) -> Dataset:
    notes = (*collection.notes, *_copy_notes(collection))
    if left_out := collection.left_out:
        notes += (f"Not used: {some(left_out, 3)}.",)
    dataset = to_dataset(collection, content_order(collection.samples))
    if blank := [collection.names[index] for index in dataset.catalogue.blank]:
        notes += (f"{len(blank)} sample(s) are blank: {some(blank, 3)}.",)
    return replace(dataset, catalogue=replace(dataset.catalogue, notes=notes))


def _copy_notes(collection: Collection) -> Iterator[str]:
    """A copy of a training sample flatters every method, unless it has another label."""
    labels, train = np.array(collection.labels), collection.fixed_train
    same = other = 0
    for group in map(np.array, duplicates(np.ascontiguousarray(collection.samples))):
        for place, index in enumerate(group):
            earlier = group[:place] if train is None else group[train[group] & ~train[index]]
            same += labels[index] in labels[earlier]
        other += len(set(labels[group])) - 1
    if same and train is None:
        yield f"{same} sample(s) are exact copies of others, so a split may test on what it trained on."
    elif same and train is not None:
        yield f"{same} of the {(~train).sum()} test samples are exact copies of training samples."
    if other:
        yield f"{other} sample(s) are exact copies that carry another label, which lowers accuracy."


def _has_per_class_in_training(collection: Collection, spec: DataSpec) -> bool:
    """Of a pair that also tests every class, as one that is labelled by its order must."""
    if (train := collection.fixed_train) is None:
        return False
    labels = np.array(collection.labels)
    classes, sizes = np.unique(labels[train], return_counts=True)
    return set(sizes) == {spec.per_class} and set(classes) == set(labels[~train])


def check_own(collection: Collection, spec: DataSpec) -> None:
    """Refuse data that no classifier could be fairly scored on."""
    collection.require_readable()
    where, labels = collection.where, collection.labels
    counts = stated_counts(spec)
    if _has_per_class_in_training(collection, spec):
        counts = replace(counts, per_class=None)
    if mismatch := count_mismatch(labels, counts):
        raise UserError(f"{where}: {mismatch}. Correct the data, or the counts in the protocol.")
    if len(set(labels)) < 2:
        raise UserError(f"{where} has only the class {labels[0]!r}. Classification needs at least two.")
    if collection.fixed_train is not None:
        trained = {labels[index] for index in np.flatnonzero(collection.fixed_train)}
        if unseen := [label for label in dict.fromkeys(labels) if label not in trained]:
            raise UserError(
                f"{where}: the test set has class {some(unseen)}, but the training set has not "
                f"(it has {some(sorted(trained))}). Label the two sets alike."
            )

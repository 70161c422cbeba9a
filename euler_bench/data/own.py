"""A user's own data, in the user's order."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from euler_bench.data.collection import Collection, content_order, duplicates, join_pair, to_dataset
from euler_bench.data.counts import count_mismatch, stated_counts
from euler_bench.data.dataset import Dataset
from euler_bench.data.readers.arrays import read_array
from euler_bench.data.readers.file_labels import file_labels, train_and_test
from euler_bench.data.readers.files import File
from euler_bench.data.readers.images import read_images
from euler_bench.data.readers.label_table import Listing
from euler_bench.data.readers.source import own_source
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some
from euler_bench.errors import UserError


def read_own(spec: DataSpec) -> Collection:
    """Everything that decodes. The rest is listed in `unreadable`."""
    if spec.test_path is None:
        return _read(spec.paths[0], spec, "")
    train, test = spec.paths
    if train.resolve() == test.resolve() and not spec.test_samples_variable:
        raise UserError(f"{option('test_path')} is the training data itself. Give other images to test on.")
    return join_pair(_read(train, spec, ""), _read(test, spec, "test_"))


def own_dataset(collection: Collection) -> Dataset:
    noted = replace(collection, notes=collection.notes + _leak_notes(collection))
    return to_dataset(noted, content_order(collection.samples))


def _leak_notes(collection: Collection) -> tuple[str, ...]:
    """A test sample that is also a training sample flatters every method."""
    groups, train = duplicates(np.ascontiguousarray(collection.samples)), collection.fixed_train
    if train is None:
        count = sum(len(group) - 1 for group in groups)
        note = f"{count} sample(s) are exact copies of others, so a split may test on what it trained on."
    else:
        count = sum((~train[group]).sum() for group in groups if train[group].any())
        note = f"{count} of the {(~train).sum()} test samples are exact copies of training samples."
    return (note,) if count else ()


def check_own(collection: Collection, spec: DataSpec) -> None:
    """Refuse data that no classifier could be fairly scored on."""
    collection.require_readable()
    where, labels = collection.where, collection.labels
    if mismatch := count_mismatch(labels, stated_counts(spec)):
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


def _read(path: Path, spec: DataSpec, prefix: str) -> Collection:
    with ExitStack() as stack:
        source = own_source(path, spec, stack)
        if source.array:
            return read_array(source.array, spec, prefix)
        if spec.vectors:
            raise UserError(
                f"{source.where} holds image files, but {option('vectors')} is for .mat and .npz."
            )
        if source.listing:
            return _listed_images(source.where, source.listing, spec)
        if pair := train_and_test(source.where, source.images):
            collection = join_pair(*(_labelled_images(source.where, files, spec) for files in pair))
        else:
            collection = _labelled_images(source.where, source.images, spec)
        if not source.unknown:
            return collection
        note = f"{len(source.unknown)} file(s) with no image suffix were left out: {some(source.unknown, 3)}."
        return replace(collection, notes=(note,))


def _listed_images(where: str, listing: Listing, spec: DataSpec) -> Collection:
    collection = read_images(where, listing.files, listing.labels, spec)
    if listing.train is None:
        return collection
    train = {file.name: is_train for file, is_train in zip(listing.files, listing.train, strict=True)}
    return replace(collection, fixed_train=np.array([train[name] for name in collection.names]))


def _labelled_images(where: str, files: Sequence[File], spec: DataSpec) -> Collection:
    return read_images(where, files, file_labels(where, files, spec.label_pattern), spec)

"""Samples as a reader hands them over, and the step that makes a Dataset of them."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from euler_bench.data.dataset import Catalogue, Dataset, number_within_class
from euler_bench.data.sizes import size_advice
from euler_bench.data.wording import natural_key, some, times
from euler_bench.errors import UserError

# Pixels are fingerprinted to about 1e-6: finer than any image file, coarser than rounding in a resize.
_FINGERPRINT_LEVELS = 255 * 4096
_BLOCK = 256


@dataclass(frozen=True)
class Collection:
    where: str
    samples: np.ndarray
    labels: list[str]
    names: list[str]
    stored_shapes: frozenset[tuple[int, ...]]  # before any shrinking
    fixed_train: np.ndarray | None = None
    unreadable: tuple[str, ...] = ()  # one message for each image that was left out
    left_out: tuple[str, ...] = ()  # files, folders or variables that might have been data
    notes: tuple[str, ...] = ()  # for the footnotes of its tables

    def take(self, indices: list[int]) -> Collection:
        return replace(
            self,
            samples=self.samples[indices],
            labels=[self.labels[index] for index in indices],
            names=[self.names[index] for index in indices],
            fixed_train=None if self.fixed_train is None else self.fixed_train[indices],
        )

    def require_readable(self) -> None:
        if self.unreadable:
            raise unreadable_error(self.unreadable)


def unreadable_error(problems: tuple[str, ...] | list[str]) -> UserError:
    return UserError(f"Cannot read {some(problems, 10)}. Replace or remove each such file.")


def join_pair(train: Collection, test: Collection) -> Collection:
    """One collection that remembers which samples are for training."""
    if train.fixed_train is not None or test.fixed_train is not None:
        raise UserError(f"{train.where} and {test.where} are given as a pair, but one is a pair already.")
    if train.samples.shape[1:] != test.samples.shape[1:]:
        shapes, cure = (train.samples.shape[1:], test.samples.shape[1:]), "Give both the same features"
        if len(shapes[0]) == 2:
            cure = (
                "Shrink both with "
                f"{size_advice(np.min(shapes, axis=0).tolist(), len(train.labels) + len(test.labels))}"
            )
        raise UserError(
            f"The training samples in {train.where} are {times(shapes[0])}, but the test "
            f"samples in {test.where} are {times(shapes[1])}. {cure}."
        )
    return Collection(
        train.where,
        np.concatenate([train.samples, test.samples]),
        train.labels + test.labels,
        train.names + test.names,
        train.stored_shapes | test.stored_shapes,
        np.repeat([True, False], [len(train.labels), len(test.labels)]),
        train.unreadable + test.unreadable,
        tuple(dict.fromkeys(train.left_out + test.left_out)),
        tuple(dict.fromkeys(train.notes + test.notes)),
    )


def to_dataset(collection: Collection, order: np.ndarray) -> Dataset:
    classes = tuple(sorted(set(collection.labels), key=natural_key))
    index = {label: number for number, label in enumerate(classes)}
    labels = np.array([index[label] for label in collection.labels], np.int64)
    samples = np.ascontiguousarray(collection.samples)
    catalogue = Catalogue(
        fingerprint=_fingerprint(samples, labels, order, collection.fixed_train),
        shape=samples.shape[1:],
        classes=classes,
        labels=labels,
        shots=number_within_class(labels),
        order=order,
        fixed_train=collection.fixed_train,
        blank=_blank_samples(samples),
    )
    return Dataset(catalogue, samples, tuple(collection.names))


def refreshed(dataset: Dataset) -> Dataset:
    """With the fingerprint of its arrays as they are now: a script may have changed them."""
    old = dataset.catalogue
    fingerprint = _fingerprint(np.ascontiguousarray(dataset.samples), old.labels, old.order, old.fixed_train)
    if fingerprint == old.fingerprint:
        return dataset
    return replace(dataset, catalogue=replace(old, fingerprint=fingerprint, comparable=False))


def _blank_samples(samples: np.ndarray) -> tuple[int, ...]:
    """Images of one grey, or vectors of zeros."""
    rows = samples.reshape(len(samples), -1)
    return tuple(
        np.flatnonzero(np.ptp(rows, axis=1) == 0 if samples.ndim == 3 else ~rows.any(axis=1)).tolist()
    )


def duplicates(samples: np.ndarray) -> list[list[int]]:
    """Groups of samples that are exactly equal."""
    groups = defaultdict(list)
    for index, sample in enumerate(samples):
        groups[hashlib.sha256(sample.data).digest()].append(index)
    return [group for group in groups.values() if len(group) > 1]


def content_order(samples: np.ndarray) -> np.ndarray:
    """Sorts samples by what they show, so that names, scale, row order and transposition move no split."""
    keys = [_content_key(sample) for sample in samples]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def _content_key(sample: np.ndarray) -> tuple[bytes, bytes]:
    peak = float(np.abs(sample).max()) or 1.0
    # The odd offset keeps rounding away from the halves and quarters that averaging pixels gives.
    coarse = np.floor(sample * (255 / peak) + 0.5137).astype("<i2")
    return _either_way_up(coarse), _either_way_up(sample.astype("<f4"))


def _either_way_up(sample: np.ndarray) -> bytes:
    return hashlib.sha256(min(sample.tobytes(), sample.T.tobytes())).digest()


def _fingerprint(samples: np.ndarray, labels: np.ndarray, order: np.ndarray, train: np.ndarray | None) -> str:
    digest = hashlib.sha256(times(samples.shape).encode())
    for numbers in (labels, order) if train is None else (labels, order, train):
        digest.update(numbers.astype("<i8").tobytes())
    for start in range(0, len(samples), _BLOCK):
        block = samples[start : start + _BLOCK].astype("<f8")
        digest.update((np.rint(block * _FINGERPRINT_LEVELS).astype("<i4") if block.ndim == 3 else block).data)
    return digest.hexdigest()

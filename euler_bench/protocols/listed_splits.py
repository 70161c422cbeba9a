"""Splits that a paper has published or a script has made, as indices or masks."""

import posixpath
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from euler_bench.data.dataset import Catalogue
from euler_bench.data.readers.archives import archive_files
from euler_bench.data.readers.array_files import Variables, variables_of
from euler_bench.data.readers.files import (
    ARCHIVE_SUFFIXES,
    ARRAY_SUFFIXES,
    File,
    disk_file,
    folder_files,
    with_suffix,
)
from euler_bench.data.readers.halves import INDEX_NAMES, parsed
from euler_bench.data.readers.mat import CELL_NUMBERS
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError
from euler_bench.protocols.protocol import MAX_REPEATS, Protocol

Masks = tuple[np.ndarray, np.ndarray]  # of the training and the test samples

_FROM_PYTHON = "Splits in any other form can be given from Python, as splits=[(train, test), …]."


class _Listed(NamedTuple):
    where: str
    train: Any  # None stands for all that the other half leaves
    test: Any
    first: int  # the index of the first sample


def listed_masks(protocol: Protocol, catalogue: Catalogue) -> list[Masks]:
    rule = protocol.split
    if protocol.data.name and not catalogue.in_file_order:
        raise UserError(
            f"{protocol.name} is sorted anew as it is read, so indices would not follow its files. Give the "
            "file that the splits were made for with --data; or, from Python, make them for "
            f"euler_bench.load({protocol.data.name!r}), and give that."
        )
    if rule.pairs:
        listed = [
            _Listed(f"split {n}", train, test, 0) for n, (train, test) in enumerate(rule.pairs.pairs, 1)
        ]
    else:
        assert rule.path
        files = _files(rule.path.expanduser())
        listed = [each for file in files for each in _splits_in(*file, len(catalogue.labels))]
        if any(each.train is None for each in listed) and any(each.test is None for each in listed):
            raise UserError(
                f"{rule.path}: some files have only a training half, and some only a test half. Name those "
                f"of one split alike, as in train_1 and test_1, in one folder. {_FROM_PYTHON}"
            )
    if len(listed) > MAX_REPEATS:
        raise UserError(f"There are over {MAX_REPEATS:,} splits, which is the limit. Give fewer.")
    return [_masks(each, catalogue) for each in listed]


def _files(path: Path) -> Iterator[tuple[str, Variables, int]]:
    """Yield each file's name, its variables, and the index that it counts from."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a file or a folder of splits.")
    with ExitStack() as stack:
        files = folder_files(path) if path.is_dir() else [disk_file(path)]
        if path.is_file() and files[0].suffix in ARCHIVE_SUFFIXES:
            files = archive_files(files[0], None, stack)
        together: dict[tuple[str, ...], list[File]] = {}  # files whose names differ only in their half
        for file in with_suffix(files, ARRAY_SUFFIXES) or with_suffix(files, {".npy"}):
            together.setdefault((posixpath.dirname(file.name), *parsed(file.stem)[1]), []).append(file)
        if not together:
            raise UserError(f"{path} holds no .mat, .npz, .npy or HDF5 file of splits. {_FROM_PYTHON}")
        for group in together.values():
            where, read = " with ".join(map(str, group)), [variables_of([file]) for file in group]
            variables = {name: value for each in read for name, value in each.items()}
            if len(variables) < sum(map(len, read)):
                raise UserError(f"{where}: two have a variable of the same name. Keep one. {_FROM_PYTHON}")
            yield where, variables, int(group[0].suffix == ".mat")


def _splits_in(where: str, variables: Variables, first: int, count: int) -> list[_Listed]:
    """Return one file's splits of a set of `count` samples."""
    train = _variable(where, variables, "train")
    test = _variable(where, variables, "test") or _variable(where, variables, "validation")
    if not train and (held := _variable(where, variables, "validation")) not in (None, test):
        raise UserError(f"{where} has {test} and {held}, but no training half. Add one, such as trainIdx.")
    if not (train or test):
        raise UserError(
            f"{where} has no variable with a name such as trainIdx or testIdx: it holds "
            f"{some(name for name in variables if '{' not in name) or 'nothing'}. {_FROM_PYTHON}"
        )
    readings: list[list[list[Any]]] = [
        _readings(variables, name, count) if name else [] for name in (train, test)
    ]
    pairs = [
        (ours or [None] * len(theirs), theirs or [None] * len(ours))
        for ours in readings[0] or [[]]
        for theirs in readings[1] or [[]]
    ]
    # Splits may lie along either axis. Along the wrong one they repeat samples, or are far more numerous.
    pairs = [pair for pair in pairs if len(pair[0]) == len(pair[1])]
    if not pairs:
        raise UserError(f"{where}: {train} and {test} do not hold equally many splits. Correct one.")
    pairs = sorted(pairs, key=lambda pair: len(pair[0]))
    sound = [pair for pair in pairs if not any(map(_repeats_an_index, *pair, strict=True))] or pairs[:1]
    if len(sound) > 1 and len(sound[0][0]) == len(sound[1][0]):
        shape = times(np.shape(variables[str(train or test)]))
        raise UserError(f"{where}: a split could be a row or a column of its {shape} indices. {_FROM_PYTHON}")
    places = (
        [where] if len(sound[0][0]) == 1 else [f"{where}, split {n + 1}" for n in range(len(sound[0][0]))]
    )
    return [_Listed(*each, first) for each in zip(places, *sound[0], strict=True)]


def _variable(where: str, variables: Variables, role: str) -> str | None:
    names = [name for name in variables if "{" not in name and parsed(name)[0] == role]
    names = [
        name for name in names if isinstance(variables[name], str) or np.size(variables[name]) > 1
    ] or names
    names = [name for name in names if {"is", *INDEX_NAMES} & set(parsed(name)[1])] or names
    if len(names) > 1:
        raise UserError(f"{where}: the {role} half could be {some(names)}. Keep one. {_FROM_PYTHON}")
    if names and isinstance(variables[names[0]], str):
        raise UserError(f"{where}: {names[0]} is {variables[names[0]]}.")
    return names[0] if names else None


def _readings(variables: Variables, name: str, count: int) -> list[list[np.ndarray]]:
    """Return each way to read a variable as a vector for each split."""
    array = np.squeeze(variables[name])
    if (cells := variables.get(name + CELL_NUMBERS)) is not None:
        return [[array[cells == number] for number in np.unique(cells)]]
    if array.ndim != 2:
        return [[np.atleast_1d(array)]]
    ways = [array, array.T]
    masks = [way for way in ways if _is_mask(way[0], count) and _is_mask(way[-1], count)]
    return [
        [row.astype(bool) if masks and _is_mask(row, count) else row for row in way] for way in masks or ways
    ]


def _is_mask(values: np.ndarray, count: int) -> bool:
    return values.dtype == bool or (len(values) == count and bool(np.isin(values, (0, 1)).all()))


def _repeats_an_index(*halves: np.ndarray | None) -> bool:
    indices = [half for half in halves if half is not None and half.dtype != bool]
    return bool(indices) and len(np.unique(joined := np.concatenate(indices, axis=None))) < len(joined)


def _masks(listed: _Listed, catalogue: Catalogue) -> Masks:
    where, labels = listed.where, catalogue.labels
    train, test = (
        None if values is None else _mask(f"{where}: the {half} half", values, listed.first, len(labels))
        for half, values in (("training", listed.train), ("test", listed.test))
    )
    if train is None or test is None:
        known = test if train is None else train
        if known is None:
            raise UserError(f"{where} lists no samples. Give the indices of at least one half.")
        train, test = (~known, known) if train is None else (known, ~known)
    if (shared := np.flatnonzero(train & test)).size:
        raise UserError(
            f"{where}: both halves have sample {some(shared + listed.first)}. Remove it from one."
        )
    if not (train.any() and test.any()):
        raise UserError(f"{where}: the {'test' if train.any() else 'training'} half is empty.")
    if len(set(labels[train])) < 2:
        raise UserError(f"{where} trains on one class alone. Give each split the samples of every class.")
    if (unseen := np.setdiff1d(labels[test], labels[train])).size:
        raise UserError(
            f"{where} tests class {some(catalogue.classes[label] for label in unseen)}, but does not train "
            "on it. Check that the splits were made for this data, in this order, and shuffle folds of "
            "samples that are sorted by class."
        )
    return train, test


def _mask(where: str, given: Any, first: int, count: int) -> np.ndarray:
    values = np.asarray(given)
    if values.ndim != 1 or values.dtype.kind not in "buif":
        raise UserError(f"{where} is not a vector of indices, or a mask.")
    if _is_mask(values, count) or (len(values) > 2 and np.isin(values, (0, 1)).all()):
        if len(values) != count:
            raise UserError(f"{where} is a mask of {len(values)} samples, but the data has {count}.")
        return values.astype(bool)
    if (odd := values[~np.isin(values, np.arange(count) + first)]).size:
        raise UserError(
            f"{where} holds {odd[0]:g}, but its indices must run from {first} to {count - 1 + first}. They "
            "count from 1 in a .mat file, and from 0 elsewhere. Check that they were made for this data."
        )
    times_listed = np.bincount(values.astype(int) - first, minlength=count)
    if times_listed.max() > 1:
        raise UserError(f"{where} lists sample {times_listed.argmax() + first} twice. Remove one.")
    return times_listed > 0

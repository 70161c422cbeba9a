"""Samples and labels as arrays hold them, before they become images or vectors."""

from dataclasses import dataclass

import numpy as np

from euler_bench.data.wording import normal, some
from euler_bench.errors import UserError


@dataclass(frozen=True)
class Part:
    """All of a set, or one half of a train/test pair."""

    where: str
    variable: str
    samples: np.ndarray  # samples along the first axis
    labels: list[str]  # empty while they are still a column of the samples
    coding: str = ""  # of labels that are only places, such as one-hot columns, which both halves must share
    order: str = "row"  # in which its format usually flattens images
    shape: tuple[int, int] | None = None  # of flattened images, where the file stores it
    train: np.ndarray | None = None  # where a variable or column such as isTest marks the halves
    left_out: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # for the footnotes of its tables


def matched_columns(train: str, test: str, ours: list[str], theirs: list[str]) -> list[int]:
    """Return the place among the test half's headings of each of the training half's."""
    if ours == theirs:
        return list(range(len(ours)))
    for name, other, lacking in (
        (test, train, set(ours) - set(theirs)),
        (train, test, set(theirs) - set(ours)),
    ):
        if lacking:
            raise UserError(
                f"{name} has no column {some(sorted(lacking))}, which {other} has. Give both the same ones."
            )
    if not len(set(ours)) == len(ours) == len(theirs):
        raise UserError(
            f"{train} and {test} order their columns differently, and repeat a heading. Rename it."
        )
    places = {heading: place for place, heading in enumerate(theirs)}
    return [places[heading] for heading in ours]


def label_texts(where: str, values: np.ndarray) -> list[str]:
    labels = [label_text(value) for value in values.tolist()]
    if bad := [number for number, label in enumerate(labels, 1) if not label]:
        raise UserError(f"{where} is empty, NaN or infinite for sample {some(bad)}. Label each one.")
    return labels


def label_text(value: bytes | str | float) -> str:
    """Empty for a value that is no label."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return normal(value.strip())
    if not np.isfinite(value):
        return ""
    return str(int(value) if value == int(value) else value)


def is_one_hot(array: np.ndarray) -> bool:
    return array.ndim == 2 and bool(_one_hot_axes(array))


def _one_hot_axes(array: np.ndarray) -> list[int]:
    if array.dtype.kind not in "buif" or not array.size or not np.isin(array[0], (-1, 0, 1)).all():
        return []
    hot = array == 1
    if not (hot | (array == 0) | (array == -1)).all():
        return []
    return [axis for axis in (1, 0) if (hot.sum(axis=axis) == 1).all()]


def label_vector(name: str, array: np.ndarray, samples: np.ndarray) -> tuple[np.ndarray, str] | None:
    """Return a label for each sample, with their `coding`, if `array` gives that many."""
    counts = (samples.shape[0], samples.shape[-1])
    if array.ndim == 2:
        found = [
            (array.argmax(axis), f"{array.shape[axis]} one-hot columns") for axis in _one_hot_axes(array)
        ]
    elif name.lower().endswith("range") and _are_boundaries(array) and array[-1] in counts:
        found = [
            (np.searchsorted(array, np.arange(array[-1]), "right"), f"{len(array) - 1} classes in order")
        ]
    else:
        found = [(array, "")] if array.ndim == 1 and array.dtype.kind in "buifUS" else []
    return next((each for each in found if len(each[0]) in counts), None)


def _are_boundaries(array: np.ndarray) -> bool:
    """As in [0, 6, 12, 18] for three classes of six."""
    is_vector = array.ndim == 1 and array.size > 2 and array.dtype.kind in "uif"
    return is_vector and array[0] == 0 and bool((array[1:] > array[:-1]).all())

"""Arrays that a script holds, read as those of a file would be."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from euler_bench.data.collection import Collection
from euler_bench.data.readers.arrays import collect
from euler_bench.data.readers.parts import Part, is_one_hot, label_texts, label_vector, matched_columns
from euler_bench.data.spec import IMAGE_OPTIONS, DataSpec
from euler_bench.errors import UserError

_WHERE = "the arrays"
_FORMS = "(X, y) or (X_train, y_train, X_test, y_test)"


def read_memory(arrays: Sequence[Any], spec: DataSpec) -> Collection:
    """As in scikit-learn, flat rows are plain vectors."""
    if len(arrays) not in (2, 4):
        raise UserError(f"Give the data as {_FORMS}.")
    endings, samples = ("",) if len(arrays) == 2 else ("_train", "_test"), list(arrays[::2])
    if len(samples) == 2 and all(hasattr(half, "columns") for half in samples):
        headings = ([str(heading) for heading in half.columns] for half in samples)
        places = matched_columns("X_train", "X_test", *headings)
        samples[1] = np.asarray(samples[1])[:, places]
    parts = [_part(*each, spec) for each in zip(endings, samples, arrays[1::2], strict=True)]
    if parts[0].samples.ndim == 2 and not spec.image_shape:
        spec.refuse_unused("flat rows that have no image_shape", {"vectors", "sample_axis"})
        spec = spec.model_copy(update={"vectors": True})
    spec.refuse_unused(_WHERE, {"vectors", "sample_axis", *IMAGE_OPTIONS})
    return collect(parts, spec, {})


def _part(ending: str, X: Any, y: Any, spec: DataSpec) -> Part:
    try:
        samples = _dense(X)
        samples = samples if samples.dtype.kind in "buifc" else samples.astype(float)
        labels = _dense(y)
    except (ValueError, TypeError) as error:
        raise UserError(
            f"X{ending} is not an array of numbers, with samples of one size ({error})."
        ) from None
    if np.iscomplexobj(samples):
        raise UserError(
            f"X{ending} is complex. Give real samples, and make them complex in a method's features."
        )
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if hasattr(y, "columns") and is_one_hot(labels):  # as pandas.get_dummies makes them
        labels = np.asarray(y.columns)[labels.argmax(axis=1)]
    if labels.dtype.hasobject:  # as pandas holds text
        labels = np.where(pd.isna(labels), "", labels).astype(str)
    if samples.ndim > 1 and spec.sample_axis == "last":
        samples = np.moveaxis(samples, -1, 0)
    found = label_vector("", labels, samples) if samples.ndim > 1 and samples.size else None
    if not found or len(found[0]) != len(samples):
        raise UserError(
            f"X{ending} has shape {samples.shape} and its labels {labels.shape}. Give {_FORMS} in that "
            "order, with a row or an image for each label."
        )
    if samples.ndim > 2:  # such as an axis for one channel
        samples = samples.reshape(len(samples), *([side for side in samples.shape[1:] if side > 1] or [1]))
    return Part(_WHERE, f"X{ending}", samples, label_texts(f"y{ending}", found[0]), found[1])


def _dense(array: Any) -> np.ndarray:
    return np.asarray(array.toarray() if hasattr(array, "toarray") else array)

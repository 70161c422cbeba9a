"""Arrays that a script holds, read as those of a file would be."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from euler_bench.data.collection import Collection
from euler_bench.data.readers.arrays import collect
from euler_bench.data.readers.variables import choose_parts
from euler_bench.data.spec import DataSpec
from euler_bench.errors import UserError

_WHERE = "the arrays"
_NAMES = {2: ("X", "y"), 4: ("X_train", "y_train", "X_test", "y_test")}


def read_memory(arrays: Sequence[Any], spec: DataSpec) -> Collection:
    """(X, y), or (X_train, y_train, X_test, y_test). As in scikit-learn, flat rows are plain vectors."""
    if len(arrays) not in _NAMES:
        raise UserError(f"Give the data as {' or '.join(f'({_joined(each)})' for each in _NAMES.values())}.")
    variables = {name: _plain(name, array) for name, array in zip(_NAMES[len(arrays)], arrays, strict=True)}
    values = list(variables.values())
    for name, samples, labels in zip(list(variables)[::2], values[::2], values[1::2], strict=True):
        if samples.ndim < 2 or (spec.sample_axis != "last" and labels.shape[:1] != samples.shape[:1]):
            raise UserError(
                f"{name} has shape {samples.shape} and its labels {labels.shape}. Give "
                f"({_joined(variables)}) in that order, with a row or an image for each label."
            )
    flat = values[0].ndim == 2 and not spec.image_shape
    spec = spec.model_copy(
        update={"vectors": spec.vectors or flat, "sample_axis": spec.sample_axis or "first"}
    )
    return collect(choose_parts(_WHERE, dict(variables), spec), _WHERE, "arrays", spec, "row", {})


def _joined(names: Any) -> str:
    return ", ".join(names)


def _plain(name: str, array: Any) -> np.ndarray:
    try:
        values = np.asarray(array.toarray() if hasattr(array, "toarray") else array)
        if not values.dtype.hasobject:
            return values
        if name.startswith("X"):
            return values.astype(float)
    except (ValueError, TypeError) as error:
        raise UserError(f"{name} is not an array of numbers, with samples of one size ({error}).") from None
    # As pandas holds text. A missing label becomes empty, which is refused by its number.
    return np.array(["" if str(each) in ("None", "nan", "<NA>") else str(each) for each in values.ravel()])

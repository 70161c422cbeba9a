"""Labels as arrays hold them: numbers, text, one-hot, or the boundaries between classes."""

import numpy as np

from euler_bench.data.wording import normal


def is_one_hot(array: np.ndarray) -> bool:
    return array.ndim == 2 and bool(_one_hot_axes(array))


def _one_hot_axes(array: np.ndarray) -> list[int]:
    if array.dtype.kind not in "buif" or not array.size or not np.isin(array[0], (-1, 0, 1)).all():
        return []
    hot = array == 1
    if not (hot | (array == 0) | (array == -1)).all():
        return []
    return [axis for axis in (1, 0) if (hot.sum(axis=axis) == 1).all()]


def label_vectors(name: str, array: np.ndarray, samples: np.ndarray) -> list[np.ndarray]:
    """The readings of `array` that give one label for each sample."""
    counts = (samples.shape[0], samples.shape[-1])
    if array.ndim == 2:
        vectors = [array.argmax(axis=axis) for axis in _one_hot_axes(array)]
    elif name.lower().endswith("range") and _are_boundaries(array) and array[-1] in counts:
        vectors = [np.searchsorted(array, np.arange(array[-1]), "right")]
    else:
        vectors = [array] if array.ndim == 1 and array.dtype.kind in "buifUS" else []
    return [vector for vector in vectors if len(vector) in counts]


def _are_boundaries(array: np.ndarray) -> bool:
    """As in [0, 6, 12, 18] for three classes of six."""
    is_vector = array.ndim == 1 and array.size > 2 and array.dtype.kind in "uif"
    return is_vector and array[0] == 0 and bool((array[1:] > array[:-1]).all())


def label_text(value: bytes | str | float) -> str:
    """Empty for a value that is no label."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return normal(value.strip())
    if not np.isfinite(value):
        return ""
    return str(int(value) if value == int(value) else value)

"""Which variables of an array file are the samples and the labels."""

import re
from dataclasses import dataclass

import numpy as np

from euler_bench.data.readers.array_files import Variables
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import normal, some, times
from euler_bench.errors import UserError

_SAMPLE_NAMES = {"x", "fea", "data", "dat", "images", "image", "imgs", "img", "faces", "features", "samples"}
_LABEL_NAMES = {"y", "gnd", "labels", "label", "target", "targets", "gt", "truth", "class", "classes", "ls"}
# As in X_train, trainlabels, NewTest_DAT, Xtr, tt_dat and trls.
_TRAIN = re.compile(r"train(ing)?|^tr(?=_|[xy]$|ls$)|(?<=[_xy])tr$", re.I)
_TEST = re.compile(r"test(ing)?|^t[et](?=_|[xy]$|ls$)|(?<=[_xy])t[et]$", re.I)


@dataclass(frozen=True)
class Part:
    """All of a set, or one half of a train/test pair."""

    variable: str
    samples: np.ndarray  # samples along the first axis
    labels: list[str]


def choose_parts(where: str, variables: Variables, spec: DataSpec, prefix: str = "") -> list[Part]:
    """One part, or the training and the test part. `prefix` is "test_" for the file of `test_path`."""
    chooser = _Chooser(where, variables, spec)
    names = list(variables)
    train, test = ([name for name in names if role.search(name)] for role in (_TRAIN, _TEST))
    if spec.test_path:
        own = test if prefix else train
        return [chooser.part(own if chooser.has_samples(own) else names, prefix)]
    if spec.test_samples_variable or spec.test_labels_variable:
        second = chooser.part(test or names, "test_")
        rest = [name for name in names if name not in (second.variable, spec.test_labels_variable, *test)]
        return [chooser.part(train or rest, ""), second]
    if chooser.has_samples(train) and chooser.has_samples(test) and spec.samples_variable in (None, *train):
        return [chooser.part(train, ""), chooser.part(test, "test_")]
    return [chooser.part(names, "")]


class _Chooser:
    def __init__(self, where: str, variables: Variables, spec: DataSpec) -> None:
        self.where, self.variables, self.spec = where, variables, spec
        self.arrays = {name: np.squeeze(v) for name, v in variables.items() if isinstance(v, np.ndarray)}

    def has_samples(self, names: list[str]) -> bool:
        return any(self._could_be_samples(name) for name in names)

    def part(self, names: list[str], prefix: str) -> Part:
        matrices = [name for name in names if self._could_be_samples(name)]
        matrices = [name for name in matrices if not _is_one_hot(self.arrays[name])] or matrices
        variable = self._choose(prefix, "samples", matrices, _SAMPLE_NAMES)
        samples = self.arrays[variable]
        if not self._could_be_samples(variable):
            raise UserError(
                f"{self.where}: {self._describe(variable)} is not a matrix or stack of real numbers."
            )
        others = [name for name in names if name != variable]
        # A usual name of the wrong length is a fault to report, not a reason to take some other vector.
        usual = [name for name in others if _plain(name) in _LABEL_NAMES and self._could_be_labels(name)]
        fitting = [name for name in usual or others if self._fits(name, samples)]
        labels_variable = self._choose(prefix, "labels", fitting or usual, _LABEL_NAMES)
        labels = self._labels(labels_variable, samples)
        axis = self._sample_axis(variable, labels_variable, len(labels))
        return Part(variable, np.moveaxis(samples, axis, 0), labels)

    def _could_be_samples(self, name: str) -> bool:
        array = self.arrays.get(name)
        return array is not None and array.ndim > 1 and array.size > 0 and array.dtype.kind in "buif"

    def _could_be_labels(self, name: str) -> bool:
        array = self.arrays.get(name)
        return array is None or array.ndim == 1 or _is_one_hot(array)

    def _fits(self, name: str, samples: np.ndarray) -> bool:
        return name in self.arrays and bool(_label_vectors(self.arrays[name], samples))

    def _choose(self, prefix: str, role: str, candidates: list[str], usual: set[str]) -> str:
        key = f"{prefix}{role}_variable"
        name = getattr(self.spec, key)
        if name is None and self.spec.test_path:
            name = getattr(self.spec, f"{role}_variable")
        candidates = [name] if name else [c for c in candidates if _plain(c) in usual] or candidates
        if len(candidates) == 1 and candidates[0] in self.arrays:
            return candidates[0]
        if len(candidates) == 1 and candidates[0] in self.variables:
            raise UserError(f"{self.where}: {candidates[0]} is {self.variables[candidates[0]]}.")
        problem = f"the {role} could be {' or '.join(candidates)}" if candidates else f"no {role} were found"
        raise UserError(
            f"{self.where}: {f'there is no variable {name}' if name else problem}. "
            f"It holds {some(map(self._describe, self.variables), 12) or 'nothing'}. "
            f"Name the {role} with {option(key, 'NAME')}."
        )

    def _describe(self, name: str) -> str:
        value = self.variables[name]
        return f"{name} ({value if isinstance(value, str) else times(value.shape) or 'one value'})"

    def _labels(self, name: str, samples: np.ndarray) -> list[str]:
        vectors = _label_vectors(self.arrays[name], samples)
        if not vectors:
            raise UserError(
                f"{self.where}: {self._describe(name)} does not give one label for each sample of an array "
                f"of {times(samples.shape)}. Correct it, or use {option('labels_variable', 'NAME')}."
            )
        labels = [_label_text(value) for value in vectors[0].tolist()]
        if bad := [number for number, label in enumerate(labels, 1) if not label]:
            raise UserError(
                f"{self.where}: {name} is empty, NaN or infinite for sample {some(bad)}. Label each one."
            )
        return labels

    def _sample_axis(self, variable: str, labels_variable: str, count: int) -> int:
        shape = self.arrays[variable].shape
        ends = {"first": 0, "last": -1}
        axes = [ends[self.spec.sample_axis]] if self.spec.sample_axis else list(ends.values())
        axes = [axis for axis in axes if shape[axis] == count]
        if len(axes) == 1:
            return axes[0]
        problem = "could be along its first or its last axis" if axes else "are not along the axis given"
        raise UserError(
            f"{self.where}: {labels_variable} has {count} labels, and the samples of "
            f"{self._describe(variable)} {problem}. Choose with {option('sample_axis', 'first|last')}."
        )


def _plain(name: str) -> str:
    """A variable's name without its struct, its half of a pair, or punctuation."""
    field = name.rpartition(".")[2]
    return re.sub(r"[\W_]", "", _TEST.sub("", _TRAIN.sub("", field))).casefold()


def _is_one_hot(array: np.ndarray) -> bool:
    return array.ndim == 2 and bool(_one_hot_axes(array))


def _one_hot_axes(array: np.ndarray) -> list[int]:
    if array.dtype.kind not in "buif" or not array.size or not np.isin(array[0], (-1, 0, 1)).all():
        return []
    hot = array == 1
    if not (hot | (array == 0) | (array == -1)).all():
        return []
    return [axis for axis in (1, 0) if (hot.sum(axis=axis) == 1).all()]


def _label_vectors(array: np.ndarray, samples: np.ndarray) -> list[np.ndarray]:
    """The readings of `array` that give one label for each sample."""
    if array.ndim == 2:
        vectors = [array.argmax(axis=axis) for axis in _one_hot_axes(array)]
    else:
        vectors = [array] if array.ndim == 1 and array.dtype.kind in "buifUS" else []
    return [vector for vector in vectors if len(vector) in (samples.shape[0], samples.shape[-1])]


def _label_text(value: bytes | str | float) -> str:
    """Empty for a value that is no label."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return normal(value.strip())
    if not np.isfinite(value):
        return ""
    return str(int(value) if value == int(value) else value)

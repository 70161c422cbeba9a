"""Which variables of an array file are the samples and the labels."""

import math
import re
import shlex
from dataclasses import dataclass, replace

import numpy as np

from euler_bench.data.counts import labels_in_order
from euler_bench.data.readers.array_files import Variables
from euler_bench.data.readers.halves import flag_role
from euler_bench.data.readers.label_arrays import is_one_hot, label_text, label_vectors
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError

_SAMPLE_NAMES = {"x", "fea", "data", "dat", "images", "image", "imgs", "img", "faces", "features", "samples"}
_LABEL_NAMES = {"y", "gnd", "labels", "label", "target", "targets", "gt", "truth", "class", "classes", "ls"}
# As in X_train, trainlabels, NewTest_DAT, Xtr, tt_dat, trls and t10k-images.
_TRAIN = re.compile(r"train(ing)?|^tr(?=_|[xy]$|ls$)|(?<=[_xy])tr$", re.I)
_TEST = re.compile(r"test(ing)?|t10k|^t[et](?=_|[xy]$|ls$)|(?<=[_xy])t[et]$", re.I)
_VALIDATION = re.compile(r"val(id(ation)?)?(?!ue)", re.I)
_PARTS = re.compile(r"(^|\.)(set|split|fold|partition)s?$", re.I)
_HEIGHT = re.compile(r"(im(age|g)?|n|num)?(h|height|rows?)")
_WIDTH = re.compile(r"(im(age|g)?|n|num)?(w|width|cols?|columns)")
_SHAPE = re.compile(r"(im(age|g)?)?(size|shape|dims?)")


@dataclass(frozen=True)
class Part:
    """All of a set, or one half of a train/test pair."""

    variable: str
    samples: np.ndarray  # samples along the first axis
    labels: list[str]
    used: frozenset[str]  # the variables behind it
    shape: tuple[int, int] | None = None  # of flattened images, where the file stores it
    train: np.ndarray | None = None  # where a variable such as isTest marks the halves


def choose_parts(where: str, variables: Variables, spec: DataSpec, prefix: str = "") -> list[Part]:
    """One part, or the training and the test part. `prefix` is "test_" for the file of `test_path`."""
    chooser = _Chooser(where, variables, spec)
    names = chooser.names
    train, test = ([name for name in names if role.search(name)] for role in (_TRAIN, _TEST))
    if not chooser.has_samples(test):
        test += [name for name in names if _VALIDATION.search(name) and name not in train]
    if spec.test_path:
        own = test if prefix else train
        return [chooser.part(own if chooser.has_samples(own) else names, prefix)]
    if spec.test_samples_variable or spec.test_labels_variable:
        second = chooser.part(test or names, "test_")
        rest = [name for name in names if name not in (second.variable, spec.test_labels_variable, *test)]
        return [chooser.part(train or rest, ""), second]
    if chooser.has_samples(train) and chooser.has_samples(test) and spec.samples_variable in (None, *train):
        return [chooser.part(train, ""), chooser.part(test, "test_")]
    return [chooser.marked(chooser.part(names, ""))]


def unused_split_variables(variables: Variables, parts: list[Part]) -> list[str]:
    """Those whose names suggest a split other than the one that is used."""
    used = {name for part in parts for name in part.used}
    roles = (_VALIDATION,) if len(parts) == 2 else (_TRAIN, _TEST, _VALIDATION, _PARTS)
    named = [name for name in variables if "{" not in name and any(role.search(name) for role in roles)]
    return [name for name in named if name not in used and np.size(variables[name]) > 1]


class _Chooser:
    def __init__(self, where: str, variables: Variables, spec: DataSpec) -> None:
        self.where, self.variables, self.spec = where, variables, spec
        self.arrays = {name: np.squeeze(v) for name, v in variables.items() if isinstance(v, np.ndarray)}
        self.names = [name for name in variables if "{" not in name]  # one cell is taken only by name

    def has_samples(self, names: list[str]) -> bool:
        return any(self._could_be_samples(name) for name in names)

    def part(self, names: list[str], prefix: str) -> Part:
        if not getattr(self.spec, f"{prefix}samples_variable"):
            self._refuse_views(names, prefix)
        matrices = [name for name in names if self._could_be_samples(name)]
        matrices = [name for name in matrices if not is_one_hot(self.arrays[name])] or matrices
        variable = self._choose(prefix, "samples", matrices, _SAMPLE_NAMES)
        samples = self.arrays[variable]
        if not self._could_be_samples(variable):
            raise UserError(
                f"{self.where}: {self._describe(variable)} is not a matrix or stack of real numbers."
            )
        # The two halves may share their labels.
        shared = [
            name for name in self.names if not any(each.search(name) for each in (_TRAIN, _TEST, _VALIDATION))
        ]
        candidates = self._label_candidates(names, variable) or self._label_candidates(shared, variable)
        if candidates or self.spec.labels_variable or getattr(self.spec, f"{prefix}labels_variable"):
            labels_variable = self._choose(prefix, "labels", candidates, _LABEL_NAMES)
            labels = self._labels(labels_variable, samples)
            axis = self._sample_axis(variable, [len(labels)], f"{labels_variable} has {len(labels)} labels")
        else:
            merged = _classes_merged(samples, self.spec.per_class)
            samples, axis = (samples, self._unlabelled_axis(variable)) if merged is None else (merged, 0)
            labels_variable = variable
            labels = labels_in_order(self.where, samples.shape[axis], self.spec.per_class or 1)
        samples = np.moveaxis(samples, axis, 0)
        return Part(
            variable, samples, labels, frozenset({variable, labels_variable}), self._stored_shape(samples)
        )

    def marked(self, part: Part) -> Part:
        """With the halves that a variable such as isTest gives."""
        for name in filter(self._is_mask, self.names):
            if len(mask := self.arrays[name].astype(bool)) == len(part.labels) and name not in part.used:
                return replace(part, train=mask if _TRAIN.search(name) else ~mask, used=part.used | {name})
        return part

    def _is_mask(self, name: str) -> bool:
        array = self.arrays.get(name)
        named = flag_role(name.rpartition(".")[2])
        return bool(named) and array is not None and array.ndim == 1 and set(array.tolist()) == {0, 1}

    def _label_candidates(self, names: list[str], variable: str) -> list[str]:
        others = [name for name in names if name != variable.partition("{")[0] and not self._is_mask(name)]
        # A usual name of the wrong length is a fault to report, not a reason to take some other vector.
        usual = [name for name in others if _plain(name) in _LABEL_NAMES and self._could_be_labels(name)]
        return [name for name in usual or others if self._fits(name, self.arrays[variable])] or usual

    def _refuse_views(self, names: list[str], prefix: str) -> None:
        """A cell array whose cells each have every sample, described in another way."""
        for name in names:
            views = [
                each for each in self.arrays if each.startswith(name + "{") and self._could_be_samples(each)
            ]
            for labels in self.arrays if len(views) > 1 else ():
                count = self.arrays[labels].size
                if (
                    count != len(views)
                    and self.arrays[labels].ndim == 1
                    and all(self._fits(labels, self.arrays[v]) for v in views)
                ):
                    keys = {f"{prefix}samples_variable": views[0]} | (
                        {f"{prefix}labels_variable": labels} if "{" in labels else {}
                    )
                    raise UserError(
                        f"{self.where}: {name} holds {len(views)} views of {count} samples: "
                        f"{some(map(self._describe, views))}. "
                        "Choose one, as in "
                        f"{' and '.join(option(key, shlex.quote(each)) for key, each in keys.items())}."
                    )

    def _stored_shape(self, samples: np.ndarray) -> tuple[int, int] | None:
        def sides(names: re.Pattern[str], count: int) -> list[list[int]]:
            arrays = (array for name, array in self.arrays.items() if names.fullmatch(_plain(name)))
            return [
                each.ravel().astype(int).tolist()
                for each in arrays
                if each.size == count and each.dtype.kind in "uif"
            ]

        pairs = [height + width for height in sides(_HEIGHT, 1) for width in sides(_WIDTH, 1)] + sides(
            _SHAPE, 2
        )
        return next(
            ((h, w) for h, w in pairs if min(h, w) > 1 and h * w == math.prod(samples.shape[1:])), None
        )

    def _unlabelled_axis(self, variable: str) -> int:
        if not self.spec.per_class:
            beside = (
                " If they are in a .npy or idx file beside it, give the folder."
                if len(self.variables) == 1 and not self.where.endswith((".mat", ".npz"))
                else ""
            )
            raise UserError(
                f"{self.where} has no labels: it holds {self._contents()}. If the samples are in order of "
                f"class, give the number in each with {option('per_class', 'N')}.{beside}"
            )
        counts = [count for count in self.arrays[variable].shape if count % self.spec.per_class == 0]
        return self._sample_axis(variable, counts, f"there are {self.spec.per_class} samples a class")

    def _could_be_samples(self, name: str) -> bool:
        array = self.arrays.get(name)
        return array is not None and array.ndim > 1 and array.size > 0 and array.dtype.kind in "buif"

    def _could_be_labels(self, name: str) -> bool:
        array = self.arrays.get(name)
        return array is None or array.ndim == 1 or is_one_hot(array)

    def _fits(self, name: str, samples: np.ndarray) -> bool:
        return name in self.arrays and bool(label_vectors(name, self.arrays[name], samples))

    def _choose(self, prefix: str, role: str, candidates: list[str], usual: set[str]) -> str:
        key = f"{prefix}{role}_variable"
        name = getattr(self.spec, key)
        if name is None and (self.spec.test_path or not candidates):
            name = getattr(self.spec, f"{role}_variable")
        candidates = [name] if name else [c for c in candidates if _plain(c) in usual] or candidates
        if len(candidates) == 1 and candidates[0] in self.arrays:
            return candidates[0]
        if len(candidates) == 1 and candidates[0] in self.variables:
            raise UserError(f"{self.where}: {candidates[0]} is {self.variables[candidates[0]]}.")
        problem = (
            f"the {role} could be {some(candidates).replace(', ', ' or ')}"
            if candidates
            else f"no {role} were found"
        )
        example = shlex.quote(candidates[0]) if candidates and not name else "NAME"
        raise UserError(
            f"{self.where}: {f'there is no variable {name}' if name else problem}. "
            f"It holds {self._contents()}. Name the {role} with {option(key, example)}."
        )

    def _contents(self) -> str:
        return some(map(self._describe, self.names), 12) or "nothing"

    def _describe(self, name: str) -> str:
        value = self.variables[name]
        return f"{name} ({value if isinstance(value, str) else times(value.shape) or 'one value'})"

    def _labels(self, name: str, samples: np.ndarray) -> list[str]:
        vectors = label_vectors(name, self.arrays[name], samples)
        if not vectors:
            raise UserError(
                f"{self.where}: {self._describe(name)} does not give one label for each sample of an array "
                f"of {times(samples.shape)}. Correct it, or use {option('labels_variable', 'NAME')}."
            )
        labels = [label_text(value) for value in vectors[0].tolist()]
        if bad := [number for number, label in enumerate(labels, 1) if not label]:
            raise UserError(
                f"{self.where}: {name} is empty, NaN or infinite for sample {some(bad)}. Label each one."
            )
        return labels

    def _sample_axis(self, variable: str, counts: list[int], reason: str) -> int:
        shape = self.arrays[variable].shape
        ends = {"first": 0, "last": -1}
        axes = [ends[self.spec.sample_axis]] if self.spec.sample_axis else list(ends.values())
        axes = [axis for axis in axes if shape[axis] in counts]
        if len(axes) == 1:
            return axes[0]
        where = f"{self.where}: {reason}, and the samples of {self._describe(variable)}"
        if not axes:
            raise UserError(
                f"{where} are not so many{' along the axis given' if self.spec.sample_axis else ''}. "
                "Correct one."
            )
        outcomes = {"first": (shape[0], shape[1:]), "last": (shape[-1], shape[:-1])}
        # Images are nearly square, and vectors are usually fewer than they are long.
        likelier, other = sorted(
            outcomes, key=lambda end: (max(sides := outcomes[end][1][:2]) / min(sides), outcomes[end][0])
        )
        words = {end: f"{count} samples of {times(sides)}" for end, (count, sides) in outcomes.items()}
        raise UserError(
            f"{where} could be along its first or its last axis. The {other} gives {words[other]}. For "
            f"{words[likelier]}, give {option('sample_axis', likelier)}."
        )


def _classes_merged(array: np.ndarray, per_class: int | None) -> np.ndarray | None:
    """The samples of an array with one entry a class, as a cell array may be. None if it has one a sample."""
    for axis in (1, -1) if per_class and array.ndim > 2 else ():
        count, *shape = (by_class := np.moveaxis(array, axis, 1)).shape[1:]
        # Read the other way, these would be images like threads, or with more channels than colour has.
        if count == per_class and (
            shape[0] > 8 * count if len(shape) == 1 else array.shape[-1] not in (3, 4)
        ):
            return by_class.reshape(-1, *shape)
    return None


def _plain(name: str) -> str:
    """A variable's name without its struct, its half of a pair, or punctuation."""
    field = name.rpartition(".")[2]
    return re.sub(r"[\W_]", "", _VALIDATION.sub("", _TEST.sub("", _TRAIN.sub("", field)))).casefold()

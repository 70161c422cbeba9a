"""Which variables of an array file are the samples and the labels."""

import re
import shlex
from dataclasses import replace
from itertools import product

import numpy as np

from euler_bench.data.counts import labels_in_order
from euler_bench.data.readers.array_files import Variables
from euler_bench.data.readers.halves import INDEX_NAMES, LABEL_NAMES, SAMPLE_NAMES, flag_role, parsed, role_of
from euler_bench.data.readers.mat import CELL_NUMBERS
from euler_bench.data.readers.parts import Part, is_one_hot, label_texts, label_vector
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError

_PARTS = re.compile(r"(^|\.)(set|split|fold|partition)s?$", re.I)
_HEIGHT = re.compile(r"(im(age|g)?|n|num)?(h|height|rows?)")
_WIDTH = re.compile(r"(im(age|g)?|n|num)?(w|width|cols?|columns)")
_SHAPE = re.compile(r"(im(age|g)?)?(size|shape|dims?)")


def choose_parts(where: str, variables: Variables, spec: DataSpec, half: str | None = None) -> list[Part]:
    """Return one part, or the training and the test part. `half` says which a file of a pair is."""
    chooser = _Chooser(where, variables, spec)
    names = chooser.names
    train, test, validation = (
        [n for n in names if role_of(n) == role] for role in ("train", "test", "validation")
    )
    if not chooser.has_samples(test):
        test += validation
    if half:
        own = test if half == "test" else train
        return [chooser.part(own if chooser.has_samples(own) else names, "test_" if half == "test" else "")]
    if spec.test_samples_variable or spec.test_labels_variable:
        second = chooser.part(test or names, "test_")
        parts = [
            chooser.part(train or [name for name in names if name not in (*chooser.used, *test)], ""),
            second,
        ]
    elif chooser.has_samples(train) and chooser.has_samples(test) and spec.samples_variable in (None, *train):
        parts = [chooser.part(train, ""), chooser.part(test, "test_")]
    else:
        parts = [chooser.marked(chooser.part(names, ""))]
    # Those whose names suggest a split other than the one that is used.
    others = (
        validation if len(parts) == 2 else [name for name in names if role_of(name) or _PARTS.search(name)]
    )
    unused = [name for name in others if name not in chooser.used and np.size(variables[name]) > 1]
    return [replace(parts[0], left_out=tuple(f"the variable {name}" for name in unused)), *parts[1:]]


class _Chooser:
    def __init__(self, where: str, variables: Variables, spec: DataSpec) -> None:
        self.where, self.variables, self.spec = where, variables, spec
        self.names = [name for name in variables if "{" not in name]  # one cell is taken only by name
        self.used: set[str] = set()
        self.arrays = {name: np.squeeze(v) for name, v in variables.items() if isinstance(v, np.ndarray)}
        for name, array in self.arrays.items():
            is_named = _plain(name) in SAMPLE_NAMES or name in (
                spec.samples_variable,
                spec.test_samples_variable,
            )
            if is_named and array.ndim == 1 and "{" not in name:  # one feature, or one sample
                self.arrays[name] = array.reshape(len(variables[name]), -1)

    def has_samples(self, names: list[str]) -> bool:
        return any(self._could_be_samples(name) and _plain(name) not in INDEX_NAMES for name in names)

    def part(self, names: list[str], prefix: str) -> Part:
        if not getattr(self.spec, f"{prefix}samples_variable"):
            self._refuse_views(names, prefix)
        matrices = [name for name in names if self.has_samples([name])]
        matrices = [name for name in matrices if not is_one_hot(self.arrays[name])] or matrices
        variable = self._choose(prefix, "samples", matrices, SAMPLE_NAMES)
        if not self._could_be_samples(variable):
            raise UserError(
                f"{self.where}: {self._describe(variable)} is not a matrix or stack of real numbers."
            )
        samples, labels, coding = self._labelled(names, variable, prefix)
        return Part(self.where, variable, samples, labels, coding, shape=self._stored_shape(samples))

    def _labelled(self, names: list[str], variable: str, prefix: str) -> tuple[np.ndarray, list[str], str]:
        """Return the samples along the first axis, their labels, and the labels' coding."""
        samples, spec = self.arrays[variable], self.spec
        if spec.label_column:
            if samples.ndim != 2:
                raise UserError(
                    f"{self.where}: {self._describe(variable)} has no columns for {option('label_column')}."
                )
            return samples.T if spec.sample_axis == "last" else samples, [], ""
        # The two halves may share their labels.
        shared = [name for name in self.names if not role_of(name)]
        candidates = self._label_candidates(names, variable) or self._label_candidates(shared, variable)
        if candidates or spec.labels_variable or getattr(spec, f"{prefix}labels_variable"):
            name = self._choose(prefix, "labels", candidates, LABEL_NAMES)
            if not (found := label_vector(name, self.arrays[name], samples)):
                raise UserError(
                    f"{self.where}: {self._describe(name)} does not give one label for each sample of an "
                    f"array of {times(samples.shape)}. Name another with {option('labels_variable')}."
                )
            labels = label_texts(f"{self.where}: {name}", found[0])
            axis = self._sample_axis(variable, [len(labels)], f"{name} has {len(labels)} labels")
            return np.moveaxis(samples, axis, 0), labels, found[1]
        if variable + CELL_NUMBERS in self.arrays:
            labels = label_texts(variable, self.arrays[variable + CELL_NUMBERS])
        else:
            merged = _classes_merged(samples, spec.per_class)
            samples = np.moveaxis(samples, self._unlabelled_axis(variable), 0) if merged is None else merged
            labels = labels_in_order(self.where, len(samples), spec.per_class or 1)
        return samples, labels, f"{len(set(labels))} classes in order"

    def marked(self, part: Part) -> Part:
        """Return it with the halves that a variable such as isTest gives."""
        for name in filter(self._is_mask, self.names):
            if len(mask := self.arrays[name].astype(bool)) == len(part.samples) and name not in self.used:
                self.used.add(name)
                return replace(part, train=mask if role_of(name) == "train" else ~mask)
        return part

    def _is_mask(self, name: str) -> bool:
        array = self.arrays.get(name)
        named = flag_role(name.rpartition(".")[2])
        return bool(named) and array is not None and array.ndim == 1 and set(array.tolist()) == {0, 1}

    def _label_candidates(self, names: list[str], variable: str) -> list[str]:
        others = [name for name in names if name != variable.partition("{")[0] and not self._is_mask(name)]
        # A usual name of the wrong length is a fault to report, not a reason to take some other vector.
        usual = [name for name in others if _plain(name) in LABEL_NAMES and self._could_be_labels(name)]
        # One that cannot be read may be the labels too.
        samples = self.arrays[variable]
        return [
            name for name in usual or others if name not in self.arrays or self._fits(name, samples)
        ] or usual

    def _refuse_views(self, names: list[str], prefix: str) -> None:
        """Refuse a cell array whose cells each have every sample, described in another way."""
        vectors = [name for name, each in self.arrays.items() if each.ndim == 1 and CELL_NUMBERS not in name]
        for name, labels in product(names, vectors):
            views = [
                each for each in self.arrays if each.startswith(name + "{") and self._could_be_samples(each)
            ]
            count = len(self.arrays[labels])
            is_another = not labels.startswith(name + "{")
            if (
                is_another
                and 1 < len(views) != count
                and all(self._fits(labels, self.arrays[view]) for view in views)
            ):
                advice = option(f"{prefix}samples_variable", shlex.quote(views[0]))
                if "{" in labels:
                    advice += " and " + option(f"{prefix}labels_variable", shlex.quote(labels))
                raise UserError(
                    f"{self.where}: {name} holds {len(views)} views of {count} samples: "
                    f"{some(map(self._describe, views))}. Choose one, as in {advice}."
                )

    def _stored_shape(self, samples: np.ndarray) -> tuple[int, int] | None:
        def sides(names: re.Pattern[str], count: int) -> list[list[int]]:
            named = [array for name, array in self.arrays.items() if names.fullmatch(_plain(name))]
            numbers = [array for array in named if array.size == count and array.dtype.kind in "uif"]
            return [array.ravel().astype(int).tolist() for array in numbers]

        pairs = [height + width for height in sides(_HEIGHT, 1) for width in sides(_WIDTH, 1)]
        fitting = ((h, w) for h, w in pairs + sides(_SHAPE, 2) if min(h, w) > 1 and h * w == samples[0].size)
        return next(fitting, None)

    def _unlabelled_axis(self, variable: str) -> int:
        if not self.spec.per_class:
            raise UserError(
                f"{self.where} has no labels: it holds {self._contents()}. If the samples are in order of "
                f"class, give the number in each with {option('per_class', 'N')}. If a column has them, give "
                f"{option('label_column', 'N')}. If a .npy or idx file has them, give its folder."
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
        return name in self.arrays and bool(label_vector(name, self.arrays[name], samples))

    def _choose(self, prefix: str, role: str, candidates: list[str], usual: set[str]) -> str:
        key = f"{prefix}{role}_variable"
        name = getattr(self.spec, key)
        if name is None and (self.spec.test_path or not candidates):
            name = getattr(self.spec, f"{role}_variable")
        candidates = [name] if name else [c for c in candidates if _plain(c) in usual] or candidates
        if len(candidates) == 1 and candidates[0] in self.arrays:
            self.used.add(candidates[0])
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
    """Return a variable's name without its struct, its half of a pair, or punctuation."""
    return "".join(parsed(name.rpartition(".")[2])[1])

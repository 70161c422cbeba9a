"""Training and test indices for each repeat of a protocol."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from euler_bench.data.dataset import Catalogue, number_within_class
from euler_bench.errors import UserError
from euler_bench.protocols.protocol import ConditionSplit, Protocol, ShotSplit, SplitRule

DEFAULT_REPEATS = 10
DEFAULT_FRACTION = 0.5
LISTED = "splits"  # the key of the summary of splits that the user gave


@dataclass(frozen=True)
class Split:
    """Indices into the data set, each list in the sequence of `Catalogue.order`."""

    repeat: int  # from 1
    train: np.ndarray
    test: np.ndarray


def resolved_rule(rule: SplitRule, catalogue: Catalogue) -> SplitRule:
    if rule != SplitRule():
        return rule
    if catalogue.fixed_train is not None:
        return SplitRule(given=True)
    return SplitRule(train_fraction=DEFAULT_FRACTION)


def split_summary(protocol: Protocol, catalogue: Catalogue) -> dict[str, Any]:
    """Return the rule by which training samples vary. It is empty if they are fixed."""
    rule = resolved_rule(protocol.split, catalogue)
    if rule.is_listed:
        return {LISTED: "given"}
    return rule.model_dump(include={"train_per_class", "train_fraction"}, exclude_none=True)


def make_splits(protocol: Protocol, catalogue: Catalogue) -> list[Split]:
    rule, order = resolved_rule(protocol.split, catalogue), catalogue.order
    if rule.is_fixed:
        masks = _fixed_masks(protocol, rule, catalogue)
    else:
        quotas = _quotas(protocol.name, rule, catalogue)
        repeats = range(protocol.repeats or DEFAULT_REPEATS)
        drawn = [_draw(catalogue, quotas, protocol.seed, repeat) for repeat in repeats]
        masks = [(train, ~train) for train in drawn]
    return [Split(n, order[train[order]], order[test[order]]) for n, (train, test) in enumerate(masks, 1)]


def _fixed_masks(
    protocol: Protocol, rule: SplitRule, catalogue: Catalogue
) -> list[tuple[np.ndarray, np.ndarray]]:
    if rule.is_listed:
        from euler_bench.protocols.listed_splits import listed_masks  # slow: imports the readers

        masks = listed_masks(protocol, catalogue)
    elif rule.shots:
        masks = [_shot_masks(protocol.name, shots, catalogue) for shots in rule.shots]
    elif rule.condition:
        masks = [_condition_masks(protocol.name, rule.condition, catalogue)]
    elif catalogue.fixed_train is not None:
        masks = [(catalogue.fixed_train, ~catalogue.fixed_train)]
    else:
        raise UserError(f"{protocol.name}: split.given needs data that comes as a train/test pair.")
    if (protocol.repeats or 0) > len(masks):
        raise UserError(
            f"{protocol.name}: its splits are fixed, not random, so repeats is at most {len(masks)}, "
            f"not {protocol.repeats}. Lower --repeats."
        )
    return masks[: protocol.repeats]


def _shot_masks(name: str, shots: ShotSplit, catalogue: Catalogue) -> tuple[np.ndarray, np.ndarray]:
    for shot in (*shots.train, *shots.test):
        holders = np.bincount(catalogue.labels[catalogue.shots == shot], minlength=len(catalogue.classes))
        if not holders.all():
            lacking = catalogue.classes[holders.argmin()]
            raise UserError(f"{name}: class '{lacking}' has no image {shot}. Add it, or change split.shots.")
    return np.isin(catalogue.shots, shots.train), np.isin(catalogue.shots, shots.test)


def _condition_masks(name: str, split: ConditionSplit, catalogue: Catalogue) -> tuple[np.ndarray, np.ndarray]:
    values = catalogue.conditions.get(split.name, [])
    if unknown := [value for value in (*split.train, *split.test) if value not in values]:
        known = "; ".join(
            f"{key}: {', '.join(sorted(set(each)))}" for key, each in catalogue.conditions.items()
        )
        raise UserError(
            f"{name}: no image of this copy has {split.name} {unknown[0]}. Its conditions are: "
            f"{known or 'none'}."
        )
    return np.isin(values, split.train), np.isin(values, split.test)


def _quotas(name: str, rule: SplitRule, catalogue: Catalogue) -> np.ndarray:
    """The number of training samples in each class."""
    sizes = np.bincount(catalogue.labels, minlength=len(catalogue.classes))
    if rule.train_per_class:
        quotas, option = np.array([rule.train_per_class] * len(sizes)), "--train-per-class"
    else:
        # Exact arithmetic: in floats, a half can fall just short and round down.
        fraction = Fraction(str(rule.train_fraction))
        quotas = np.array([int(fraction * size + Fraction(1, 2)) for size in sizes.tolist()])
        option = "--train-fraction"
    small = np.flatnonzero((quotas < 1) | (quotas >= sizes))
    if small.size:
        first = small[sizes[small].argmin()]
        others = f" ({small.size} classes are too small in all)" if small.size > 1 else ""
        cure = f"change {option}, or remove the class" if sizes[first] > 1 else "remove the class"
        cure = cure if (sizes > 1).sum() > 1 else "give the test images with --test-data"
        raise UserError(
            f"{name}: class '{catalogue.classes[first]}' has {sizes[first]} sample(s), and the split takes "
            f"{quotas[first]} for training{others}. Each class needs at least one to train on and one to "
            f"test: {cure}."
        )
    return quotas


def _draw(catalogue: Catalogue, quotas: np.ndarray, seed: int, repeat: int) -> np.ndarray:
    """Shuffle once and take each class's first samples, so that class names and order play no part."""
    # RandomState's stream is frozen across NumPy releases; Generator's is not.
    shuffled = np.random.RandomState([seed, repeat]).permutation(catalogue.order)
    labels = catalogue.labels[shuffled]
    train = np.zeros(len(labels), bool)
    train[shuffled] = number_within_class(labels) <= quotas[labels]
    return train

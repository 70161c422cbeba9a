"""What `data check` says about a data set."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from euler_bench.data import own
from euler_bench.data.collection import duplicates
from euler_bench.data.dataset import Dataset
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec
from euler_bench.data.wording import some, times
from euler_bench.errors import UserError

_LISTED = 10
_DARK = ", where white is 1. If the camera had fewer bits than the files, give its scale with --pixel-range"


@dataclass(frozen=True)
class Inspection:
    dataset: Dataset
    unreadable: tuple[str, ...] = ()
    fault: UserError | None = None  # why a run would refuse this data


def inspect(spec: DataSpec, data_dir: Path) -> Inspection:
    """Like `load`, but own data that a run would refuse is still described as far as it can be read."""
    if spec.name:
        return Inspection(load(spec, data_dir))
    collection, fault = own.read_own(spec), None
    try:
        own.check_own(collection, spec)
    except UserError as error:
        fault = error
    return Inspection(own.own_dataset(collection), collection.unreadable, fault)


def summary(inspection: Inspection) -> str:
    dataset, catalogue = inspection.dataset, inspection.dataset.catalogue
    sizes = np.bincount(catalogue.labels)
    are_images = len(catalogue.shape) == 2
    smallest, largest = (f"{sizes[i]} ({catalogue.classes[i]})" for i in (sizes.argmin(), sizes.argmax()))
    low, high = dataset.samples.min(), dataset.samples.max()
    facts = {
        "images" if are_images else "vectors": [str(len(catalogue.labels))],
        "classes": [f"{len(sizes)}: {some(catalogue.classes, _LISTED)}"],
        "per class": [str(sizes[0]) if sizes.min() == sizes.max() else f"{smallest} to {largest}"],
        "fixed split": _fixed_split(catalogue.fixed_train),
        "size": [times(catalogue.shape) + (" (height×width)" if are_images else " features")],
        "range": [f"{low:.4g} to {high:.4g}" + (_DARK if are_images and 0 < high < 0.26 else "")],
        "duplicates": _listing([_describe_group(dataset, group) for group in duplicates(dataset.samples)]),
        "unreadable": _listing(list(inspection.unreadable)),
        "notes": list(catalogue.notes),
        "fingerprint": [catalogue.fingerprint],
    }
    rows = [("" if n else name, line) for name, lines in facts.items() for n, line in enumerate(lines)]
    return "\n".join(f"{name:<14}{line}" for name, line in rows)


def _describe_group(dataset: Dataset, group: list[int]) -> str:
    catalogue = dataset.catalogue
    text = some((dataset.names[index] for index in group), 4)
    if len(set(catalogue.labels[group])) > 1:
        text += " (in different classes)"
    if catalogue.fixed_train is not None and len(set(catalogue.fixed_train[group])) > 1:
        text += " (in both the training and the test set)"
    return text


def _fixed_split(train: np.ndarray | None) -> list[str]:
    return [] if train is None else [f"{train.sum()} to train, {(~train).sum()} to test"]


def _listing(items: list[str]) -> list[str]:
    more = [f"and {len(items) - _LISTED} more"] if len(items) > _LISTED else []
    return [str(len(items)), *items[:_LISTED], *more] if items else ["none"]

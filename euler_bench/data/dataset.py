"""Labelled samples, as every later stage sees them."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Catalogue:
    """All that splits, record keys and tables need of a data set. It holds no pixel."""

    fingerprint: str  # sha256 of the decoded samples, their labels and all else that a split reads
    shape: tuple[int, ...]  # (height, width), or (d,) for vectors that are not images
    classes: tuple[str, ...]
    labels: np.ndarray  # (n,) indices into `classes`
    shots: np.ndarray  # (n,) each sample's number within its class, from 1: AR's image number
    order: np.ndarray  # (n,) the permutation that splits draw from, the same for every file form
    fixed_train: np.ndarray | None = None  # (n,) bool, where the data comes as a train/test pair
    notes: tuple[str, ...] = ()  # how this copy differs from the paper's
    comparable: bool = True
    in_file_order: bool = True  # a known set is sorted by class, which its file may not be
    blank: tuple[int, ...] = ()  # samples that show nothing
    conditions: dict[str, list[str]] = field(default_factory=dict)  # such as each sample's occlusion


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    catalogue: Catalogue
    samples: np.ndarray  # (n, height, width) float32 in [0, 1], or (n, d) float64 vectors
    names: tuple[str, ...]  # where each sample came from, for messages

    @property
    def images(self) -> np.ndarray:
        return self.samples

    @property
    def labels(self) -> np.ndarray:
        """Indices into `classes`."""
        return self.catalogue.labels

    @property
    def classes(self) -> tuple[str, ...]:
        return self.catalogue.classes

    def __repr__(self) -> str:
        return f"Dataset(samples of shape {self.samples.shape} in {len(self.classes)} classes)"


def number_within_class(labels: np.ndarray) -> np.ndarray:
    """Each sample's place among those of its class, from 1."""
    by_class = np.argsort(labels, kind="stable")
    shots = np.empty_like(labels)
    shots[by_class] = np.arange(len(labels)) - np.searchsorted(labels[by_class], labels[by_class]) + 1
    return shots

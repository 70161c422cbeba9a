"""The margin between classes under the Euclidean and the cosine distance (Figure 1, Tables 1–2)."""

import numpy as np
from pydantic import BaseModel

from euler_bench.audit.stored import Measurement
from euler_bench.data.dataset import Dataset
from euler_bench.protocols.splits import Split

GAMMA = 1.9  # the paper's
NEIGHBOURS = 4


class Neighbours(BaseModel):
    """Of one image, nearest first."""

    indices: list[int]
    distances: list[float]


class Separation(BaseModel):
    """Under one distance. An image's margin is the paper's: from its fourth nearest image of the same class
    to its nearest image of another."""

    same: Neighbours  # of the example
    other: Neighbours
    margin: float  # the mean over the set, in the distance's own units
    relative: float  # the mean of (other − same) / (other + same) on squared lengths, in %
    positive: float  # the share of images whose margin is above zero, in %


class Margins(Measurement):
    example: int
    euclidean: Separation
    cosine: Separation


def measure_margins(dataset: Dataset, _: Split) -> Margins:
    """Over the whole set. Both distances see the same stretched images."""
    from sklearn.metrics.pairwise import euclidean_distances

    from euler_bench.features.euler import euler_map, stretch

    rows = stretch(np.asarray(dataset.samples, float).reshape(len(dataset.samples), -1))
    labels, example = dataset.catalogue.labels, int(dataset.catalogue.order[0])
    # Eq. 5: the cosine distance is the squared Euclidean one after the Euler map.
    mapped = euler_map(rows, GAMMA).view(float)
    return Margins(
        example=example,
        euclidean=_separation(euclidean_distances(rows, squared=True), 0.5, labels, example),
        cosine=_separation(euclidean_distances(mapped, squared=True), 1, labels, example),
    )


def _separation(squared: np.ndarray, power: float, labels: np.ndarray, example: int) -> Separation:
    """The distance as the paper prints it is `squared` to the `power`."""
    np.fill_diagonal(squared, np.inf)
    alike = labels[:, None] == labels
    within, between = np.where(alike, squared, np.inf), np.where(alike, np.inf, squared)
    same, other = np.partition(within, NEIGHBOURS - 1)[:, NEIGHBOURS - 1], between.min(axis=1)
    total = other + same
    return Separation(
        same=_nearest(within[example] ** power),
        other=_nearest(between[example] ** power),
        margin=np.mean(other**power - same**power),
        relative=100 * np.mean((other - same) / np.where(total > 0, total, 1)),
        positive=100 * np.mean(other > same),
    )


def _nearest(distances: np.ndarray) -> Neighbours:
    indices = np.argsort(distances, kind="stable")[:NEIGHBOURS]
    return Neighbours(indices=indices.tolist(), distances=distances[indices].tolist())

"""Figure 1 and Tables 1–2: the margin between classes under the Euclidean and the cosine distance."""

import numpy as np
from matplotlib.figure import Figure
from pydantic import BaseModel

from euler_bench.data.dataset import Dataset
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.protocols.splits import Split
from euler_bench.reporting.layout import Layout, plain_table
from euler_bench.reporting.tiles import draw_tiles
from euler_bench.studies.evidence import ONE_PROTOCOL_A_SET, Evidence, set_title
from euler_bench.studies.measurements import Measurement
from euler_bench.studies.study_figure import StudyFigure, copy_notes, flagged

_RANKS = ("1st", "2nd", "3rd", "4th")
_PUBLISHED = {  # in the paper's order, which is the Euclidean one
    "same": {"Euclidean": (5.1609, 5.7977, 6.173, 7.1618), "cosine": (192.9056, 296.278, 320.8623, 451.0045)},
    "other": {
        "Euclidean": (8.6263, 8.7619, 9.0132, 9.0332),
        "cosine": (488.2649, 682.7639, 570.5157, 683.3511),
    },
}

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


def measured(evidence: Evidence) -> dict[str, Margins]:
    return evidence.measure(Margins, measure_margins, ONE_PROTOCOL_A_SET)


def figure(evidence: Evidence) -> StudyFigure | None:
    if not measured(evidence):
        return None
    name, example = next(iter(measured(evidence).items()))
    caption = (
        f"The first image of {set_title(name)}, with its four nearest images of the same class and of other "
        "classes under each distance. The paper does not say which image it shows. Both distances are taken "
        f"on images stretched to [0, 1], the cosine one at γ = {GAMMA}."
    )
    tables = [
        _neighbours("Table 1: distances to the nearest images of the same class", example, "same"),
        _neighbours("Table 2: distances to the nearest images of other classes", example, "other"),
        _whole_sets(evidence),
    ]
    return StudyFigure(
        "Figure 1: the two distances",
        caption,
        lambda: _draw(evidence, name),
        ONE_PROTOCOL_A_SET,
        tables,
        caveats=copy_notes(evidence, measured(evidence)),
        shows_data=True,
    )


def _distances(margins: Margins) -> dict[str, Separation]:
    return {"Euclidean": margins.euclidean, "cosine": margins.cosine}


def _neighbours(title: str, margins: Margins, side: str) -> Layout:
    rows = [
        [label, source, *(f"{distance:.2f}" for distance in distances)]
        for label, each in _distances(margins).items()
        for source, distances in (
            ("measured", getattr(each, side).distances),
            ("paper", _PUBLISHED[side][label]),
        )
    ]
    notes = ["Each of our distances ranks the images for itself. The paper's image may not be ours."]
    return plain_table(title, ["", "", *_RANKS], rows, notes, labels=2)


def _whole_sets(evidence: Evidence) -> Layout:
    rows = [
        [
            flagged(set_title(name), not copy_notes(evidence, [name])),
            label,
            f"{each.margin:z.2f}",
            f"{each.relative:z.1f}",
            f"{each.positive:.1f}",
        ]
        for name, found in measured(evidence).items()
        for label, each in _distances(found).items()
    ]
    notes = [
        "As in the paper, an image's margin is the distance to its nearest image of another class, minus "
        "that to its fourth nearest of the same class. The relative margin is (other − same) / "
        "(other + same), with the Euclidean distance squared, since the cosine one is a squared length too.",
    ]
    header = ["", "", "mean margin", "relative, %", "positive, % of images"]
    return plain_table("Margins over every image of each data set", header, rows, notes, labels=2)


def _draw(evidence: Evidence, name: str) -> Figure:
    found = measured(evidence)[name]
    images = evidence.workspace.data.dataset(built_in_protocol(name).data).samples
    rows, captions = [], []
    for each in _distances(found).values():
        rows.append(images[[found.example, *each.same.indices, *each.other.indices]])
        sides = {"same": each.same.distances, "other": each.other.distances}
        captions.append(["A", *(f"{side} {value:.3g}" for side in sides for value in sides[side])])
    return draw_tiles(rows, list(_distances(found)), captions)

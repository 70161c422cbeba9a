"""Figure 1 and Tables 1–2: nearest neighbours and margins under the two distances."""

from matplotlib.figure import Figure

from euler_bench.audit.evidence import ONE_PROTOCOL_A_SET, Evidence, set_title
from euler_bench.audit.margins import GAMMA, Margins, Separation
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.reporting.figures.exhibit import Exhibit, copy_notes, plain_table
from euler_bench.reporting.figures.tiles import draw_tiles
from euler_bench.reporting.table import Layout

_RANKS = ("1st", "2nd", "3rd", "4th")
_PUBLISHED = {  # in the paper's order, which is the Euclidean one
    "same": {"Euclidean": (5.1609, 5.7977, 6.173, 7.1618), "cosine": (192.9056, 296.278, 320.8623, 451.0045)},
    "other": {
        "Euclidean": (8.6263, 8.7619, 9.0132, 9.0332),
        "cosine": (488.2649, 682.7639, 570.5157, 683.3511),
    },
}


def margins(evidence: Evidence) -> Exhibit | None:
    if not evidence.margins:
        return None
    name, example = next(iter(evidence.margins.items()))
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
    return Exhibit(
        "Figure 1: the two distances",
        caption,
        lambda: _draw(evidence, name),
        ONE_PROTOCOL_A_SET,
        tables,
        shows_data=True,
    )


def _distances(margins: Margins) -> dict[str, Separation]:
    return {"Euclidean": margins.euclidean, "cosine": margins.cosine}


def _neighbours(title: str, margins: Margins, side: str) -> Layout:
    rows = [
        [label, source, *(f"{distance:.2f}" for distance in distances)]
        for label, each in _distances(margins).items()
        for source, distances in (("ours", getattr(each, side).distances), ("paper", _PUBLISHED[side][label]))
    ]
    notes = ["Each of our distances ranks the images for itself. The paper's image may not be ours."]
    return plain_table(title, ["", "", *_RANKS], rows, notes, labels=2)


def _whole_sets(evidence: Evidence) -> Layout:
    rows = [
        [set_title(name), label, f"{each.margin:z.2f}", f"{each.relative:z.1f}", f"{each.positive:.1f}"]
        for name, measured in evidence.margins.items()
        for label, each in _distances(measured).items()
    ]
    notes = [
        "As in the paper, an image's margin is the distance to its nearest image of another class, minus "
        "that to its fourth nearest of the same class. The relative margin is (other − same) / "
        "(other + same), with the Euclidean distance squared, since the cosine one is a squared length too.",
        *copy_notes(evidence, evidence.margins),
    ]
    header = ["", "", "mean margin", "relative, %", "positive, % of images"]
    return plain_table("Margins over every image of each data set", header, rows, notes, labels=2)


def _draw(evidence: Evidence, name: str) -> Figure:
    measured = evidence.margins[name]
    images = evidence.workspace.library.dataset(built_in_protocol(name).data).samples
    rows, captions = [], []
    for each in _distances(measured).values():
        rows.append(images[[measured.example, *each.same.indices, *each.other.indices]])
        sides = {"same": each.same.distances, "other": each.other.distances}
        captions.append(["A", *(f"{side} {value:.3g}" for side in sides for value in sides[side])])
    return draw_tiles(rows, list(_distances(measured)), captions)

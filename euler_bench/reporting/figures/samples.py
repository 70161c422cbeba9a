"""Figures 2–5: one class of each data set."""

import numpy as np
from matplotlib.figure import Figure

from euler_bench.audit.evidence import Evidence, set_title
from euler_bench.reporting.figures.exhibit import Exhibit, copy_notes
from euler_bench.reporting.figures.tiles import draw_tiles

ROWS, COLUMNS = 2, 13  # all of one person in AR, with a session in each row


def samples(number: int, name: str, evidence: Evidence) -> Exhibit | None:
    protocol = evidence.protocol(name)
    if protocol is None:
        return None
    catalogue = evidence.workspace.library.catalogue(protocol.data)
    members = np.flatnonzero(catalogue.labels == catalogue.labels[catalogue.order[0]])
    members = members[np.argsort(catalogue.shots[members], kind="stable")]
    count = ROWS * min(COLUMNS, len(members) // ROWS)
    shown = members[np.linspace(0, len(members) - 1, count).round().astype(int)]

    def draw() -> Figure:
        return draw_tiles(np.split(evidence.workspace.library.dataset(protocol.data).samples[shown], ROWS))

    height, width = catalogue.shape
    caption = f"{count} of the {len(members)} images of one class, at {height}×{width}."
    return Exhibit(
        f"Figure {number}: samples of {set_title(name)}",
        " ".join([caption, *copy_notes(evidence, [name])]),
        draw,
        [name],
        shows_data=True,
    )

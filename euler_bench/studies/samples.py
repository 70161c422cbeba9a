"""Figures 2–5: one class of each data set."""

import numpy as np
from matplotlib.figure import Figure

from euler_bench.reporting.tiles import draw_tiles
from euler_bench.studies.evidence import Evidence, set_title
from euler_bench.studies.study_figure import StudyFigure, copy_notes

ROWS, COLUMNS = 2, 13  # all of one person in AR, with a session in each row


def figure(number: int, name: str, evidence: Evidence) -> StudyFigure | None:
    protocol = evidence.protocol(name)
    if protocol is None:
        return None
    catalogue = evidence.workspace.data.catalogue(protocol.data)
    members = np.flatnonzero(catalogue.labels == catalogue.labels[catalogue.order[0]])
    members = members[np.argsort(catalogue.shots[members], kind="stable")]
    count = ROWS * min(COLUMNS, len(members) // ROWS)
    shown = members[np.linspace(0, len(members) - 1, count).round().astype(int)]

    def draw() -> Figure:
        return draw_tiles(np.split(evidence.workspace.data.dataset(protocol.data).samples[shown], ROWS))

    height, width = catalogue.shape
    caption = f"{count} of the {len(members)} images of one class, at {height}×{width}."
    return StudyFigure(
        f"Figure {number}: samples of {set_title(name)}",
        caption,
        draw,
        [name],
        caveats=copy_notes(evidence, [name]),
        shows_data=True,
    )

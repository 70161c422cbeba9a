"""Figures 8 and 9: occluded AR faces, their recovery and its error."""

from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from euler_bench.audit.claims import psnr_gain
from euler_bench.audit.evidence import Evidence
from euler_bench.audit.recovery import (
    OCCLUSIONS,
    ON_PIXELS,
    TRAININGS,
    Recovery,
    occluded_faces,
    psnr,
    recover,
)
from euler_bench.audit.stored import first_split
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.reporting.figures.exhibit import Exhibit, copy_notes, plain_table
from euler_bench.reporting.figures.tiles import draw_tiles
from euler_bench.reporting.table import Layout

EXAMPLES = 5  # of each occlusion
_ROWS = ("occluded", "recovered", "error", "recovered,\nbare training", "error,\nbare training", "clean")


def recovery(number: int, method: str, evidence: Evidence) -> Exhibit | None:
    if not evidence.recovery:
        return None
    caption = (
        "Faces from the second session, rebuilt from their whole codes, with PCA. The error is the absolute "
        "difference from the occluded image. The paper's training set holds one occluded image a person; "
        "the lower rows train on bare faces only. Numbers are PSNR in dB against the clean image."
    )
    title = f"Figure {number}: faces recovered by {built_in_method(method).label}"
    return Exhibit(
        title, caption, lambda: _draw(evidence, method), list(OCCLUSIONS), [_table(evidence)], shows_data=True
    )


def _table(evidence: Evidence) -> Layout:
    rows = [
        [OCCLUSIONS[name], label, *_figures(measured, training)]
        for training, label in TRAININGS.items()
        for name, measured in evidence.recovery.items()
    ]
    count = len(next(iter(evidence.recovery.values())).people)
    notes = [
        f"Mean PSNR in dB over {count} faces a row, against the same person's bare face from the same "
        "session and light, which is not a training image. Both methods take and recover images stretched to "
        "[0, 1]. The intervals (95%) resample people.",
        "Inverting the Euler map turns some white pixels black, and the reverse. The last column avoids that "
        "by applying the real part of Euler SRC's code to the training images.",
        *copy_notes(evidence, evidence.recovery),
    ]
    header = ["", "training set", "occluded", "SRC", "Euler SRC", "Euler SRC − SRC", "Euler SRC on pixels"]
    return plain_table("Recovery of occluded faces", header, rows, notes, labels=2)


def _figures(measured: Recovery, training: str) -> list[str]:
    scores = measured.recovered[training]
    gain = psnr_gain(measured, scores["euler-src"], scores["src"])
    interval = "" if gain.low is None else f" ({gain.low:+.2f} to {gain.high:+.2f})"
    means = [f"{fmean(each):.2f}" for each in (measured.occluded, scores["src"], scores["euler-src"])]
    return [*means, f"{gain.value:+.2f}{interval}", f"{fmean(scores[ON_PIXELS]):.2f}"]


def _draw(evidence: Evidence, method: str) -> Figure:
    halves = [_examples(evidence, name, method) for name in evidence.recovery]
    rows = list(np.concatenate(halves, axis=1))
    captions = [
        [f"{value:.1f}" for value in psnr(row, rows[-1])] if label.startswith(("occ", "rec")) else []
        for label, row in zip(_ROWS, rows, strict=True)
    ]
    return draw_tiles(rows, _ROWS, captions)


def _examples(evidence: Evidence, name: str, method: str) -> list[np.ndarray]:
    """The images of each of `_ROWS`, for faces spread evenly through the split."""
    protocol = built_in_protocol(name)
    dataset, split = (
        evidence.workspace.library.dataset(protocol.data),
        first_split(protocol, evidence.workspace),
    )
    faces = occluded_faces(dataset, split)
    faces = faces.take(np.linspace(0, len(faces.people) - 1, EXAMPLES).astype(int))
    rows = [faces.occluded]
    for training in TRAININGS:
        recovered = recover(dataset, split, training, method, faces.occluded)
        rows += [recovered, abs(faces.occluded - recovered)]
    return [*rows, faces.clean]

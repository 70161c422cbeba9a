"""Figures 8 and 9: how well SRC and Euler SRC recover occluded AR faces."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from euler_bench.data.dataset import Dataset
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.protocols.splits import Split
from euler_bench.reporting.layout import Layout, plain_table
from euler_bench.reporting.statistics import Estimate, bootstrap
from euler_bench.reporting.tiles import draw_tiles
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.measurements import Measurement, first_split
from euler_bench.studies.study_figure import StudyFigure, copy_notes

EXAMPLES = 5  # of each occlusion
_ROWS = ("occluded", "recovered", "error", "recovered,\nbare training", "error,\nbare training", "clean")

# For each occluded image of AR's second session, that session's bare face under the same light.
# No protocol trains on either.
CLEAN_SHOT = {21: 14, 22: 18, 23: 19, 24: 14, 25: 18, 26: 19}
LAST_BARE_SHOT = 7
OCCLUSIONS = {"ar-exp1": "sunglasses", "ar-exp2": "scarves"}
TRAININGS = {"paper": "the paper's", "bare": "bare faces only"}
# At γ = 1.9 black lies next to white, so inverting the map leaves speckles that PSNR punishes. Applying the
# code to the training images' pixels avoids them, and shows whether a finding rests on that.
ON_PIXELS = "euler-src on pixels"
METHODS = ("src", "euler-src", ON_PIXELS)


class Recovery(Measurement):
    """PSNR in dB against the clean image, for each occluded face."""

    people: list[int]
    occluded: list[float]
    recovered: dict[str, dict[str, list[float]]]  # by training set, then by method


@dataclass(frozen=True)
class Faces:
    """Stretched to [0, 1], as Euler SRC recovers them. SRC is given the same images."""

    people: np.ndarray
    occluded: np.ndarray
    clean: np.ndarray

    def take(self, rows: np.ndarray) -> "Faces":
        return Faces(self.people[rows], self.occluded[rows], self.clean[rows])


def occluded_faces(dataset: Dataset, split: Split) -> Faces:
    labels, shots = dataset.catalogue.labels, dataset.catalogue.shots
    index_of = {key: index for index, key in enumerate(zip(labels.tolist(), shots.tolist(), strict=True))}
    occluded = split.test[np.isin(shots[split.test], list(CLEAN_SHOT))]
    clean = np.array([index_of[labels[index], CLEAN_SHOT[shots[index]]] for index in occluded])
    return Faces(labels[occluded], _stretched(dataset, occluded), _stretched(dataset, clean))


def recover(dataset: Dataset, split: Split, training: str, method: str, images: np.ndarray) -> np.ndarray:
    """The images as their whole codes rebuild them, with PCA."""
    from euler_bench.classifiers.euler_src import EulerSRC
    from euler_bench.classifiers.src import SRC

    bare = split.train[dataset.catalogue.shots[split.train] <= LAST_BARE_SHOT]
    train = {"paper": split.train, "bare": bare}[training]
    model, atoms = SRC() if method == "src" else EulerSRC(), _stretched(dataset, train)
    model.fit(atoms, dataset.catalogue.labels[train])
    if method == ON_PIXELS:
        return np.tensordot(model.encode(images).codes.real, atoms, 1).clip(0, 1)
    return model.reconstruct(images).clip(0, 1)


def psnr(images: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """Of images in [0, 1]; at most 100 dB, so that equal ones give a number."""
    return -10 * np.log10(np.maximum(np.mean((images - clean) ** 2, axis=(1, 2)), 1e-10))


def measure_recovery(dataset: Dataset, split: Split) -> Recovery:
    faces = occluded_faces(dataset, split)

    def scores(training: str, method: str) -> list[float]:
        return psnr(recover(dataset, split, training, method, faces.occluded), faces.clean).tolist()

    return Recovery(
        people=faces.people.tolist(),
        occluded=psnr(faces.occluded, faces.clean).tolist(),
        recovered={training: {each: scores(training, each) for each in METHODS} for training in TRAININGS},
    )


def _stretched(dataset: Dataset, indices: np.ndarray) -> np.ndarray:
    from euler_bench.features.euler import stretch

    images = np.asarray(dataset.samples[indices], float)
    return stretch(images.reshape(len(images), -1)).reshape(images.shape)


def psnr_gain(recovery: Recovery, first: Sequence[float], second: Sequence[float]) -> Estimate:
    """In dB, with people resampled."""
    return bootstrap(np.subtract(first, second), np.array(recovery.people))


def measured(evidence: Evidence) -> dict[str, Recovery]:
    return evidence.measure(Recovery, measure_recovery, OCCLUSIONS)


def figure(number: int, method: str, evidence: Evidence) -> StudyFigure | None:
    if not measured(evidence):
        return None
    caption = (
        "Faces from the second session, rebuilt from their whole codes, with PCA. The error is the absolute "
        "difference from the occluded image. The paper's training set holds one occluded image a person; "
        "the lower rows train on bare faces only. Numbers are PSNR in dB against the clean image."
    )
    title = f"Figure {number}: faces recovered by {built_in_method(method).label}"
    return StudyFigure(
        title, caption, lambda: _draw(evidence, method), list(OCCLUSIONS), [_table(evidence)], shows_data=True
    )


def _table(evidence: Evidence) -> Layout:
    rows = [
        [OCCLUSIONS[name], label, *_figures(found, training)]
        for training, label in TRAININGS.items()
        for name, found in measured(evidence).items()
    ]
    count = len(next(iter(measured(evidence).values())).people)
    notes = [
        f"Mean PSNR in dB over {count} faces a row, against the same person's bare face from the same "
        "session and light, which is not a training image. Both methods take and recover images stretched to "
        "[0, 1]. The intervals (95%) resample people.",
        "Inverting the Euler map turns some white pixels black, and the reverse. The last column avoids that "
        "by applying the real part of Euler SRC's code to the training images.",
        *copy_notes(evidence, measured(evidence)),
    ]
    header = ["", "training set", "occluded", "SRC", "Euler SRC", "Euler SRC − SRC", "Euler SRC on pixels"]
    return plain_table("Recovery of occluded faces", header, rows, notes, labels=2)


def _figures(found: Recovery, training: str) -> list[str]:
    scores = found.recovered[training]
    gain = psnr_gain(found, scores["euler-src"], scores["src"])
    interval = "" if gain.low is None else f" ({gain.low:+.2f} to {gain.high:+.2f})"
    means = [f"{fmean(each):.2f}" for each in (found.occluded, scores["src"], scores["euler-src"])]
    return [*means, f"{gain.value:+.2f}{interval}", f"{fmean(scores[ON_PIXELS]):.2f}"]


def _draw(evidence: Evidence, method: str) -> Figure:
    halves = [_examples(evidence, name, method) for name in measured(evidence)]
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
        evidence.workspace.data.dataset(protocol.data),
        first_split(protocol, evidence.workspace),
    )
    faces = occluded_faces(dataset, split)
    faces = faces.take(np.linspace(0, len(faces.people) - 1, EXAMPLES).astype(int))
    rows = [faces.occluded]
    for training in TRAININGS:
        recovered = recover(dataset, split, training, method, faces.occluded)
        rows += [recovered, abs(faces.occluded - recovered)]
    return [*rows, faces.clean]

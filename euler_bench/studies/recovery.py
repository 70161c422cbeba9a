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
# The last training image to keep, the principal axes, and a label.
SETUPS = {
    "paper": (None, 200, "the paper's, 200 axes"),
    "no-pca": (None, None, "the paper's, all pixels"),
    "bare": (LAST_BARE_SHOT, 200, "bare faces, 200 axes"),
}
PAPERS_SETUPS = ("paper", "no-pca")
# At γ = 1.9 black lies next to white, so inverting the map leaves speckles that PSNR punishes. Applying the
# code to the training images' pixels avoids them.
ON_PIXELS = "euler-src on pixels"


class Recovery(Measurement):
    """PSNR in dB against the clean image, for each occluded face."""

    people: list[int]
    occluded: list[float]
    recovered: dict[str, dict[str, list[float]]]  # by setup, then by method

    def best(self, *methods: str) -> list[float]:
        """Return the PSNRs of the best of these ways to recover a face, with the paper's training images."""
        return max(
            (self.recovered[setup][method] for setup in PAPERS_SETUPS for method in methods), key=fmean
        )


@dataclass(frozen=True)
class Faces:
    """Stretched to [0, 1], as Euler SRC recovers them. SRC is given the same images."""

    people: np.ndarray
    occluded: np.ndarray
    clean: np.ndarray

    def take(self, rows: np.ndarray) -> Faces:
        return Faces(self.people[rows], self.occluded[rows], self.clean[rows])


def occluded_faces(dataset: Dataset, split: Split) -> Faces:
    labels, shots = dataset.catalogue.labels, dataset.catalogue.shots
    index_of = {key: index for index, key in enumerate(zip(labels.tolist(), shots.tolist(), strict=True))}
    occluded = split.test[np.isin(shots[split.test], list(CLEAN_SHOT))]
    clean = np.array([index_of[labels[index], CLEAN_SHOT[shots[index]]] for index in occluded])
    return Faces(labels[occluded], _stretched(dataset, occluded), _stretched(dataset, clean))


def recover(
    dataset: Dataset, split: Split, setup: str, method: str, images: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the images as their whole codes rebuild them, in each of the method's ways."""
    from euler_bench.classifiers.euler_src import EulerSRC
    from euler_bench.classifiers.src import SRC

    last_shot, axes, _ = SETUPS[setup]
    train = split.train[dataset.catalogue.shots[split.train] <= (last_shot or np.inf)]
    atoms, labels = _stretched(dataset, train), dataset.labels[train]
    if method == "src":
        return {method: SRC(n_components=axes).fit(atoms, labels).reconstruct(images).clip(0, 1)}
    model = EulerSRC(n_components=axes).fit(atoms, labels)
    codes = model.encode(images).codes
    return {method: model.decode(codes), ON_PIXELS: np.tensordot(codes.real, atoms, 1).clip(0, 1)}


def psnr(images: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """Return the PSNR of images in [0, 1]. It is at most 100 dB, so that equal ones give a number."""
    return -10 * np.log10(np.maximum(np.mean((images - clean) ** 2, axis=(1, 2)), 1e-10))


def measure_recovery(dataset: Dataset, split: Split) -> Recovery:
    faces = occluded_faces(dataset, split)

    def scores(setup: str) -> dict[str, list[float]]:
        ways = recover(dataset, split, setup, "src", faces.occluded) | recover(
            dataset, split, setup, "euler-src", faces.occluded
        )
        return {way: psnr(images, faces.clean).tolist() for way, images in ways.items()}

    return Recovery(
        people=faces.people.tolist(),
        occluded=psnr(faces.occluded, faces.clean).tolist(),
        recovered={setup: scores(setup) for setup in SETUPS},
    )


def _stretched(dataset: Dataset, indices: np.ndarray) -> np.ndarray:
    from euler_bench.features.euler import stretch

    images = np.asarray(dataset.samples[indices], float)
    return stretch(images.reshape(len(images), -1)).reshape(images.shape)


def psnr_gain(recovery: Recovery, first: Sequence[float], second: Sequence[float]) -> Estimate:
    """Return the gain in dB, with an interval from resampling people."""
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
        title,
        caption,
        lambda: _draw(evidence, method),
        list(OCCLUSIONS),
        [_table(evidence)],
        caveats=copy_notes(evidence, OCCLUSIONS),
        shows_data=True,
    )


def _table(evidence: Evidence) -> Layout:
    rows = [
        [OCCLUSIONS[name], label, *_figures(found, setup)]
        for setup, (*_, label) in SETUPS.items()
        for name, found in measured(evidence).items()
    ]
    count = len(next(iter(measured(evidence).values())).people)
    notes = [
        f"Mean PSNR in dB over {count} faces a row, against the same person's bare face from the same "
        "session and light, which is not a training image. Both methods take and recover images stretched to "
        "[0, 1].",
        "Inverting the Euler map turns some white pixels black, and the reverse. The last column avoids that "
        "by applying the real part of Euler SRC's code to the training images.",
    ]
    header = ["", "training set", "occluded", "SRC", "Euler SRC, inverted", "Euler SRC, on pixels"]
    return plain_table("Recovery of occluded faces", header, rows, notes, labels=2)


def _figures(found: Recovery, setup: str) -> list[str]:
    return [f"{fmean(scores):.2f}" for scores in (found.occluded, *found.recovered[setup].values())]


def _draw(evidence: Evidence, method: str) -> Figure:
    halves = [_examples(evidence, name, method) for name in measured(evidence)]
    rows = list(np.concatenate(halves, axis=1))
    captions = [
        [f"{value:.1f}" for value in psnr(row, rows[-1])] if label.startswith(("occ", "rec")) else []
        for label, row in zip(_ROWS, rows, strict=True)
    ]
    return draw_tiles(rows, _ROWS, captions)


def _examples(evidence: Evidence, name: str, method: str) -> list[np.ndarray]:
    """Return the images of each of `_ROWS`, for faces spread evenly through the split."""
    protocol = built_in_protocol(name)
    dataset, split = (
        evidence.workspace.data.dataset(protocol.data),
        first_split(protocol, evidence.workspace),
    )
    faces = occluded_faces(dataset, split)
    faces = faces.take(np.linspace(0, len(faces.people) - 1, EXAMPLES).astype(int))
    rows = [faces.occluded]
    for setup in ("paper", "bare"):
        *_, recovered = recover(dataset, split, setup, method, faces.occluded).values()
        rows += [recovered, abs(faces.occluded - recovered)]
    return [*rows, faces.clean]

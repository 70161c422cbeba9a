"""How well SRC and Euler SRC recover occluded AR faces (Figures 8 and 9)."""

from dataclasses import dataclass

import numpy as np

from euler_bench.audit.stored import Measurement
from euler_bench.data.dataset import Dataset
from euler_bench.protocols.splits import Split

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

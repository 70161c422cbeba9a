"""The coding problems of each protocol's first split."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from euler_bench.data.loading import is_present, load
from euler_bench.experiments.stages import Inputs
from euler_bench.features.covariance import region_covariances
from euler_bench.features.euler import euler_map, stretch
from euler_bench.features.pca import Projector
from euler_bench.features.scaling import unit_length
from euler_bench.features.stein import rank_one_kernel
from euler_bench.protocols.protocol import Protocol, built_in_protocol
from euler_bench.protocols.splits import make_splits

# The solvers' constants were chosen on the first four only.
PROTOCOLS = ("ar-exp1", "coil20", "pie", "lfwcrop", "orl", "yaleb")
SRC_ALPHA, RSR_ALPHA, EULER_ALPHA = 0.005, 0.000625, 0.5

Pair = tuple[np.ndarray, np.ndarray]  # training and test


@dataclass
class Case:
    protocol: Protocol
    preprocess: str
    images: Pair
    labels: np.ndarray  # of the training images

    def __str__(self) -> str:
        return f"{self.protocol.name}, {self.preprocess}"

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs.of(*self.images, self.preprocess, self.protocol.preprocessing.used_by(self.preprocess))

    def src(self) -> Pair:
        return tuple(map(unit_length, self.inputs.take("features")))

    def euler(self, gamma: float = 1.9) -> Pair:
        mapped = [
            euler_map(stretch(part.reshape(len(part), -1)), gamma) for part in self.inputs.take("images")
        ]
        if self.preprocess == "pca":
            return tuple(
                map(Projector.fit(mapped[0], self.protocol.preprocessing.dimensions).project, mapped)
            )
        return tuple(mapped)

    def rsr(self) -> Pair:
        """The Gram matrix, and the test samples' kernel values."""
        atoms, signals = self.src()
        return rank_one_kernel(atoms, atoms, 0.5), rank_one_kernel(signals, atoms, 0.5)

    def descriptors(self) -> Pair:
        return tuple(region_covariances(part, 4) for part in self.inputs.take("images"))


def cases(data_dir: Path, names: tuple[str, ...] = PROTOCOLS) -> Iterator[Case]:
    """Both preprocessings of each protocol whose data is present."""
    for name in names:
        if is_present(built_in_protocol(name).data, data_dir):
            yield from _cases_of(name, data_dir)


@cache
def _cases_of(name: str, data_dir: Path) -> list[Case]:
    protocol = built_in_protocol(name)
    dataset = load(protocol.data, data_dir)
    split = make_splits(protocol, dataset.catalogue)[0]
    # Shuffled, so that a slow peer's first few signals are a fair sample.
    images = dataset.samples[split.train], dataset.samples[np.random.default_rng(0).permutation(split.test)]
    return [
        Case(protocol, step, images, dataset.catalogue.labels[split.train]) for step in ("pca", "downsample")
    ]

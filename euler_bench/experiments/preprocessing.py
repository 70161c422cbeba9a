"""Turn one split's samples into what each method takes. Only training samples are fitted on."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from euler_bench.data.dataset import Dataset
from euler_bench.features.corruption import corrupt
from euler_bench.features.pca import Projector
from euler_bench.features.resize import downsampled_shape, resize
from euler_bench.numerics.stopwatch import timed
from euler_bench.protocols.cell import Corruption

Pair = tuple[np.ndarray, np.ndarray]  # training and test samples


class Prepared(NamedTuple):
    samples: Pair
    fit_seconds: float = 0  # fitting the PCA, and transforming the training samples
    predict_seconds: float = 0
    dimensions: int | None = None  # the axes or the pixels that are left


def tested_samples(
    dataset: Dataset, test: np.ndarray, corruption: Corruption | None, seed: int
) -> np.ndarray:
    return corrupt(dataset.samples[test], *corruption, seed) if corruption else dataset.samples[test]


class Inputs:
    """The resize and the PCA are done once, however many methods take them."""

    def __init__(self, train: np.ndarray, test: np.ndarray, parameters: Mapping[str, Any]) -> None:
        """`parameters` holds `dimensions` and `centre` for pca, `pixels` for downsample, or nothing."""
        self._samples, self._parameters = (train, test), parameters

    def training(self, form: str) -> np.ndarray:
        return _own_copy(self.prepared(form).samples[0], form)

    def tested(self, form: str) -> np.ndarray:
        return _own_copy(self.prepared(form).samples[1], form)

    def take(self, form: str) -> Pair:
        return self.training(form), self.tested(form)

    def prepared(self, form: str) -> Prepared:
        if "pixels" in self._parameters:
            return self._downsampled
        if "dimensions" not in self._parameters or form == "images":
            return Prepared(self._samples)
        return self._projected if form == "features" else self._rebuilt

    def testing(self, test: np.ndarray) -> "Inputs":
        """With other test samples, and the same PCA."""
        other = Inputs(self._samples[0], test, self._parameters)
        if "_pca" in vars(self):
            other._pca = self._pca
        return other

    def holding_out(self, held: np.ndarray) -> "Inputs":
        """The training samples alone, with those that the mask picks in the place of test samples."""
        train = self._samples[0]
        return Inputs(train[~held], train[held], self._parameters)

    @cached_property
    def _downsampled(self) -> Prepared:
        _, height, width = self._samples[0].shape
        shape = downsampled_shape((height, width), self._parameters["pixels"])
        return self._transformed(partial(resize, shape=shape), 0, shape[0] * shape[1])

    @cached_property
    def _pca(self) -> tuple[Projector, float]:
        return timed(lambda: Projector.fit(_rows(self._samples[0]), self._parameters["dimensions"]))

    @cached_property
    def _projected(self) -> Prepared:
        (projector, seconds), centre = self._pca, self._parameters["centre"]
        return self._transformed(
            lambda x: projector.project(_rows(x), centre=centre), seconds, len(projector.axes)
        )

    @cached_property
    def _rebuilt(self) -> Prepared:
        projector, seconds = self._pca
        return self._transformed(
            lambda x: projector.rebuild(_rows(x)).reshape(x.shape), seconds, len(projector.axes)
        )

    def _transformed(
        self, transform: Callable[[np.ndarray], np.ndarray], fitting: float, dimensions: int
    ) -> Prepared:
        (train, training), (test, testing) = (timed(transform, samples) for samples in self._samples)
        return Prepared((train, test), fitting + training, testing, dimensions)


def _own_copy(samples: np.ndarray, form: str) -> np.ndarray:
    """So that a method which works in place cannot change the next one's input."""
    copy = np.array(samples, np.float64, order="C")
    return _rows(copy) if form == "features" else copy


def _rows(samples: np.ndarray) -> np.ndarray:
    return np.asarray(samples, np.float64).reshape(len(samples), -1)

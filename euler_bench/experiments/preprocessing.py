"""Turn one split's samples into what each method takes. Only training samples are fitted on."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from euler_bench.features.pca import Projector
from euler_bench.features.resize import downsampled_shape, resize
from euler_bench.numerics.devices import find_device

Pair = tuple[np.ndarray, np.ndarray]  # training and test samples


class Inputs:
    """The resize and the PCA are done once, however many methods take them."""

    def __init__(
        self, train: np.ndarray, test: np.ndarray, parameters: Mapping[str, Any], device: str = "cpu"
    ) -> None:
        """`parameters` holds `dimensions` and `centre` for pca, `pixels` for downsample, or nothing."""
        self._samples, self._parameters, self._device = (train, test), parameters, device

    def take(self, form: str) -> Pair:
        """Copies, so that a method which works in place cannot change the next one's input."""
        forms: dict[str, Callable[[], Pair]] = {
            "features": lambda: self._features,
            "images": lambda: self._images,
            "rebuilt-images": self._rebuilt_images,
        }
        return _both(lambda samples: np.array(samples, np.float64, order="C"), forms[form]())

    def dimensions(self, form: str, own_axes: int | None) -> int | None:
        """The pixels or the axes that a method really got. One that takes images finds its `own_axes`."""
        if "pixels" in self._parameters:
            return self._images[0][0].size
        if "dimensions" in self._parameters and form == "images":
            return own_axes
        return None if self._projector is None else len(self._projector.axes)

    def holding_out(self, held: np.ndarray) -> "Inputs":
        """The training samples alone, with those that the mask picks in the place of test samples."""
        train = self._samples[0]
        return Inputs(train[~held], train[held], self._parameters, self._device)

    @cached_property
    def _images(self) -> Pair:
        if "pixels" not in self._parameters:
            return self._samples
        _, height, width = self._samples[0].shape
        shape = downsampled_shape((height, width), self._parameters["pixels"])
        return _both(lambda images: resize(images, shape), self._samples)

    @cached_property
    def _projector(self) -> Projector | None:
        if "dimensions" not in self._parameters:
            return None
        return Projector.fit(
            _rows(self._samples[0]), self._parameters["dimensions"], find_device(self._device)
        )

    @cached_property
    def _features(self) -> Pair:
        if (projector := self._projector) is None:
            return _both(_rows, self._images)
        centre = self._parameters["centre"]
        return _both(lambda samples: projector.project(_rows(samples), centre=centre), self._samples)

    def _rebuilt_images(self) -> Pair:
        if (projector := self._projector) is None:
            return self._images
        return _both(lambda images: projector.rebuild(_rows(images)).reshape(images.shape), self._samples)


def _both(function: Callable[[np.ndarray], np.ndarray], pair: Pair) -> Pair:
    return function(pair[0]), function(pair[1])


def _rows(samples: np.ndarray) -> np.ndarray:
    return np.asarray(samples, np.float64).reshape(len(samples), -1)

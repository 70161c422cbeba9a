"""The objective of the paper's Algorithm 1, step by step (Figure 7)."""

from itertools import islice

import numpy as np
from pydantic import BaseModel

from euler_bench.audit.stored import Measurement
from euler_bench.data.dataset import Dataset
from euler_bench.protocols.splits import Split

STEPS = 100  # as far as the paper's figure goes
SAMPLES = 8


class Trace(BaseModel):
    """One test image's."""

    objectives: list[float]  # after each step
    stopped: bool  # whether the algorithm's own rule ended it within STEPS
    minimum: float  # the objective of the certified solver's code

    @property
    def excess(self) -> np.ndarray:
        """Above the minimum, as a fraction of it."""
        return np.divide(self.objectives, self.minimum) - 1

    @property
    def rises(self) -> int:
        """Steps that raise the objective by more than rounding."""
        return int(np.sum(np.diff(self.objectives) > 1e-9 * np.array(self.objectives[:-1])))

    def steps_to(self, excess: float) -> int | None:
        near = np.flatnonzero(self.excess <= excess)
        return int(near[0]) + 1 if near.size else None


class Convergence(Measurement):
    traces: list[Trace]


def measure_convergence(dataset: Dataset, split: Split) -> Convergence:
    """Euler SRC with PCA, on test images spread evenly through the split."""
    from euler_bench.classifiers.euler_src import EulerSRC
    from euler_bench.features.euler import euler_map, stretch

    train = dataset.samples[split.train]
    test = dataset.samples[split.test[np.linspace(0, len(split.test) - 1, SAMPLES).astype(int)]]
    model = EulerSRC(tol=1e-6).fit(train, dataset.catalogue.labels[split.train])

    def features(images: np.ndarray) -> np.ndarray:
        assert model.projector_ is not None
        rows = np.asarray(images, float).reshape(len(images), -1)
        return model.projector_.project(euler_map(stretch(rows), model.gamma))

    codes = model.encode(test).codes
    residuals = np.linalg.norm(codes @ features(train) - features(test), axis=1)
    minima = residuals**2 / 2 + model.alpha * abs(codes).sum(axis=1)
    runs = [list(islice(model.algorithm1_objectives(image), STEPS + 1)) for image in test]
    return Convergence(
        traces=[
            Trace(objectives=run[:STEPS], stopped=len(run) <= STEPS, minimum=minimum)
            for run, minimum in zip(runs, minima, strict=True)
        ]
    )

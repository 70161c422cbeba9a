"""Figure 7: the objective of the paper's Algorithm 1, step by step."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from statistics import median

import numpy as np
from matplotlib.figure import Figure
from pydantic import BaseModel

from euler_bench.data.dataset import Dataset
from euler_bench.protocols.splits import Split
from euler_bench.reporting import plots
from euler_bench.reporting.layout import plain_table
from euler_bench.studies.evidence import ONE_PROTOCOL_A_SET, Evidence, set_title
from euler_bench.studies.measurements import Measurement
from euler_bench.studies.study_figure import StudyFigure, copy_notes, flagged

STEPS = 100  # as far as the paper's figure goes
SAMPLES = 8
NEAR = 0.01  # of the minimum


class Trace(BaseModel):
    """One test image's."""

    objectives: list[float]  # after each step
    stopped: bool  # whether the algorithm's own rule ended it within STEPS
    minimum: float  # the objective of the certified solver's code

    @property
    def excess(self) -> np.ndarray:
        """Return how far each objective is above the minimum, as a fraction of it."""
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
    from euler_bench.numerics.threads import one_blas_thread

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
    with one_blas_thread() as threads, ThreadPoolExecutor(threads) as pool:
        runs = list(pool.map(lambda image: list(islice(model.algorithm1_objectives(image), STEPS + 1)), test))
    return Convergence(
        traces=[
            Trace(objectives=run[:STEPS], stopped=len(run) <= STEPS, minimum=minimum)
            for run, minimum in zip(runs, minima, strict=True)
        ]
    )


def steps_to_converge(convergence: Convergence) -> float:
    """Return the steps that the median image needs, or infinity if those taken were too few."""
    return median(trace.steps_to(NEAR) or np.inf for trace in convergence.traces)


def steps_text(count: float) -> str:
    return f"{count:g}" if np.isfinite(count) else f"over {STEPS}"


def measured(evidence: Evidence) -> dict[str, Convergence]:
    return evidence.measure(Convergence, measure_convergence, ONE_PROTOCOL_A_SET)


def figure(evidence: Evidence) -> StudyFigure | None:
    sets = measured(evidence)
    if not sets:
        return None
    labels = {name: flagged(set_title(name), not copy_notes(evidence, [name])) for name in sets}
    rows = [
        [
            labels[name],
            str(sum(trace.rises for trace in each.traces)),
            steps_text(steps_to_converge(each)),
            f"{100 * median(trace.excess[-1] for trace in each.traces):z.3f}",
            f"{sum(trace.stopped for trace in each.traces)} of {len(each.traces)}",
        ]
        for name, each in sets.items()
    ]
    header = ["", "rises", f"steps to {NEAR:.0%}", "last excess, %", "stopped"]
    notes = [
        "Steps and excess are medians over the images. Stopped: the paper's rule, ‖Δz‖₁ < 1e-6, was met.",
    ]
    caption = (
        f"The median over {SAMPLES} test images of each data set's first split, with PCA, from z = 1. On the "
        "right, the excess over the minimum that the certified solver finds."
    )
    table = plain_table(f"The first {STEPS} steps of Algorithm 1", header, rows, notes)
    lines = {labels[name]: each for name, each in sets.items()}
    return StudyFigure(
        "Figure 7: convergence of Algorithm 1",
        caption,
        lambda: _draw(lines),
        ONE_PROTOCOL_A_SET,
        [table],
        caveats=copy_notes(evidence, sets),
    )


@plots.style()
def _draw(sets: Mapping[str, Convergence]) -> Figure:
    figure = plots.new_figure()
    left, right = figure.subplots(1, 2)
    for number, (label, each) in enumerate(sets.items()):
        look = plots.series(number) | {"markevery": (3 * number, 20)}
        left.plot(*_median([trace.objectives for trace in each.traces]), label=label, **look)
        right.plot(*_median([(100 * trace.excess).tolist() for trace in each.traces]), **look)
    right.axhline(100 * NEAR, color="0.4", linewidth=0.7)
    left.set(xlabel="step", ylabel="objective", ylim=(0, None))
    right.set(xlabel="step", ylabel="above the minimum, in %", yscale="log")
    right.yaxis.set_major_formatter("{x:g}")
    right.minorticks_off()
    figure.legend(loc="outside upper center", ncols=len(sets), handlelength=3)
    return figure


def _median(runs: list[list[float]]) -> tuple[np.ndarray, np.ndarray]:
    """Return the steps and their medians. A run that has stopped stays at its last value."""
    padded = [np.pad(run, (0, STEPS - len(run)), mode="edge") for run in runs]
    return np.arange(1, STEPS + 1), np.median(padded, axis=0)

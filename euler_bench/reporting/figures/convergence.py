"""Figure 7: Algorithm 1's objective, step by step."""

from collections.abc import Mapping
from statistics import median

import numpy as np
from matplotlib.figure import Figure

from euler_bench.audit.claims import NEAR, spelt_steps, steps_to_converge
from euler_bench.audit.convergence import SAMPLES, STEPS, Convergence
from euler_bench.audit.evidence import ONE_PROTOCOL_A_SET, Evidence, set_title
from euler_bench.reporting import plots
from euler_bench.reporting.figures.exhibit import Exhibit, copy_notes, flagged, plain_table


def convergence(evidence: Evidence) -> Exhibit | None:
    sets = evidence.convergence
    if not sets:
        return None
    rows = [
        [
            set_title(name),
            str(sum(trace.rises for trace in each.traces)),
            spelt_steps(steps_to_converge(each)),
            f"{100 * median(trace.excess[-1] for trace in each.traces):z.3f}",
            f"{sum(trace.stopped for trace in each.traces)} of {len(each.traces)}",
        ]
        for name, each in sets.items()
    ]
    header = ["", "rises", f"steps to {NEAR:.0%}", "last excess, %", "stopped"]
    notes = [
        "Steps and excess are medians over the images. Stopped: the paper's rule, ‖Δz‖₁ < 1e-6, was met.",
        *copy_notes(evidence, sets),
    ]
    caption = (
        f"The median over {SAMPLES} test images of each data set's first split, with PCA, from z = 1. On the "
        "right, the excess over the minimum that the certified solver finds."
    )
    table = plain_table(f"The first {STEPS} steps of Algorithm 1", header, rows, notes)
    lines = {flagged(set_title(name), not copy_notes(evidence, [name])): each for name, each in sets.items()}
    return Exhibit(
        "Figure 7: convergence of Algorithm 1", caption, lambda: _draw(lines), ONE_PROTOCOL_A_SET, [table]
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
    """The steps and their medians. A run that has stopped stays at its last value."""
    padded = [np.pad(run, (0, STEPS - len(run)), mode="edge") for run in runs]
    return np.arange(1, STEPS + 1), np.median(padded, axis=0)

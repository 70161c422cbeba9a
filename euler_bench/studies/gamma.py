"""Figure 6: Euler SRC's accuracy against γ on COIL-20."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from euler_bench.experiments.runner import Result
from euler_bench.reporting import plots
from euler_bench.reporting.layout import plain_table
from euler_bench.reporting.summary import summarise
from euler_bench.studies import cells as plan
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.margins import GAMMA
from euler_bench.studies.study_figure import StudyFigure
from euler_bench.studies.verdicts import mean_accuracy

Curves = Mapping[str, Mapping[float, Result]]  # by preprocessing and training size, then by γ


def measured(evidence: Evidence) -> Curves:
    curves: dict[str, dict[float, Result]] = {}
    for gamma, results in evidence.run(
        {g: plan.gamma_cells(g, evidence.full) for g in plan.study_plan().gammas}
    ).items():
        for result in results:
            if result.records:
                size = result.cell.protocol.split.train_per_class
                curves.setdefault(f"{result.cell.preprocess}, {size} a class", {})[gamma] = result
    return curves


def figure(evidence: Evidence) -> StudyFigure | None:
    curves = measured(evidence)
    if not curves:
        return None
    gammas = sorted({value for curve in curves.values() for value in curve})
    rows = [
        [f"{g:g}", *(f"{mean_accuracy(curve[g]):.2f}" if g in curve else "" for curve in curves.values())]
        for g in gammas
    ]
    repeats = max(len(result.records) for curve in curves.values() for result in curve.values())
    caption = (
        f"Means over {repeats} split(s), with bands of one deviation. Every γ has the same splits. "
        "The paper does not say which preprocessing its figure used. That figure lies above 99%, which takes "
        "36 training images a class, not the stated 10. "
        "Picking the best γ on test accuracy is optimistic."
    )
    table = plain_table("Euler SRC on COIL-20, by γ", ["γ", *curves], rows, ["Mean accuracy in %."])
    return StudyFigure(
        "Figure 6: accuracy against γ on COIL-20",
        caption,
        lambda: _draw(curves),
        ["coil20"],
        [table],
        [result for curve in curves.values() for result in curve.values()],
    )


@plots.style()
def _draw(curves: Curves) -> Figure:
    figure = plots.new_figure(3.2)
    axes = figure.subplots()
    for number, (label, curve) in enumerate(curves.items()):
        cells = list(map(summarise, curve.values()))
        means, deviations = np.array([(cell.mean, cell.std) for cell in cells], float).T
        look = plots.series(number)
        axes.plot(list(curve), means, label=label, **look)
        axes.fill_between(list(curve), means - deviations, means + deviations, fc=look["color"], alpha=0.12)
    axes.axvline(GAMMA, color="0.4", linestyle=":", label="the paper's γ")
    axes.set(xlabel="γ", ylabel="accuracy in %", xlim=(0, 2), xticks=np.arange(0.1, 2, 0.2))
    figure.legend(loc="outside upper center", ncols=3, handlelength=3)
    return figure

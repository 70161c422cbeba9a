"""Figure 6: Euler SRC's accuracy against γ on COIL-20."""

import numpy as np
from matplotlib.figure import Figure

from euler_bench.audit.claims import Curves
from euler_bench.audit.evidence import Evidence
from euler_bench.audit.margins import GAMMA
from euler_bench.audit.verdicts import mean_accuracy
from euler_bench.reporting import plots
from euler_bench.reporting.figures.exhibit import Exhibit, plain_table
from euler_bench.reporting.summary import summarise


def gamma(evidence: Evidence) -> Exhibit | None:
    curves = evidence.gamma_curves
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
        "The paper does not say which preprocessing its figure used. "
        "Picking the best γ on test accuracy is optimistic."
    )
    table = plain_table("Euler SRC on COIL-20, by γ", ["γ", *curves], rows, ["Mean accuracy in %."])
    return Exhibit(
        "Figure 6: accuracy against γ on COIL-20", caption, lambda: _draw(curves), ["coil20"], [table]
    )


@plots.style()
def _draw(curves: Curves) -> Figure:
    figure = plots.new_figure(2.9, 5)
    axes = figure.subplots()
    for number, (preprocess, curve) in enumerate(curves.items()):
        cells = list(map(summarise, curve.values()))
        means, deviations = np.array([(cell.mean, cell.std) for cell in cells], float).T
        look = plots.series(number)
        axes.plot(list(curve), means, label=preprocess, **look)
        axes.fill_between(list(curve), means - deviations, means + deviations, fc=look["color"], alpha=0.12)
    axes.axvline(GAMMA, color="0.4", linestyle=":", label="the paper's γ")
    axes.set(xlabel="γ", ylabel="accuracy in %", xlim=(0, 2), xticks=np.arange(0.1, 2, 0.2))
    figure.legend(loc="outside upper center", ncols=3, handlelength=3)
    return figure

"""The studies that vary a setting: γ on COIL-20 (Figure 6), corruption, and γ under noise."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from matplotlib.figure import Figure

from euler_bench.experiments.runner import Result
from euler_bench.protocols.paper import shipped_plans
from euler_bench.reporting.main_table import lay_out
from euler_bench.reporting.table import results_table
from euler_bench.reporting.table_plot import plot_table
from euler_bench.reporting.wording import CORRUPTIONS
from euler_bench.studies.cells import at_most, study_plan, table_cells
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.study_figure import StudyFigure, caveats_of

GammaCurves = Mapping[str, Mapping[float, Result]]  # by preprocessing and training size, then by γ

_CAPTIONS = {
    "gamma": "Every γ has the same splits. The paper does not say which preprocessing its figure used. That "
    "figure lies above 99%, which takes 36 training images a class, not the stated 10. Picking the best γ on "
    "test accuracy is optimistic.",
    "robustness": "The training images are clean. Every method gets the same corrupted test images at full "
    "size, and SRC, RSR and Euler SRC then apply their PCA.",
    "noise": "Near γ = 2, uniform noise spreads evenly round the circle and cancels, while black and white "
    "map to nearly one point and add up. If that explains Euler SRC's results, then as γ nears 2 accuracy "
    "must rise under the first and fall under the second.",
}


def measured(name: str, evidence: Evidence) -> list[Result]:
    """Return the results of one study, on the data sets that are present."""
    cells = table_cells(name)
    if name == "gamma" and not evidence.full:
        cells = at_most(cells, study_plan().gamma_repeats)
    return [result for result in evidence.run_cells(cells) if not result.missing]


def gamma_curves(evidence: Evidence) -> GammaCurves:
    curves: dict[str, dict[float, Result]] = {}
    for result in measured("gamma", evidence):
        if result.records:
            label = f"{result.cell.preprocess}, {result.cell.protocol.split.train_per_class} a class"
            curves.setdefault(label, {})[result.cell.point["gamma"]] = result
    return curves


def by_corruption(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Return results of the robustness study by the name of their corruption."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        kind = result.cell.protocol.corruption
        groups.setdefault(CORRUPTIONS[kind][0] if kind else "hard shadows", []).append(result)
    return groups


def figure(name: str, evidence: Evidence) -> StudyFigure | None:
    plan, results = shipped_plans()[name], measured(name, evidence)
    if not any(result.records and result.cell.point for result in results):
        return None
    table = results_table(plan, results)
    # The report gives each note once, at its end.
    bare = tuple(
        cell.beside(None).model_copy(update={"method_notes": [], "protocol_notes": []})
        for cell in table.cells
    )
    table, caveats = replace(table, cells=bare), caveats_of(cell.beside(None) for cell in table.cells)
    return StudyFigure(
        f"Figure 6: {plan.title}" if name == "gamma" else plan.title,
        _CAPTIONS[name],
        lambda: cast(Figure, plot_table(table)),
        [protocol.name for protocol in plan.protocols],
        [lay_out(table)],
        results,
        caveats,
    )

"""Accuracy as the test images are corrupted, and against γ under noise: configs/robustness.yaml."""

from collections.abc import Sequence
from functools import cache, partial

from euler_bench.experiments.runner import Result
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import Schema, read_mapping, validate
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import CorruptionKind, Level, Preprocess, built_in_protocol
from euler_bench.reporting.curves import draw_curves
from euler_bench.reporting.layout import plain_table
from euler_bench.reporting.main_table import lay_out
from euler_bench.reporting.summary import Measured, Summary
from euler_bench.reporting.table import Table
from euler_bench.shipped import CONFIGS
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.study_figure import StudyFigure, caveats_of


class Ladder(Schema):
    label: str
    levels: tuple[Level, ...]


class Study(Schema):
    title: str
    protocols: tuple[str, ...]
    methods: dict[str, Preprocess]
    corruptions: dict[CorruptionKind, Ladder]
    real_lighting: tuple[str, ...]
    gammas: tuple[float, ...]
    gamma_levels: dict[CorruptionKind, Level]


@cache
def study() -> Study:
    path = CONFIGS / "robustness.yaml"
    return validate(Study, read_mapping(path), str(path))


def robustness_cells() -> list[Cell]:
    """The cells at level 0 share their records."""
    plan, cells = study(), []
    for name in plan.protocols:
        for kind, ladder in plan.corruptions.items():
            for level in ladder.levels:
                cells += apply_settings(_clean_cells(name), {"corruption": kind, "level": level})
    return cells + [cell for name in plan.real_lighting for cell in _clean_cells(name)]


def _clean_cells(protocol: str) -> list[Cell]:
    return [
        Cell(built_in_protocol(protocol), step, built_in_method(name))
        for name, step in study().methods.items()
    ]


def measured(evidence: Evidence) -> list[Result]:
    return [result for result in evidence.run_cells(robustness_cells()) if not result.missing]


def setting_label(result: Result) -> str:
    protocol = result.cell.protocol
    return (
        f"{protocol.label}: {study().corruptions[protocol.corruption].label}"
        if protocol.corruption
        else protocol.label
    )


def figure(evidence: Evidence) -> StudyFigure | None:
    results = measured(evidence)
    cells = list(map(_summary, results))
    panels: dict[str, dict[str, list[Summary]]] = {}
    for result, cell in zip(results, cells, strict=True):
        if cell.point and result.records:
            panels.setdefault(setting_label(result), {}).setdefault(cell.method_label, []).append(cell)
    if not panels:
        return None
    caption = (
        "The training images are clean. Every method gets the same corrupted test images at full size, and "
        "SRC, RSR and Euler SRC then apply their PCA. The level is the share of pixels that is replaced, or "
        "for the gain its swing."
    )
    bare = [
        cell.model_copy(update={"method_notes": [], "protocol_notes": [], "paper_note": ""}) for cell in cells
    ]
    table = lay_out(Table("robustness", study().title, tuple(bare), names_preprocess=False))
    draw = partial(draw_curves, panels, "level", "level", columns=len(study().corruptions))
    return StudyFigure(study().title, caption, draw, study().protocols, [table], results, caveats_of(cells))


def _summary(result: Result) -> Summary:
    protocol = result.cell.protocol
    point = {"corruption": protocol.corruption, "level": protocol.level} if protocol.corruption else {}
    return Measured.of(result, point).summary()


def gamma_figure(evidence: Evidence) -> StudyFigure | None:
    plan, euler = study(), built_in_method("euler-src")
    groups = {
        (name, kind, gamma): apply_settings(
            [Cell(built_in_protocol(name), "pca", euler)],
            {"corruption": kind, "level": level, "gamma": gamma},
        )
        for name in plan.protocols
        for kind, level in plan.gamma_levels.items()
        for gamma in plan.gammas
    }
    panels: dict[str, dict[str, list[Summary]]] = {}
    results = []
    for (_, kind, gamma), (result,) in evidence.run(groups).items():
        if result.records:
            line = f"{plan.gamma_levels[kind]:.0%} {plan.corruptions[kind].label}"
            cell = Measured.of(result, {"gamma": gamma}).summary()
            panels.setdefault(cell.protocol_label, {}).setdefault(line, []).append(cell)
            results.append(result)
    if not panels:
        return None
    title = "Euler SRC against γ under noise"
    caption = (
        "Near γ = 2, uniform noise spreads evenly round the circle and cancels, while black and white map to "
        "nearly one point and add up. If that explains Euler SRC's results, then as γ nears 2 accuracy must "
        "rise under the first and fall under the second."
    )
    rows = [[panel, line, *_means(cells)] for panel, lines in panels.items() for line, cells in lines.items()]
    header = ["", "", *(f"γ = {gamma:g}" for gamma in plan.gammas)]
    table = plain_table(title, header, rows, ["Accuracy in %."], labels=2)
    return StudyFigure(
        title, caption, partial(draw_curves, panels, "gamma", "γ"), plan.protocols, [table], results
    )


def _means(cells: Sequence[Summary]) -> list[str]:
    means = {cell.point["gamma"]: f"{cell.mean:.1f}" for cell in cells}
    return [means.get(gamma, "") for gamma in study().gammas]

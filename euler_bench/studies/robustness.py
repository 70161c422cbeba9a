"""The robustness study of configs/robustness.yaml: its cells, and its table and curves from their results."""

from collections.abc import Sequence
from functools import cache, partial

from matplotlib.figure import Figure

from euler_bench.experiments.runner import Result
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import Schema, read_mapping, validate
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import CorruptionKind, Level, Preprocess, built_in_protocol
from euler_bench.reporting.curves import draw_curves
from euler_bench.reporting.main_table import lay_out
from euler_bench.reporting.summary import Summary, summarise
from euler_bench.reporting.table import Table
from euler_bench.shipped import CONFIGS
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.study_figure import StudyFigure


class Ladder(Schema):
    label: str
    levels: tuple[Level, ...]


class Study(Schema):
    title: str
    protocols: tuple[str, ...]
    repeats: int
    preprocess: Preprocess
    methods: tuple[str, ...]
    full_size: tuple[str, ...]
    corruptions: dict[CorruptionKind, Ladder]


@cache
def study() -> Study:
    path = CONFIGS / "robustness.yaml"
    return validate(Study, read_mapping(path), str(path))


def robustness_cells() -> list[Cell]:
    """The cells at level 0 share their records."""
    plan, cells = study(), []
    for name in plan.protocols:
        protocol = built_in_protocol(name).model_copy(update={"repeats": plan.repeats})
        clean = [
            Cell(protocol, "none" if method in plan.full_size else plan.preprocess, built_in_method(method))
            for method in plan.methods
        ]
        for kind, ladder in plan.corruptions.items():
            for level in ladder.levels:
                cells += apply_settings(clean, {"corruption": kind, "level": level})
    return cells


def robustness_caption() -> str:
    plan = study()
    splits = "One split" if plan.repeats == 1 else f"{plan.repeats} splits"
    whole = " and ".join(built_in_method(name).label for name in plan.full_size)
    return (
        f"{splits} of each data set, with clean training images. Every method is tested on the same "
        f"corrupted images. {whole} takes them at full size, and the others after the "
        f"{plan.preprocess} preprocessing."
    )


def robustness_table(results: Sequence[Result]) -> Table:
    """A row for each protocol, corruption and level. A missing data set is left out."""
    cells = []
    for result in (result for result in results if not result.missing):
        protocol = result.cell.protocol
        point = {"corruption": protocol.corruption, "level": protocol.level}
        cells.append(summarise(result).model_copy(update={"point": point}))
    return Table("robustness", study().title, tuple(cells), False, (robustness_caption(),))


def robustness_figure(results: Sequence[Result]) -> Figure:
    """A panel for each protocol and corruption. At least one data set must be present."""
    panels: dict[str, dict[str, list[Summary]]] = {}
    for cell in robustness_table(results).cells:
        title = f"{cell.protocol_label}: {study().corruptions[cell.point['corruption']].label}"
        panels.setdefault(title, {}).setdefault(cell.method_label, []).append(cell)
    return draw_curves(panels, "level", "level")


def figure(evidence: Evidence) -> StudyFigure | None:
    results = evidence.run_cells(robustness_cells())
    if not any(result.records for result in results):
        return None
    table = lay_out(robustness_table(results))
    draw = partial(robustness_figure, results)
    notes = dict.fromkeys(filter(None, (result.cell.method.note for result in results)))
    caption = " ".join([robustness_caption(), *notes])
    return StudyFigure(study().title, caption, draw, study().protocols, [table], results)

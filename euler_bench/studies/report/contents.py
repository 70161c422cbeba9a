"""The report's sections, in order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from euler_bench.data.known.sets import KNOWN_SETS
from euler_bench.experiments.runner import Result
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.paper import EULER_PAPER, shipped_plans
from euler_bench.protocols.reading import built_in_reading
from euler_bench.reporting import plots
from euler_bench.reporting.layout import Footnotes, Layout, plain_table
from euler_bench.reporting.side_tables import layouts
from euler_bench.reporting.table import View, results_table
from euler_bench.studies import readings
from euler_bench.studies.claims import all_claims
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.figures import FIGURES
from euler_bench.studies.report import cell_tables
from euler_bench.studies.report.document import Block, Caveats, Document, Folded, Picture, Section
from euler_bench.studies.report.findings import findings
from euler_bench.studies.report.provenance import provenance
from euler_bench.studies.study_figure import StudyFigure

TITLE = "Reproducing “Euler Sparse Representation for Image Classification”"
_LONGEST_REPEATED_NOTE = 40  # characters: shorter ones, such as the number of splits, are of one table
_ABOUT = (
    "This report sets what euler-bench measures beside Liu, Gao, Han and Wang (AAAI 2018). The paper leaves "
    "choices open, so the results hold for one default reading of it, which was chosen after seeing variants "
    "on these same data sets. They say what was measured, not what the authors did."
)


@dataclass(frozen=True)
class Request:
    tables: Mapping[str, Sequence[Cell]]  # by the names of their plans
    faces: bool
    command: str  # as the page quotes it


def build_report(evidence: Evidence, request: Request) -> Document:
    tables = evidence.run(request.tables)
    in_paper = {
        name: results for name, results in tables.items() if shipped_plans()[name].paper == EULER_PAPER
    }
    ours = {name: results for name, results in tables.items() if name not in in_paper}
    paper = [result for results in in_paper.values() for result in results]
    caveats = Footnotes()  # numbered as they first come up, and given once, at the end
    contents: dict[str, Sequence[Block]] = {
        "The cells": [
            *_figure("agreement", evidence, caveats),
            cell_tables.verdict_table(evidence.paper, caveats),
        ],
        "The claims": all_claims(evidence),
        "Tables 3–6": list(_tables(in_paper, caveats)),
        "Robustness": [*_figure("robustness", evidence, caveats), *_figure("noise", evidence, caveats)],
        "The paper's figures": list(_paper_figures(evidence, request.faces, caveats)),
        "Other readings": list(_readings(evidence, caveats)),
        "Beyond the paper": list(_tables(ours, caveats)),
        "Notes": [Caveats(caveats.texts)] if caveats.texts else [],
        "Provenance": provenance(evidence.results, request.command),
    }
    introduction = [findings(evidence, paper), *_shortfalls(evidence), _ABOUT]
    return Document(
        TITLE,
        introduction,
        [Section(title, _explained_once(each)) for title, each in contents.items() if each],
    )


def _explained_once(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with each legend left under only the first table that has it."""
    said: set[str] = set()

    def once(layout: Layout) -> Layout:
        notes = [note for note in layout.notes if note not in said]
        said.update(note for note in notes if len(note) > _LONGEST_REPEATED_NOTE)
        return replace(layout, notes=notes, footnotes=[])

    def within(block: Block) -> Block:
        if isinstance(block, Folded):
            return replace(block, tables=list(map(once, block.tables)))
        return once(block) if isinstance(block, Layout) else block

    return list(map(within, blocks))


def _shortfalls(evidence: Evidence) -> Iterator[str]:
    if evidence.missing:
        names = ", ".join(KNOWN_SETS[name].title for name in evidence.missing)
        yield (
            f"This report is incomplete. Missing data: {names}. What needs it is left out, and each verdict "
            "rests on the rest. `euler-bench data fetch NAME` gets a data set, or says how to."
        )
    if evidence.repeats:
        yield f"It uses at most {evidence.repeats} split(s). One random split allows no test of a difference."
    if failed := sum(bool(result.failure) for result in evidence.results):
        yield f"{failed} cell(s) failed to run. The command's messages give the causes."


def _tables(tables: Mapping[str, Sequence[Result]], caveats: Footnotes) -> Iterator[Block]:
    for name, results in tables.items():
        # The text of an error can hold a path, so the page gives only its kind.
        shareable = [replace(r, failure=r.failure and r.failure.partition(":")[0]) for r in results]
        if (table := results_table(shipped_plans()[name], shareable)).cells:
            accuracies, *supplements = layouts(table.seen_as(View(stats=True)), caveats)
            yield accuracies
            if supplements:
                yield Folded("; ".join(each.title for each in supplements), supplements)


def _picture(name: str, figure: StudyFigure, caveats: Footnotes) -> Picture:
    marks = sorted(caveats.marks(figure.caveats))
    caption = f"{figure.caption} Notes: {', '.join(map(str, marks))}." if marks else figure.caption
    return Picture(name, figure.title, caption, plots.render(figure.draw()))


def _figure(name: str, evidence: Evidence, caveats: Footnotes) -> Iterator[Block]:
    if figure := FIGURES[name](evidence):
        yield _picture(name, figure, caveats)
        if figure.tables:
            yield Folded("The numbers", figure.tables)


def _paper_figures(evidence: Evidence, faces: bool, caveats: Footnotes) -> Iterator[Block]:
    figures = {name: each for name in filter(str.isdigit, FIGURES) if (each := FIGURES[name](evidence))}
    if not faces and (held := [name for name, figure in figures.items() if figure.shows_data]):
        yield (
            f"Figures {', '.join(held)} show images from the data sets, and not all may be passed on. They "
            "are left out, and their numbers are kept. `--faces` adds them."
        )
    shown: list[Layout] = []  # Figures 8 and 9 share a table
    for name, figure in figures.items():
        if faces or not figure.shows_data:
            yield _picture(name, figure, caveats)
        yield from (table for table in figure.tables if table not in shown)
        shown += figure.tables


def _readings(evidence: Evidence, caveats: Footnotes) -> Iterator[Block]:
    figure = FIGURES["readings"](evidence)
    if figure is None:
        return
    yield (
        "Each reading changes one or two of the choices that the paper leaves open. All are reported: this "
        "is a sensitivity study, not a search for a match. `euler-bench table --all --reading NAME` runs one."
    )
    rows = [[name, built_in_reading(name).description] for name in readings.results_by_reading(evidence)]
    yield Folded(
        "What each reading is", [plain_table("The readings", ["name", "what it is"], rows, labels=2)]
    )
    yield _picture("readings", figure, caveats)
    overview, *details = figure.tables
    yield overview
    yield Folded("Every cell under every reading", details)
    study = readings.measured(evidence)
    explanations = [
        cell_tables.differing_cells(evidence.paper, study),
        cell_tables.scarf_breakdown(evidence.paper),
    ]
    yield from (table for table in explanations if table.groups)

"""A figure before it is drawn."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from euler_bench.experiments.runner import Result
from euler_bench.reporting.layout import Layout
from euler_bench.reporting.summary import Summary
from euler_bench.studies.evidence import Evidence


@dataclass(frozen=True)
class StudyFigure:
    title: str
    caption: str
    draw: Callable[[], Figure]
    protocols: Sequence[str]  # that it would draw on, if all their data were present
    tables: Sequence[Layout] = ()
    results: Sequence[Result] = ()  # that it draws
    caveats: Sequence[str] = ()  # on its data and methods; a report gives each once
    shows_data: bool = False  # whether the picture holds images from a data set


def flagged(label: str, comparable: bool) -> str:
    """A plot travels without its caption, so its labels must say when the data is not the paper's."""
    return label if comparable else f"{label} (stand-in)"


def copy_notes(evidence: Evidence, protocols: Iterable[str]) -> list[str]:
    """On those of the protocols' data sets that are not the paper's."""
    present = filter(None, map(evidence.protocol, protocols))
    catalogues = [evidence.workspace.data.catalogue(protocol.data) for protocol in present]
    return list(dict.fromkeys(note for each in catalogues if not each.comparable for note in each.notes))


def caveats_of(cells: Iterable[Summary]) -> list[str]:
    notes = (note for cell in cells for note in (*cell.method_notes, *cell.protocol_notes, cell.paper_note))
    return list(dict.fromkeys(filter(None, notes)))

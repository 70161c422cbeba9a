"""A figure before it is drawn."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from euler_bench.audit.evidence import Evidence
from euler_bench.reporting.table import Entry, Layout


@dataclass(frozen=True)
class Exhibit:
    title: str
    caption: str
    draw: Callable[[], Figure]
    protocols: Sequence[str]  # that it would draw on, if all their data were present
    tables: Sequence[Layout] = ()
    shows_data: bool = False  # whether the picture holds images from a data set


def plain_table(
    title: str,
    header: Iterable[str],
    rows: Iterable[Iterable[str]],
    notes: Iterable[str] = (),
    labels: int = 1,
) -> Layout:
    return Layout(
        title, list(map(Entry, header)), [[list(map(Entry, row))] for row in rows], labels, [], list(notes)
    )


def flagged(label: str, comparable: bool) -> str:
    """A plot travels without its caption, so its labels must say when the data is not the paper's."""
    return label if comparable else f"{label} (stand-in)"


def copy_notes(evidence: Evidence, protocols: Iterable[str]) -> list[str]:
    """On those of the protocols' data sets that are not the paper's."""
    present = filter(None, map(evidence.protocol, protocols))
    catalogues = [evidence.workspace.library.catalogue(protocol.data) for protocol in present]
    return list(dict.fromkeys(note for each in catalogues if not each.comparable for note in each.notes))

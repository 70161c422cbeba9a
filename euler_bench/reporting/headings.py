"""The words of a cell: its headings and its footnotes."""

from pydantic import BaseModel

from euler_bench.data.dataset import Catalogue
from euler_bench.protocols.cell import Cell
from euler_bench.shipped import CONFIGS


class Words(BaseModel):
    protocol_label: str
    method_label: str
    method_as_named: str = ""  # in a DataFrame
    latex_labels: list[str] = []  # those of the two labels that are written in LaTeX
    built_in: bool = True  # whether the method is one of ours
    corruption: str | None = None  # its kind, which names the axis of its level
    reading: str | None = None  # only where it changed the cell
    reading_description: str = ""
    paper_note: str = ""
    protocol_notes: list[str] = []
    method_notes: list[str] = []
    notes: list[str] = []  # on this cell alone


def words_of(cell: Cell, catalogue: Catalogue) -> Words:
    protocol, method, reading = cell.protocol, cell.method, cell.reading
    is_as_written = not reading and cell.changes.keys() <= {"repeats", "seed"}
    own_note = protocol.method_notes.get(method.name)
    words = Words(
        protocol_label=protocol.label,
        method_label=method.label,
        method_as_named=method.as_named,
        latex_labels=[each.label for each in (protocol, method) if each.latex],
        built_in=method.folder.is_relative_to(CONFIGS),
        corruption=protocol.corruption,
        protocol_notes=list(filter(None, [protocol.note, *catalogue.notes, *_protocol_notes(cell)])),
        method_notes=[method.note] if method.note else [],
        notes=[own_note] if own_note and is_as_written else [],
    )
    if reading:
        words.reading = reading.name
        words.reading_description = (
            reading.description if cell.follows_reading else "altered by further settings"
        )
    return words


def _protocol_notes(cell: Cell) -> list[str]:
    notes, rule = [], cell.protocol.split
    if cell.corruption and not cell.changes.keys() & {"corruption", "level"}:  # a change has its own note
        notes.append(
            f"The test images are corrupted: {cell.corruption.kind}, level {cell.corruption.level:g}."
        )
    if (
        cell.corruption
        and cell.corruption.occluder
        and cell.protocol.occluder
        and "occluder" not in cell.changes
    ):
        notes.append(f"The block shows {cell.protocol.occluder.name}.")
    if rule.is_listed:
        source = f"those of {rule.path.resolve().name}" if rule.path else "given by the script"
        notes.append(f"The splits are {source}.")
    return notes

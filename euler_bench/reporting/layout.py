"""Rows, columns and footnotes, for any format to draw."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby


@dataclass(frozen=True)
class Entry:
    text: str = ""
    marks: tuple[int, ...] = ()  # footnote numbers
    bold: bool = False
    below: bool = False  # significantly below the best


@dataclass(frozen=True)
class Layout:
    title: str
    header: list[Entry]
    groups: list[list[list[Entry]]]  # for each row of the table, its lines: measured, published, difference
    n_labels: int  # how many columns on the left are labels
    footnotes: list[str]  # numbered from 1
    notes: list[str]
    overhead: list[Entry] = field(default_factory=list)  # above the header; equal neighbours are one heading
    kind: str = "main"  # or which side table it is
    caption: str = ""  # for LaTeX, where it is not the title
    label: str = "tab:results"  # for LaTeX
    latex_labels: tuple[str, ...] = ()  # users' text that LaTeX takes as it is

    @property
    def lines(self) -> list[list[Entry]]:
        return [line for group in self.groups for line in group]

    @property
    def spans(self) -> list[tuple[Entry, int]]:
        """Return each heading of `overhead`, with its number of columns."""
        return [(entry, len(list(columns))) for entry, columns in groupby(self.overhead)]

    def narrowed(self, fits: Callable[[Layout], bool]) -> Layout:
        """A side table that is too wide gets each group's label on a line of its own."""
        if self.kind == "main" or self.n_labels != 2 or fits(self):
            return self
        blank = [Entry()] * (len(self.header) - 2)
        groups = [[[group[0][0], *blank], *(line[1:] for line in group)] for group in self.groups]
        return replace(self, header=self.header[1:], groups=groups, n_labels=1)

    def blocks(self, fits: Callable[[Layout], bool]) -> Iterator[Layout]:
        """Columns that do not fit go on in another block. Those of one heading stay together if they can."""
        labels, taken = list(range(self.n_labels)), list[int]()
        data = range(self.n_labels, len(self.header))
        for _, under in groupby(data, self.overhead.__getitem__ if self.overhead else None):
            columns = list(under)
            for unit in [columns] if fits(self._only(labels + columns)) else [[each] for each in columns]:
                if taken and not fits(self._only(labels + taken + unit)):
                    yield self._only(labels + taken)
                    taken = []
                taken += unit
        yield self._only(labels + taken)

    def _only(self, columns: list[int]) -> Layout:
        def pick(line: list[Entry]) -> list[Entry]:
            return line and [line[column] for column in columns]

        groups = [list(map(pick, group)) for group in self.groups]
        return replace(self, header=pick(self.header), overhead=pick(self.overhead), groups=groups)


class Footnotes:
    """Numbers each text once, over as many tables as share it."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def marks(self, notes: Iterable[str]) -> tuple[int, ...]:
        notes = list(dict.fromkeys(map(one_line, notes)))
        self.texts += [note for note in notes if note not in self.texts]
        return tuple(self.texts.index(note) + 1 for note in notes)


def plain_table(
    title: str,
    header: Iterable[str],
    rows: Iterable[Iterable[str]],
    notes: Iterable[str] = (),
    labels: int = 1,
) -> Layout:
    groups = [[[Entry(one_line(text)) for text in row]] for row in rows]
    return Layout(
        one_line(title), [Entry(one_line(text)) for text in header], groups, labels, [], list(notes)
    )


def one_line(text: str) -> str:
    """Users' text may hold line breaks or a terminal's control codes."""
    return " ".join("".join(" " if ord(char) < 32 or char == "\x7f" else char for char in text).split())

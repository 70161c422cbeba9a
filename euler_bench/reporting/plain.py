"""Tables as text for a terminal, and as Markdown."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from tabulate import tabulate

from euler_bench.reporting.layout import Entry, Layout
from euler_bench.reporting.main_table import BELOW, BEST

_MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|&~$#]")
_SPELLINGS = {"±": "+/-", "×": "x", "−": "-", "–": "-", BELOW: "v", "α": "alpha", "γ": "gamma", "σ": "sigma"}


@dataclass(frozen=True)
class Console:
    """Text is wrapped to `width`, and uses only what `encoding` can write."""

    width: int = 100
    encoding: str = "utf-8"

    def text(self, layouts: Sequence[Layout]) -> str:
        """Notes that several tables have, and all footnotes, stand once at the end."""
        notes = [note for layout in layouts for note in layout.notes]
        last = [note for note in dict.fromkeys(notes) if notes.count(note) > 1 and _is_general(note, layouts)]
        parts = []
        for layout in layouts:
            parts += [
                self._wrapped(layout.title),
                *map(self._draw, layout.narrowed(self.fits).blocks(self.fits)),
            ]
            if own := [note for note in layout.notes if note not in last]:
                parts[-1] += "\n" * (1 if last else 2) + self._wrapped(" ".join(own))
        footnotes = max((layout.footnotes for layout in layouts), key=len, default=[])
        ending = [" ".join(last), *(f"[{number}] {note}" for number, note in enumerate(footnotes, 1))]
        parts.append("\n".join(self._wrapped(note) for note in ending if note))
        return "\n\n".join(filter(None, parts)) + "\n" if layouts else ""

    def fits(self, layout: Layout) -> bool:
        return max(map(len, self._draw(layout).splitlines())) <= self.width

    def _wrapped(self, text: str) -> str:
        text = self._writable(text.replace(f"{BEST} marks the best.", "* marks the best."))
        indent = "    " if text.startswith("[") else ""
        return textwrap.fill(text, self.width, subsequent_indent=indent, break_on_hyphens=False)

    def _writable(self, text: str) -> str:
        for sign, spelling in _SPELLINGS.items():
            if not sign.encode(self.encoding, "ignore"):
                text = text.replace(sign, spelling)
        return text.encode(self.encoding, "backslashreplace").decode(self.encoding)

    def _draw(self, layout: Layout) -> str:
        header, *body = (
            [self._writable(_marked(e)) for e in line] for line in (layout.header, *layout.lines)
        )
        widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
        above, start = [], 0
        for entry, count in layout.spans:
            text, room = self._writable(_marked(entry)), sum(widths[start : start + count]) + 2 * (count - 1)
            start += count
            widths[start - 1] += max(0, len(text) - room)
            above.append(text.ljust(room))
        lines = [header, ["-" * width for width in widths], *body]
        padded = [list(map(str.ljust, line, widths, strict=True)) for line in lines]
        return "\n".join("  ".join(line).rstrip() for line in [above, *padded] if line)


def _is_general(note: str, layouts: Sequence[Layout]) -> bool:
    """Whether it holds for every table of its kind, and so needs no place beside any."""
    kind = next(layout for layout in layouts if note in layout.notes).kind
    return note.startswith((BEST, BELOW)) or all(note in each.notes for each in layouts if each.kind == kind)


def _marked(entry: Entry) -> str:
    text = entry.text + ("*" if entry.bold else BELOW if entry.below else "")
    return f"{text} [{','.join(map(str, entry.marks))}]" if entry.marks else text


def as_markdown(layout: Layout) -> str:
    header = list(map(_markdown, layout.header))
    if layout.overhead:  # Markdown has one line of headings
        header = [
            ", ".join(filter(None, pair))
            for pair in zip(map(_markdown, layout.overhead), header, strict=True)
        ]
    grid = tabulate(
        [list(map(_markdown, line)) for line in layout.lines], header, "pipe", disable_numparse=True
    )
    footnotes = [
        f"<sup>{number}</sup> {escape_markdown(note)}" for number, note in enumerate(layout.footnotes, 1)
    ]
    notes = " ".join(map(escape_markdown, layout.notes))
    return "\n\n".join([f"**{escape_markdown(layout.title)}**", grid, notes, *footnotes]) + "\n"


def _markdown(entry: Entry) -> str:
    text = f"**{entry.text}**" if entry.bold else escape_markdown(entry.text) + (BELOW if entry.below else "")
    return f"{text}<sup>{','.join(map(str, entry.marks))}</sup>" if entry.marks else text


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", text)

"""Tables as text for a terminal, and as Markdown."""

import re
import textwrap
from collections.abc import Iterator

from tabulate import tabulate

from euler_bench.reporting.layout import Entry, Layout

_MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|&~$#]")


def as_text(layout: Layout, width: int, encoding: str) -> str:
    """Wrapped to `width`, and using only what `encoding` can write."""
    notes = [*layout.notes, *(f"[{number}] {note}" for number, note in enumerate(layout.footnotes, 1))]
    parts = [
        textwrap.fill(_writable(layout.title, encoding), width),
        *_blocks(layout, width, encoding),
        "\n".join(
            textwrap.fill(_writable(note, encoding), width, subsequent_indent="    ") for note in notes
        ),
    ]
    return "\n\n".join(parts) + "\n"


def _writable(text: str, encoding: str) -> str:
    for sign, spelling in (("±", "+/-"), ("×", "x"), ("−", "-"), ("–", "-")):
        if not sign.encode(encoding, "ignore"):
            text = text.replace(sign, spelling)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _blocks(layout: Layout, width: int, encoding: str) -> Iterator[str]:
    """Columns that do not fit go on in a block below."""
    lines = [layout.header, *(line for group in layout.groups for line in group)]
    texts = [[_writable(_marked(entry), encoding) for entry in line] for line in lines]
    labels = list(range(layout.n_labels))
    columns = [*labels, layout.n_labels]
    for column in range(layout.n_labels + 1, len(layout.header)):
        if max(map(len, _draw(texts, [*columns, column]).splitlines())) > width:
            yield _draw(texts, columns)
            columns = labels.copy()
        columns.append(column)
    yield _draw(texts, columns)


def _draw(texts: list[list[str]], columns: list[int]) -> str:
    header, *body = ([line[column] for column in columns] for line in texts)
    return tabulate(body, header, disable_numparse=True)


def _marked(entry: Entry) -> str:
    return f"{entry.text} [{','.join(map(str, entry.marks))}]" if entry.marks else entry.text


def as_markdown(layout: Layout) -> str:
    body = [list(map(_markdown, line)) for group in layout.groups for line in group]
    grid = tabulate(body, list(map(_markdown, layout.header)), "pipe", disable_numparse=True)
    footnotes = [f"<sup>{number}</sup> {_escape(note)}" for number, note in enumerate(layout.footnotes, 1)]
    notes = " ".join(map(_escape, layout.notes))
    return "\n\n".join([f"**{_escape(layout.title)}**", grid, notes, *footnotes]) + "\n"


def _markdown(entry: Entry) -> str:
    text = f"**{entry.text}**" if entry.bold else _escape(entry.text)
    return f"{text}<sup>{','.join(map(str, entry.marks))}</sup>" if entry.marks else text


def _escape(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", text)

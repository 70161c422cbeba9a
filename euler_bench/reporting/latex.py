"""Tables as LaTeX floats, or as bare tabulars. They need only the booktabs package."""

import re
from collections.abc import Sequence
from dataclasses import replace

from euler_bench.reporting.latex_text import escape
from euler_bench.reporting.layout import Entry, Layout

# The characters that a table may have across a text 12 cm wide, at each size.
_SIZES = ((62, ""), (70, r"\small"), (80, r"\footnotesize"), (92, r"\scriptsize"))
_MOST_LINES = 36
_SIGNED = re.compile(r"[-+]\d+\.\d+( to [-+]\d+\.\d+)?")


def as_latex(layout: Layout) -> str:
    """Return one float, or several if it would not fit a page."""
    layout = layout.narrowed(_fits)
    pages: list[list[list[list[Entry]]]] = [[]]
    for group in layout.groups:
        if pages[-1] and sum(len(each) + 0.5 for each in (*pages[-1], group)) > _MOST_LINES:
            pages.append([])
        pages[-1].append(group)
    first, *rest = (replace(layout, groups=groups) for groups in pages)
    later = [
        replace(each, caption=f"{each.caption or each.title}, continued", label=f"{each.label}-{n}")
        for n, each in enumerate(rest, 2)
    ]
    return "\n".join(map(_float, [first, *later]))


def _fits(layout: Layout) -> bool:
    return _width(layout) <= _SIZES[-1][0]


def _float(layout: Layout) -> str:
    blocks = list(layout.blocks(_fits))
    widest = max(map(_width, blocks))
    size = next((size for most, size in _SIZES if widest <= most), _SIZES[-1][1])
    footnotes = [f"$^{{{number}}}${_escape(note, layout)}" for number, note in enumerate(layout.footnotes, 1)]
    lines = [
        r"% Needs \usepackage{booktabs}. On a page of two columns, make it a table*.",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escape(layout.caption or layout.title, layout)}}}",
        rf"\label{{{layout.label}}}\smallskip",
        *([size + r"\setlength{\tabcolsep}{3pt}"] if size else []),
        "\n\\par\\medskip\n".join(map(_tabular, blocks)),
        r"\par\smallskip\footnotesize\raggedright",
        "\\par\n".join([_escape(" ".join(layout.notes), layout), *footnotes]),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_tabulars(layouts: Sequence[Layout]) -> str:
    """Return them for floats of the user's own. Notes, and what tuning chose, become comments."""
    return "\n".join(
        _as_comments(each) if each.kind == "choices" else _bare_tabular(each) for each in layouts
    )


def _as_comments(layout: Layout) -> str:
    lines = [", ".join(entry.text for entry in line if entry.text) for line in layout.lines]
    return "".join(f"% {line}\n" for line in [f"{layout.title}, and on how many repeats:", *lines])


def _bare_tabular(layout: Layout) -> str:
    def unmarked(line: list[Entry]) -> list[Entry]:
        return [replace(entry, marks=()) for entry in line]

    groups = [list(map(unmarked, group)) for group in layout.groups]
    bare = replace(layout, header=unmarked(layout.header), overhead=unmarked(layout.overhead), groups=groups)
    comments = [r"Needs \usepackage{booktabs}.", layout.title, *layout.notes, *layout.footnotes]
    return "".join(f"% {comment}\n" for comment in comments) + _tabular(bare) + "\n"


def _width(layout: Layout) -> int:
    columns = zip(layout.header, *layout.lines, strict=True)
    return sum(max(len(entry.text) for entry in column) + 1 for column in columns)


def _tabular(layout: Layout) -> str:
    def line(entries: list[Entry]) -> str:
        return " & ".join(_entry(entry, layout) for entry in entries) + r" \\"

    alignment = "l" * layout.n_labels + "c" * (len(layout.header) - layout.n_labels)
    groups = ["\n".join(map(line, group)) for group in layout.groups]
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *_overhead(layout),
        line(layout.header),
        r"\midrule",
        ("\n\\addlinespace\n" if any(len(group) > 1 for group in layout.groups) else "\n").join(groups),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _overhead(layout: Layout) -> list[str]:
    headings, rules, last = [], [], 0
    for entry, count in layout.spans:
        headings.append(rf"\multicolumn{{{count}}}{{c}}{{{_entry(entry, layout)}}}")
        if entry.text:
            rules.append(rf"\cmidrule(lr){{{last + 1}-{last + count}}}")
        last += count
    return [" & ".join(headings) + r" \\", " ".join(rules)] if headings else []


def _entry(entry: Entry, layout: Layout) -> str:
    text = _escape(entry.text, layout)
    if _SIGNED.fullmatch(entry.text):
        text = re.sub(r"[-+]", r"$\g<0>$", text)
    if re.fullmatch(r"[\d.]+ ± [\d.]+", entry.text):
        text = text.replace(" ", r"\,")
    if entry.bold:
        text = rf"\textbf{{{text}}}"
    if entry.below and not entry.marks:  # it takes no room, so that the figures stay in line
        return text + r"\rlap{$^{\dagger}$}"
    marks = [*([r"\dagger"] if entry.below else []), *map(str, entry.marks)]
    return text + (f"$^{{{','.join(marks)}}}$" if marks else "")


def _escape(text: str, layout: Layout) -> str:
    """Escape all but the labels that the user marked as LaTeX, where they stand as words of their own."""
    labels = "|".join(map(re.escape, sorted(layout.latex_labels, key=len, reverse=True)))
    parts = re.split(rf"(?<!\S)({labels})(?![^\s,.;:])", text) if labels else [text]
    return "".join(part if number % 2 else escape(part) for number, part in enumerate(parts))

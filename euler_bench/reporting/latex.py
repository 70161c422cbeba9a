"""Tables as LaTeX floats, or as bare tabulars. They need only the booktabs package."""

import re
import unicodedata
from dataclasses import replace

from euler_bench.reporting.layout import Entry, Layout
from euler_bench.reporting.main_table import BELOW

# pdfLaTeX stops at Greek letters, which this field's labels are full of.
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi "
    "omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega"
)
_GREEK = {
    unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.upper().replace('MBD', 'MD')}"
    ): rf"$\{name}$"
    for name in _GREEK_NAMES.split()
}
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {char: "{" + char + "}" for char in "[]*"}  # after a line break, they would be its arguments
    | {char: f"${char}$" for char in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"±": r"$\pm$", "×": r"$\times$", "−": "$-$", "ℓ": r"$\ell$", "≤": r"$\leq$", "≥": r"$\geq$"}
    | {BELOW: r"$\dagger$"}
    | {chr(ord("₀") + digit): f"$_{digit}$" for digit in range(10)}
    | _GREEK
)


# The characters that a table may have across a text 12 cm wide, at each size.
_SIZES = ((62, ""), (70, r"\small"), (80, r"\footnotesize"), (92, r"\scriptsize"))
_MOST_LINES = 36
_SIGNED = re.compile(r"[-+]\d+\.\d+( to [-+]\d+\.\d+)?")


def as_latex(layout: Layout) -> str:
    """One float, or several if it would not fit a page."""
    layout = layout.narrowed(_fits)
    pages: list[list[list[list[Entry]]]] = [[]]
    for group in layout.groups:
        if pages[-1] and sum(len(each) + 0.5 for each in (*pages[-1], group)) > _MOST_LINES:
            pages.append([])
        pages[-1].append(group)
    first, *rest = (replace(layout, groups=groups) for groups in pages)
    later = [
        replace(each, title=f"{each.title}, continued", name=f"{each.name}-{n}")
        for n, each in enumerate(rest, 2)
    ]
    return "\n".join(map(_float, [first, *later]))


def _fits(layout: Layout) -> bool:
    return _width(layout) <= _SIZES[-1][0]


def _float(layout: Layout) -> str:
    def escape(text: str) -> str:
        return _escape(text, layout)

    blocks = list(layout.blocks(_fits))
    widest = max(map(_width, blocks))
    size = next((size for most, size in _SIZES if widest <= most), _SIZES[-1][1])
    footnotes = [f"$^{{{number}}}${escape(note)}" for number, note in enumerate(layout.footnotes, 1)]
    # LaTeX gives the float a number of its own.
    caption = re.sub(r"^(Table \d+): (.*)", r"\2, after \1 of Liu et al.", layout.title)
    lines = [
        r"% Needs \usepackage{booktabs}. On a page of two columns, make it a table*.",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape(caption)}}}",
        r"\label{tab:" + re.sub(r"[^A-Za-z0-9_-]+", "-", layout.name) + r"}\smallskip",
        *([size + r"\setlength{\tabcolsep}{3pt}"] if size else []),
        "\n\\par\\medskip\n".join(map(_tabular, blocks)),
        r"\par\smallskip\footnotesize\raggedright",
        "\\par\n".join([" ".join(map(escape, layout.notes)), *footnotes]),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_tabular(layout: Layout) -> str:
    """For a float of the user's own. The notes become comments, for its caption."""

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
    """All but the labels that the user marked as LaTeX, where they stand as words of their own."""
    labels = "|".join(map(re.escape, sorted(layout.latex_labels, key=len, reverse=True)))
    parts = re.split(rf"(?<!\S)({labels})(?![^\s,.;:])", text) if labels else [text]
    return "".join(
        part if number % 2 else unicodedata.normalize("NFC", part).translate(_ESCAPES).replace("--", "-{}-")
        for number, part in enumerate(parts)
    )

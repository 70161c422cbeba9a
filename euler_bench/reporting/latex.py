"""Tables as LaTeX floats. They need only the booktabs package."""

import re
import unicodedata

from euler_bench.reporting.layout import Entry, Layout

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
    | _GREEK
)


def as_latex(layout: Layout) -> str:
    alignment = "l" * layout.n_labels + "c" * (len(layout.header) - layout.n_labels)
    groups = ["\n".join(map(_line, group)) for group in layout.groups]
    footnotes = [f"$^{{{number}}}${_escape(note)}" for number, note in enumerate(layout.footnotes, 1)]
    # LaTeX gives the float a number of its own.
    caption = re.sub(r"^(Table \d+): (.*)", r"\2, after \1 of Liu et al.", layout.title)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escape(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _line(layout.header),
        r"\midrule",
        ("\n\\addlinespace\n" if layout.n_labels > 1 else "\n").join(groups),
        r"\bottomrule",
        r"\end{tabular}",
        r"\par\smallskip\footnotesize\raggedright",
        "\\par\n".join([" ".join(map(_escape, layout.notes)), *footnotes]),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _line(entries: list[Entry]) -> str:
    return " & ".join(map(_entry, entries)) + r" \\"


def _entry(entry: Entry) -> str:
    text = _escape(entry.text)
    if text.startswith("-"):
        text = "$-$" + text[1:]
    if entry.bold:
        text = rf"\textbf{{{text}}}"
    return text + (f"$^{{{','.join(map(str, entry.marks))}}}$" if entry.marks else "")


def _escape(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_ESCAPES).replace("--", "-{}-")

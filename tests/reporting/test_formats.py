import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from euler_bench.reporting.formats import render
from euler_bench.reporting.plain import Console
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table, View
from euler_bench.shipped import FORMATS

AWKWARD = r"=a_b & 5% #1 {x} ~^\ | <i>*γ*</i> [é] $"
SYMBOLS = ("".join(map(chr, range(0x391, 0x3CA))).replace("\u03a2", ""), "ℓ∞ ≈ ℓ₂ ≤ x² → ℝ", "☃ ✓ ⊆ ά")


def cell(method, mean, protocol="Set", **fields):
    names = {"protocol": protocol, "protocol_label": protocol, "method": method, "method_label": method}
    return Summary(**names, preprocess="pca", fingerprint="", mean=mean, std=0.5, **fields)


def tables(*cells):
    return [Table("t", "Title", cells)]


PAPER = tables(cell("A", 80, paper_mean=81.25, paper_std=1, difference=-1.25), cell("B", 90))
ODD = tables(
    cell(AWKWARD, 80, "[1] first", method_notes=[AWKWARD], paper_mean=81, paper_std=1, difference=-1),
    cell("B", None, "[2] second", failure="line\nbreak \x1b[2J"),
    cell("B", 70, "*third"),
)


def test_the_papers_figure_and_the_difference_go_under_ours():
    assert [" ".join(line.split()) for line in render(PAPER).splitlines()[4:7]] == [
        "Set, pca measured 80.00 ± 0.50 90.00 ± 0.50*",
        "paper 81.25 ± 1.00",
        "diff. -1.25",
    ]
    for name in FORMATS:
        assert "81.25" in render(PAPER, name)
        assert "1.25" not in render([PAPER[0].seen_as(View(no_paper=True))], name)


def test_only_the_best_is_bold():
    assert render(PAPER, "latex").count(r"\textbf") == render(PAPER, "latex").count(r"\textbf{90.00") == 1
    assert "**90.00" in render(PAPER, "markdown")
    assert "**80.00" not in render(PAPER, "markdown")


def test_many_columns_fit_a_narrow_ascii_terminal():
    text = render(tables(*(cell(f"Méthode {n}", 70 + n) for n in range(12))), "text", Console(80, "ascii"))
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 80
    assert all(text.count(f"{70 + n}.00 +/- 0.50") == 1 for n in range(12))


def test_a_failure_is_a_footnote_without_control_codes():
    text = render(ODD)
    assert "failed [2]" in text
    assert "[2] B failed: line break [2J." in text


def test_a_label_never_becomes_a_formula_but_numbers_stay_numbers():
    row = next(csv.DictReader(io.StringIO(render(ODD, "csv"))))
    assert row["method"] == row["method_label"] == "'" + AWKWARD
    assert float(row["difference"]) == -1


def test_a_label_stays_text_in_markdown():
    html = MarkdownIt().enable("table").render(render(ODD, "markdown"))
    assert (
        AWKWARD.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") + "<sup>1</sup></th>" in html
    )
    assert html.count("</th>") == 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    body = render([*PAPER, *ODD, *tables(*(cell(text, 50) for text in SYMBOLS))], "latex")
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}" + f"\n{body}\\end{{document}}"
    (tmp_path / "t.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout

import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from euler_bench.reporting import formats
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table, View

AWKWARD = r"=a_b & 5% #1 {x} ~^\ | <i>*γ*</i> [é] $"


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
    assert [" ".join(line.split()) for line in formats.text(PAPER).splitlines()[4:7]] == [
        "Set, pca measured 80.00 ± 0.50 90.00 ± 0.50*",
        "paper 81.25 ± 1.00",
        "diff. -1.25",
    ]
    for _, render in formats.FORMATS.values():
        assert "81.25" in render(PAPER)
        assert "1.25" not in render([PAPER[0].seen_as(View(no_paper=True))])


def test_only_the_best_is_bold():
    assert formats.latex(PAPER).count(r"\textbf") == formats.latex(PAPER).count(r"\textbf{90.00") == 1
    assert "**90.00" in formats.markdown(PAPER)
    assert "**80.00" not in formats.markdown(PAPER)


def test_many_columns_fit_a_narrow_ascii_terminal():
    text = formats.text(tables(*(cell(f"Méthode {n}", 70 + n) for n in range(12))), 80, "ascii")
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 80
    assert all(text.count(f"{70 + n}.00 +/- 0.50") == 1 for n in range(12))


def test_a_failure_is_a_footnote_without_control_codes():
    text = formats.text(ODD)
    assert "failed [2]" in text
    assert "[2] B failed: line break [2J" in text


def test_a_label_never_becomes_a_formula_but_numbers_stay_numbers():
    row = next(csv.DictReader(io.StringIO(formats.csv_rows(ODD))))
    assert row["method"] == row["method_label"] == "'" + AWKWARD
    assert float(row["difference"]) == -1


def test_a_label_stays_text_in_markdown():
    html = MarkdownIt().enable("table").render(formats.markdown(ODD))
    assert (
        AWKWARD.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") + "<sup>1</sup></th>" in html
    )
    assert html.count("</th>") == 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    body = formats.latex(PAPER + ODD + [ODD[0].seen_as(View(no_paper=True))])
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}" + f"\n{body}\\end{{document}}"
    (tmp_path / "t.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout

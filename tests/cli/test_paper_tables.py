"""The table that a paper needs: several data sets and sizes, methods down the side, marks and times."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from generated_sets import labelled_images

RUN = (
    "run",
    "digits",
    "faces.npz",
    "--train-per-class",
    "3,4",
    "--train-per-class",
    6,
    "--preprocess",
    "pca",
)
RUN += (
    "--repeats",
    4,
    "--method",
    "nn",
    "--method",
    r"latex:$\ell_2$ CRC=crc",
    "--method",
    "A_b=chance.yaml",
)


@pytest.fixture
def bench(bench):
    np.savez(bench.folder / "faces.npz", **dict(zip("Xy", labelled_images(5, 12, (8, 8)), strict=True)))
    bench.write("chance.yaml", "estimator: sklearn.dummy:DummyClassifier")
    return bench


def test_methods_go_down_the_side_with_the_best_and_the_significantly_worse_marked(bench):
    cells = bench.cells(*RUN)
    assert [cell["n_train"] for cell in cells[::3]] == [30, 40, 60, 15, 20, 30]
    lines = bench(*RUN, "--transpose", "--format", "markdown").stdout.splitlines()
    header, _, *body = [
        [text.strip() for text in line.split("|")[2:-1]] for line in lines if line.startswith("|")
    ]
    assert [text.split(", ")[-1] for text in header] == ["3 a class", "4 a class", "6 a class"] * 2
    for column, texts in enumerate(zip(*body, strict=True)):
        row = cells[3 * column : 3 * column + 3]
        best = max(row, key=lambda cell: cell["mean"])
        for cell, text in zip(row, texts, strict=True):
            p = {each["against"]: each["p_holm"] for each in cell["comparisons"]}.get(best["method"]) or 1
            assert f"{cell['mean']:.2f} ± {cell['std']:.2f}" in text
            assert text.startswith("**") == (cell["mean"] == best["mean"])
            assert ("†" in text) == (p < 0.05)
    assert all("†" in text for text in body[2][:3])


def test_latex_has_a_label_and_groups_and_takes_only_marked_labels_as_latex(bench):
    latex = bench(*RUN, "--transpose", "--stats", "--format", "latex").stdout
    tabular = bench(*RUN, "--transpose", "--format", "tabular").stdout
    assert len(set(re.findall(r"\\label\{(.*?)\}", latex))) == 2
    assert (tabular.count(r"\multicolumn{3}"), tabular.count(r"\begin{")) == (2, 1)
    assert r"$\ell_2$ CRC &" in tabular
    assert r"A\_b &" in tabular
    assert not re.search(r"[& ]-\d", latex)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_takes_a_float_and_a_tabular(bench):
    body = "\n".join(
        bench(*RUN, "--transpose", "--stats", "--format", name).stdout for name in ("latex", "tabular")
    )
    bench.write(
        "p.tex", rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "p.tex"]
    subprocess.run(command, cwd=bench.folder, check=True, capture_output=True, input=b"")


def test_pairs_come_only_when_asked_and_include_all_of_a_losing_users(bench):
    assert "Paired" not in bench(*RUN).stdout
    pairs = [line for line in bench(*RUN, "--stats").stdout.splitlines() if " − " in line]
    assert sum("A_b" in line for line in pairs) == 12


def test_one_class_under_two_labels_is_an_ablation(bench):
    methods = [
        word
        for label in ("One", "k=9")
        for word in ("--method", f"{label}=sklearn.neighbors:KNeighborsClassifier")
    ]
    settings = ("--set", "One.n_neighbors=1", "--set", "k=9.n_neighbors=9", "--preprocess", "pca")
    one, nine = bench.cells("run", "digits", *methods, *settings, "--repeats", 2)
    assert (one["settings"]["n_neighbors"], nine["settings"]["n_neighbors"]) == (1, 9)
    assert one["mean"] > nine["mean"]


def test_times_are_seconds_to_fit_and_milliseconds_a_test_image(bench):
    source = """import time
class Slow:
    def fit(self, X, y): time.sleep(0.4)
    def predict(self, X): time.sleep(0.03 * len(X)); return [0] * len(X)
"""
    bench.write("slow.py", source)
    run = ("run", "faces.npz", "--method", "slow.py:Slow", "--repeats", 1, "--preprocess", "none")
    text = bench(*run, "--show", "time").stdout
    fit, test = (float(re.search(rf"{words} +(\S+)", text)[1]) for words in ("fit, s", "test, ms"))
    assert 0.4 <= fit < 30 <= test < 900


def test_the_papers_tables_are_short_and_each_footnote_stands_once(bench):
    lines = bench("table", "--all", "--reference").stdout.splitlines()
    footnotes = [line.partition(" ")[2] for line in lines if line.startswith("[")]
    assert len(lines) < 85
    assert len(footnotes) == len(set(footnotes)) > 1


def test_long_pairs_keep_their_columns_together_and_go_on_in_another_float(bench):
    more = [word for n in "12" for word in ("--method", f"A method of mine, number {n}=chance.yaml")]
    floats = bench(*RUN, *more, "--stats", "--format", "latex").stdout.split(r"\begin{table}")
    pairs = [each for each in floats if "Paired differences" in each]
    assert len(pairs) > 1
    assert all(each.count(r"\begin{tabular}") == 1 and each.count(r"\\") < 40 for each in pairs)

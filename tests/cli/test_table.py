import pytest
from generated_sets import column_major, labelled_images, write_mat
from small_papers import changed_tables

from euler_bench import shipped
from euler_bench.protocols.paper import shipped_plans


def test_a_table_prints_the_rows_that_it_has_data_for(bench):
    images, labels = labelled_images(20, 72, (32, 32))
    write_mat(
        bench.folder / "datasets/coil20/COIL20.mat", fea=column_major(images) / 255, gnd=labels[:, None]
    )
    command = ("table", "--all", "--method", "src", "--add-method", "Mine=nn", "--repeats", 1, "--jobs", 1)
    result = bench(*command, status=3)
    assert "Table 5" in result.stdout
    assert "Table 3" not in result.stdout
    assert "98.71 ± 0.77" in result.stdout
    assert "Not the paper's protocol" in result.stdout
    assert "Left out for want of data: PIE; LFWCrop." in " ".join(result.stdout.split())
    assert result.stderr.count("data fetch lfwcrop") == 1
    assert "98.71 ± 0.77" not in bench(*command, "--skip-missing", "--no-paper").stdout

    cells = bench.cells(*command, "--skip-missing")
    assert [(c["protocol"], c["method_label"], c["paper_mean"], c["comparable"]) for c in cells[4:]] == [
        ("coil20", "SRC", 99.05, True),
        ("coil20", "Mine", None, False),
        ("coil20-36", "SRC", None, False),
        ("coil20-36", "Mine", None, False),
    ]
    assert cells[4]["difference"] == pytest.approx(cells[4]["mean"] - 99.05)

    summary = bench("table", "summary", *command[2:], "--skip-missing", "--format", "latex")
    assert "Computing" not in summary.stderr
    assert "COIL-20, downsample & measured" in summary.stdout


def test_with_no_data_json_is_still_a_list(bench):
    assert bench.cells("table", 3, status=3) == []


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["3", "--train-per-class", 3], "fixed, not drawn at random"),
        (["7"], "no table '7'"),
        (["3", "--preprocess", "none"], "leaves none"),
        (["--all", "--reference", "--seed", 1], "no option that changes"),
        (["--all", "--reference", "--add-method", "a:B"], "no option that changes"),
        (["--all", "--save-reference", "here", "--repeats", 1], "plain, full run"),
        (["3", "--save-reference", "here"], "plain, full run"),
    ],
)
def test_a_mistake_is_named(bench, args, words):
    assert words in bench.error("table", *args)


def test_a_run_with_data_missing_is_not_saved_as_the_reference(bench):
    bench("table", "--all", "--save-reference", "here", status=3)
    assert not (bench.folder / "here").exists()


def test_reference_results_equal_the_run_that_made_them_and_say_what_they_are(bench, monkeypatch):
    monkeypatch.setattr(shipped, "REFERENCE", bench.folder / "reference")
    small = {
        "protocols": ["digits"],
        "methods": ["nn", "crc"],
        "vary": [],
        "published": {"nn": 90, "crc": 50, "Theirs": 99},
        "also": {},
    }
    with changed_tables(
        bench.folder / "papers", dict.fromkeys(shipped_plans(), small | {"preprocess": "pca", "set": {}})
    ):
        scores = bench.cells("table", "papers", "--save-reference", "reference", "--jobs", 1)
        fresh, stored = bench.cells("table", 3), bench.cells("table", 3, "--reference")
        assert stored == [cell | {"source": cell["source"].replace("run", "reference")} for cell in fresh]
        assert bench.cells("table", "papers", "--reference") == scores
        for format_name in ("text", "markdown", "latex"):
            text = bench("table", "papers", "--reference", "--format", format_name, "--out", "unused").stdout
            assert "not a fresh run" in " ".join(text.split())
    close = sum(abs(cell["difference"]) <= 2 for cell in fresh[:2])
    assert {
        "paper": "yin-2020",
        "cite": "Yin and Wu (2020)",
        "cells": 3,
        "claimed": 1,
        "compared": 2,
        "reproduced": close,
    } in scores
    assert "not a fresh run" in (bench.folder / "reference" / "table-3.md").read_text(encoding="utf-8")
    assert not (bench.folder / "unused").exists()


def test_every_shipped_table_can_be_planned_and_every_papers_has_reference_results(bench):
    assert bench.cells("table", *shipped_plans(), status=3) == []
    for line in bench.cells("table", "papers", "--reference"):
        assert line["cells"] >= line["compared"] >= line["reproduced"] > 0

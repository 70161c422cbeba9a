"""Paired differences, corruptions and tuning, through the real command."""

import csv
import io
import json

import numpy as np
import pytest

QUICK = ("run", "digits", "--preprocess", "none", "--jobs", 1)
SPY = """
import hashlib, warnings
import numpy as np
from sklearn.base import BaseEstimator

class Spy(BaseEstimator):
    def __init__(self, tag="its own"):
        self.tag = tag
    def fit(self, X, y):
        self.seen = hashlib.sha256(X).hexdigest()
    def predict(self, X):
        warnings.warn(f"{self.seen} {hashlib.sha256(X).hexdigest()}")
        return np.zeros(len(X), int)
"""


def test_a_users_method_is_compared_in_every_format(bench):
    command = (*QUICK, "--method", "nn", "--add-method", "A_b=sklearn.naive_bayes:GaussianNB", "--stats")
    ours, theirs = bench.cells(*command)
    differences = np.subtract(theirs["accuracies"], ours["accuracies"])
    (comparison,) = theirs["comparisons"]
    assert (comparison["against"], comparison["test"]) == ("nn", "two-way")
    assert comparison["difference"] == pytest.approx(differences.mean())
    assert comparison["low"] < differences.mean() < comparison["high"] < 0
    assert ours["low"] < ours["mean"] < ours["high"]
    tables = bench.folder / "results" / "tables"
    rows = list(
        csv.DictReader(io.StringIO((tables / "digits-none-nn-A_b-stats.csv").read_text(encoding="utf-8")))
    )
    assert [json.loads(row["comparisons"]) for row in rows] == [ours["comparisons"], theirs["comparisons"]]
    for suffix in ("txt", "md", "tex"):
        assert f"{-comparison['high']:.2f}" in (tables / f"digits-none-nn-A_b-stats.{suffix}").read_text(
            encoding="utf-8"
        )
    assert "Paired" not in bench(*command[:-1]).stdout


def test_every_method_and_preprocessing_gets_the_same_corrupted_test_images(bench):
    bench.write("spy.py", SPY)
    for name in ("one", "other"):
        bench.write(f"{name}.yaml", f"estimator: spy:Spy\ntakes: images\nparameters: {{tag: {name}}}")
    command = (
        "run",
        "digits",
        "--repeats",
        1,
        "--set",
        "pixels=64",
        "--method",
        "one.yaml",
        "--method",
        "other.yaml",
    )

    def seen(out, *options):
        bench(*command, "--out", out, *options)
        records = bench.records(out)
        assert len(records) == 4
        (warning,) = {warning for record in records.values() for warning in record["warnings"]}
        return warning.split()[1:]

    block = ("--set", "corruption=block", "--set", "level=0.3")
    clean, corrupted = seen("a", "--jobs", 1), seen("b", "--jobs", 1, *block)
    assert corrupted[0] == clean[0]
    assert corrupted[1] != clean[1]
    assert seen("c", "--jobs", 2, *block) == corrupted
    assert all(r["corruption"] == {"kind": "block", "level": 0.3} for r in bench.records("b").values())
    assert "Computing" not in bench(*command, "--out", "a", *block[:3], "level=0").stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--set", "corruption=block"], "needs a level"),
        (["--set", "level=0.3"], "corruption=pixels"),
        (["--set", "corruption=blocks", "--set", "level=0.3"], "Did you mean 'block'"),
        (["--set", "corruption=block", "--set", "level=30"], "less than or equal to 1"),
    ],
)
def test_a_mistake_is_named_before_any_work(bench, options, words):
    assert words in bench.error(*QUICK, *options)
    assert not bench.record_files()


def test_a_tuned_method_records_its_choice_and_predicts_as_that_choice_does(bench):
    entry = "estimator: sklearn.neighbors:KNeighborsClassifier\ncandidates: {n_neighbors: [150, 3], p: [2]}"
    bench.write("knn.yaml", entry)
    command = (*QUICK, "--method", "knn.yaml")
    (tuned,), (fixed,) = (
        bench.cells(*command),
        bench.cells(*command, "--set", "n_neighbors=3", "--set", "p=2"),
    )
    assert tuned["chosen"] == [{"n_neighbors": 3, "p": 2}] * 5
    assert (fixed["chosen"], fixed["accuracies"]) == ([], tuned["accuracies"])
    record = bench.records()[tuned["records"][0]]
    assert record["tuning"]["scores"][0] < record["tuning"]["scores"][1]
    assert record["resolved_parameters"]["n_neighbors"] == 3
    assert "n_neighbors=3, p=2  5 of 5" in bench(*command).stdout


@pytest.mark.parametrize(
    ("candidates", "words"),
    [
        ("[1, 2]", "as in alpha: [0.1, 1]"),
        ("{alpha: []}", "has no values"),
        (json.dumps({name: list(range(100)) for name in "abcdef"}), "over 100"),
    ],
)
def test_bad_candidates_are_named(bench, candidates, words):
    bench.write("mine.yaml", f"estimator: euler_bench:SRC\ncandidates: {candidates}")
    assert words in bench.error(*QUICK, "--method", "mine.yaml")


def test_the_demo_has_two_different_rows_and_finds_the_difference_that_it_shows(bench):
    cells = bench.cells("run", "digits", "--method", "src", "--method", "euler-src")
    assert [cell["dimensions"] for cell in cells] == [[36] * 5] * 4
    assert len({cell["mean"] for cell in cells}) == 4
    assert [bool(cell["notes"]) for cell in cells] == [False, True] * 2
    (comparison,) = cells[1]["comparisons"]
    assert -11 < comparison["low"] < comparison["high"] < -4


def test_tables_and_records_state_the_axes_and_pixels_really_used(bench):
    sizes = ("--train-per-class", 2, "--repeats", 1, "--set", "pixels=400", "--add-method", "rsr-regions")
    cells = bench.cells("run", "digits", *sizes)
    assert [cell["dimensions"] for cell in cells] == [[20], [20], [20], [], [64], [64], [64], [64]]
    assert bench.records()[cells[2]["records"][0]]["dimensions"] == 20
    text = " ".join(bench("run", "digits", *sizes).stdout.split())
    assert "PCA keeps 20 axes. Downsampling leaves 64 pixels." in text
    assert "fewer axes than were asked for" in text

"""Paired differences, corruptions, devices and tuning, through the real command."""

import csv
import io
import json

import numpy as np
import pytest
from scipy import stats

QUICK = ("run", "digits", "--preprocess", "none", "--jobs", 1)
SPY = """
import hashlib, warnings
import numpy as np
from sklearn.base import BaseEstimator

class Spy(BaseEstimator):
    def __init__(self, device="its own"):
        self.device = device
    def fit(self, X, y):
        self.seen = hashlib.sha256(X).hexdigest()
    def predict(self, X):
        warnings.warn(f"{self.seen} {hashlib.sha256(X).hexdigest()}")
        return np.zeros(len(X), int)
"""


def test_a_users_method_is_compared_in_every_format(bench):
    command = (*QUICK, "--method", "nn", "--add-method", "A_b=sklearn.naive_bayes:GaussianNB")
    ours, theirs = bench.cells(*command)
    differences = np.subtract(theirs["accuracies"], ours["accuracies"])
    error = differences.std(ddof=1) * (1 / 3 + 1497 / 300) ** 0.5
    (comparison,) = theirs["comparisons"]
    assert comparison["against"] == "nn"
    assert (comparison["low"], comparison["high"]) == pytest.approx(
        stats.t.interval(0.95, 2, differences.mean(), error)
    )
    assert ours["low"] < ours["mean"] < ours["high"]
    tables = bench.folder / "results" / "tables"
    rows = list(csv.DictReader(io.StringIO((tables / "digits.csv").read_text(encoding="utf-8"))))
    assert [json.loads(row["comparisons"]) for row in rows] == [ours["comparisons"], theirs["comparisons"]]
    for suffix in ("txt", "md", "tex"):
        assert f"{comparison['high']:+.2f}" in (tables / f"digits.{suffix}").read_text(encoding="utf-8")
    assert "Paired" not in bench(*QUICK, "--method", "nn").stdout


def test_every_method_and_preprocessing_gets_the_same_corrupted_test_images(bench):
    bench.write("spy.py", SPY)
    for name in ("one", "other"):
        bench.write(f"{name}.yaml", f"estimator: spy:Spy\ntakes: images\nparameters: {{device: {name}}}")
    command = ("run", "digits", "--repeats", 1, "--method", "one.yaml", "--method", "other.yaml")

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
        (["--device", "cuda:99"], "--device cuda:99"),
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
    assert tuned["chosen"] == [{"n_neighbors": 3, "p": 2}] * 3
    assert (fixed["chosen"], fixed["accuracies"]) == ([], tuned["accuracies"])
    record = bench.records()[tuned["records"][0]]
    assert record["tuning"]["scores"][0] < record["tuning"]["scores"][1]
    assert record["resolved_parameters"]["n_neighbors"] == 3
    assert "n_neighbors=3, p=2  3 of 3" in bench(*command).stdout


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

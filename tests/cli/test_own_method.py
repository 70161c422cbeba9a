import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK = ("run", "digits", "--preprocess", "pca", "--repeats", 1, "--jobs", 1)

NEIGHBOURS = """
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from helper import K
print("chatter")
pipeline = make_pipeline(Normalizer(), KNeighborsClassifier(K))
"""

FAULTY = """
import os, sys

class Raises:
    def fit(self, X, y):
        raise RuntimeError("no luck")

class Crashes:
    def fit(self, X, y):
        os._exit(9)

class Exits:
    def fit(self, X, y):
        sys.exit("bye")

class Short:
    def fit(self, X, y): pass
    def predict(self, X): return [0]
"""


def test_the_worked_examples(bench):
    cells = bench.cells("run", EXAMPLES / "few-digits.yaml", "--jobs", 1)
    assert [cell["method_label"] for cell in cells] == ["NN", "Nearest subspace", "Ridge"]
    assert cells[1]["mean"] > 85
    spec = f"Ours={EXAMPLES / 'nearest_subspace.py'}:NearestSubspace"
    (cell,) = bench.cells(*QUICK, "--method", spec, "--set", "rank=7")
    assert (cell["method_label"], cell["paper_mean"]) == ("Ours", None)
    assert bench.records()[cell["records"][0]]["resolved_parameters"] == {"rank": 7}


def test_a_pipeline_in_the_working_folder_gets_the_same_splits_and_is_rerun_once_edited(bench):
    bench.write("mine.py", NEIGHBOURS)
    bench.write("helper.py", "K = 1")
    command = (*QUICK, "--method", "nn", "--add-method", "mine:pipeline")
    ours, theirs = bench.cells(*command)
    assert theirs["accuracies"] == ours["accuracies"]
    assert "Computing" not in bench(*command).stderr
    bench.write("helper.py", "K = 9")
    assert bench.cells(*command)[1]["accuracies"] != ours["accuracies"]


def test_two_methods_may_have_modules_of_the_same_name(bench):
    for folder, neighbours in (("a", 1), ("b", 9)):
        bench.write(f"{folder}/model.py", NEIGHBOURS)
        bench.write(f"{folder}/helper.py", f"K = {neighbours}")
    cells = bench.cells(*QUICK, "--method", "A=a/model.py:pipeline", "--method", "B=b/model.py:pipeline")
    used = [bench.records()[cell["records"][0]]["resolved_parameters"] for cell in cells]
    assert [parameters["kneighborsclassifier__n_neighbors"] for parameters in used] == [1, 9]


def test_failing_methods_are_marked_with_the_cause_and_the_others_finish(bench):
    bench.write("bad.py", FAULTY)
    bench.write("broken.py", "def (")
    bench.write("json.py", "class Taken: pass")
    bench.write("typo.yaml", "{estimator: 'euler_bench:SRC', parameters: {alhpa: 1}}")
    causes = {
        "typo.yaml": "has no 'alhpa'. Did you mean 'alpha'?",
        "bad:Raises": "RuntimeError: no luck (bad.py, line 6)",
        "bad:Crashes": "status 9",
        "bad:Exits": "SystemExit: bye",
        "bad:Short": "not one label each",
        "bad:Absent": "no attribute 'Absent'",
        "broken:Model": "SyntaxError",
        "json:Taken": "Rename your file",
    }
    named = [word for method in (*causes, "nn") for word in ("--method", method)]
    result = bench(*QUICK, *named, "--format", "json", status=4)
    *failed, good = json.loads(result.stdout)
    for cell, cause in zip(failed, causes.values(), strict=True):
        assert cell["mean"] is None
        assert cause in cell["failure"]
        assert cause in result.stderr
    assert good["mean"] > 90
    assert list(bench.records()) == good["records"]

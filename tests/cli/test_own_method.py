import json
import re
from pathlib import Path

import pytest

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


EDITS_THE_PATH = """
import importlib, runpy, sys
from pathlib import Path
from sklearn.neighbors import KNeighborsClassifier

LIB = Path(__file__).parent / "lib"
{top}

class Model(KNeighborsClassifier):
    def fit(self, X, y):
        {inside}
        self.n_neighbors = K
        return super().fit(X, y)
"""
IMPORT = "sys.path.insert(0, str(LIB)); from helper import K"


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        (IMPORT, "pass"),
        ("", IMPORT),
        ("sys.path.append(str(LIB))", "K = importlib.import_module('hel' + 'per').K"),
        ("", "K = runpy.run_path(str(LIB / 'helper.py'))['K']"),
    ],
    ids=["at the top", "in fit", "by a computed name", "by runpy"],
)
def test_a_method_that_edits_the_import_path_works_and_is_rerun_once_edited(bench, top, inside):
    for folder, neighbours in (("a", 1), ("b", 40)):
        bench.write(f"{folder}/mine.py", EDITS_THE_PATH.format(top=top, inside=inside))
        bench.write(f"{folder}/lib/helper.py", f"K = {neighbours}")
    methods = ("--method", "A=a/mine.py:Model", "--method", "B=b/mine.py:Model", "--method", "nn")
    command = (*QUICK, *methods, "--repeats", 2, "--set", "A.p=2", "--set", "B.p=2", "--format", "json")

    def run(computed):
        result = bench(*command)
        assert re.findall(r"Computing (\d+)", result.stderr) == computed
        return [cell["accuracies"] for cell in json.loads(result.stdout)]

    first, second, _ = before = run(["6"])
    assert first != second
    assert run([]) == before
    bench.write("a/lib/helper.py", "K = 40")
    assert run(["2"])[:2] == [second, second]
    assert run([])[0] == second
    bench.write("a/lib/helper.py", "K = 1")
    assert run([]) == before
    assert not any(bench.folder.name in path.read_text(encoding="utf-8") for path in bench.record_files())

"""A class that exists only in a script with no guard, or in a real Jupyter kernel."""

import json
import os
import subprocess
import sys

import pytest
from jupyter_client import KernelManager

pytestmark = pytest.mark.slow

CLASS = """
import os, time, warnings
from sklearn.neighbors import KNeighborsClassifier

SETTINGS = {{"k": {k}, "words": {{"a", "b", "c", "d"}}}}

def neighbours():
    return SETTINGS["k"] + {more}

class Mine(KNeighborsClassifier):
    def fit(self, X, y):
        warnings.warn(str(os.getpid()))
        time.sleep(0.3)
        self.n_neighbors = neighbours()
        return super().fit(X, y)
"""
CALL = """
import json, euler_bench as eb
frame = eb.run("digits", methods={"Ours": Mine()}, preprocess="pca", repeats=6, jobs=2)
print(json.dumps([list(frame.record), list(frame.accuracy)]))
"""
JITTED = """
import time
import numba, numpy as np

def slow_to_compile(): ...

@numba.extending.overload(slow_to_compile)
def _():
    time.sleep(3)
    return lambda: 0

class Mine:
    def fit(self, X, y):
        numba.njit(lambda: slow_to_compile())()
    def predict(self, X):
        time.sleep(0.2)
        return np.zeros(len(X), int)
"""


def check_definitions(bench, run):
    """`run` takes code and returns what it prints."""

    def results(prefix="", **values):
        return json.loads(run(prefix + CLASS.format(**values) + CALL))

    keys, accuracies = first = results(k=1, more=0)
    records = bench.records()
    assert len({record["warnings"][0] for record in records.values()}) == 2, "both cores"
    assert all(record["fit_seconds"] >= 0.3 for record in records.values())
    assert results("\n# the same class, further down\n", k=1, more=0) == first
    assert bench.records() == records
    by_global, by_function = results(k=41, more=0), results(k=1, more=40)
    assert len({*keys, *by_global[0], *by_function[0]}) == 18
    assert by_global[1] == by_function[1] != accuracies
    (run_file,) = bench.folder.glob("results/runs/*.json")
    assert "self.n_neighbors = neighbours()" in str(json.loads(run_file.read_bytes())["sources"])


def run_script(bench, code):
    script = bench.write("study.py", code)
    return subprocess.check_output([sys.executable, script], cwd=bench.folder, env=bench.env, timeout=300)


def test_in_a_script(bench):
    check_definitions(bench, lambda code: run_script(bench, code))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_in_a_jupyter_kernel(bench):
    manager = KernelManager(ip="127.0.0.1")
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(
        cwd=bench.folder, env=bench.env | {"IPYTHONDIR": os.fspath(bench.folder / ".ipython")}
    )
    client = manager.client()
    client.start_channels()

    def run_cell(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=300)
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(m["content"]["text"] for m in messages if m["content"].get("name") == "stdout")

    try:
        client.wait_for_ready(timeout=120)
        check_definitions(bench, run_cell)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    "use",
    [
        "from helper import Mine",
        "from helper import Mine as Base\nclass Mine(Base): pass",
        "def Mine():\n    class Lazy(KNN):\n        def fit(self, X, y):\n            import helper\n"
        "            self.n_neighbors = helper.neighbours()\n"
        "            return super().fit(X, y)\n    return Lazy()",
    ],
    ids=["imported", "a base class", "imported in fit"],
)
def test_an_edit_to_a_module_beside_the_script_is_seen(bench, use):
    code = f"from sklearn.neighbors import KNeighborsClassifier as KNN\n{use}\n{CALL}".replace(
        "repeats=6", "repeats=1"
    )
    found = []
    for k in (1, 41, 1):
        bench.write("helper.py", CLASS.format(k=k, more=0))
        found.append(json.loads(run_script(bench, code)))
    assert found[0] == found[2]
    assert found[0][1] != found[1][1]


def test_times_leave_out_compiling(bench):
    bench.write("jitted.py", JITTED)
    (cell,) = bench.cells("run", "digits", "--method", "jitted:Mine", "--preprocess", "none", "--repeats", 1)
    (record,) = bench.records().values()
    assert record["fit_seconds"] < 3
    assert record["predict_seconds"] >= 0.2
    assert cell["predict_ms"] == pytest.approx(1000 * record["predict_seconds"] / 1497)


@pytest.mark.parametrize(
    "extra", ["", "import threading; lock = threading.Lock()"], ids=["plain", "with a lock"]
)
def test_a_module_that_the_script_has_changed_is_used_as_it_stands(bench, extra):
    bench.write("config.py", "K = 1")
    source = f"""import config
from sklearn.neighbors import KNeighborsClassifier as KNN
{extra}
class Mine(KNN):
    def fit(self, X, y):
        self.n_neighbors = config.K
        return super().fit(X, y)
"""
    bench.write("net.py", source)
    script = """import config, net, euler_bench as eb
for config.K in (1, 41):
    frame = eb.run("digits", methods={"a": net.Mine(), "b": net.KNN(config.K)}, repeats=1, preprocess="none")
    print(frame["accuracy"].nunique(), end="")
"""
    assert run_script(bench, script).strip() == b"11"

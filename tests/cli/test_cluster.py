"""A real Dask scheduler and worker processes, on 127.0.0.1."""

import json
import os
import shutil
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from generated_sets import labelled_images

import euler_bench

pytestmark = pytest.mark.slow

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
NN = ("run", "digits", "--method", "nn", "--preprocess", "pca")

# Its answer shows whether other threads draw from its generator, and how many threads BLAS has.
GUESS = """
import time
import numpy as np
from threadpoolctl import threadpool_info
from parts.pause import SECONDS

class Guess:
    def fit(self, X, y):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
    def predict(self, X):
        return [time.sleep(SECONDS) or np.random.randint(3) for _ in X]
"""

BAGGED = """
estimator: sklearn.ensemble:BaggingClassifier
parameters:
  estimator: {estimator: "../elsewhere/tree.py:Tree"}
"""

# Tells the test its process id, and waits to be let go.
HELD = """
import os, socket
from sklearn.neighbors import KNeighborsClassifier

class Held(KNeighborsClassifier):
    def fit(self, X, y):
        if "TEST_PORT" in os.environ:
            with socket.create_connection(("127.0.0.1", int(os.environ["TEST_PORT"]))) as line:
                line.sendall(b"%d" % os.getpid())
                line.recv(1)
        return super().fit(X, y)
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    def __init__(self, folder, env):
        self.folder, self._env, self._processes = folder, env, []
        folder.mkdir()

    def start(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_bytes().rstrip().endswith(b"}"))
        self.option = ("--scheduler", json.loads(file.read_bytes())["address"])

    def add_worker(self, *options, **env):
        options = options or ("--no-nanny", "--nthreads", "1")
        return self._dask("worker", self.option[1], "--local-directory", str(self.folder), *options, **env)

    def stop(self):
        for process in self._processes:
            if process.poll() is None:
                for member in (*process.children(recursive=True), process):
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()

    def _dask(self, *args, **env):
        command = [sys.executable, "-P", "-m", "dask", *args, *LOOPBACK]
        self._processes.append(psutil.Popen(command, cwd=self.folder, env=self._env | env))
        return self._processes[-1]


@pytest.fixture
def bench(bench):
    bench.confine_to_loopback()
    return bench


@pytest.fixture
def cluster(bench):
    cluster = Cluster(bench.folder / "cluster", dict(bench.env))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def holder(bench):
    bench.write("held.py", HELD)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


@pytest.fixture
def start(bench):
    started = []
    yield lambda *args: started.append(bench.start(*args)) or started[-1]
    for process in started:
        with process:
            process.kill()


def port(holder):
    return {"TEST_PORT": str(holder.getsockname()[1])}


def test_threaded_workers_without_our_disk_give_the_local_predictions(bench, cluster, start):
    images, labels = labelled_images(3, 16, (16, 16))
    bench.write("own/guess.py", GUESS)
    bench.write("own/parts/pause.py", "SECONDS = 0.005")
    bench.write("own/entries/bagged.yaml", BAGGED)
    bench.write("own/elsewhere/tree.py", "from sklearn.tree import DecisionTreeClassifier as Tree")
    np.savez(bench.folder / "own" / "faces.npz", images=images, labels=labels)
    own = (f"{bench.folder / 'own' / 'guess.py'}:Guess", "own/entries/bagged.yaml")
    command = ("run", "--data", "own/faces.npz", "--add-method", own[0], "--add-method", own[1])
    local = bench(*command, "--out", "local", "--jobs", 1)

    client = start(*command, *cluster.option)
    assert any("no worker yet" in line for line in client.stderr)
    shutil.rmtree(bench.folder / "own")
    cluster.add_worker("--nthreads", "2", OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="2")
    cluster.add_worker()
    table, errors = client.communicate(timeout=300)
    assert (client.returncode, table) == (0, local.stdout), errors
    assert len(bench.records()) == 100
    assert bench.predictions() == bench.predictions("local")
    gaps = [{key: r["max_gap"] for key, r in bench.records(out).items()} for out in ("results", "local")]
    assert gaps[0] == gaps[1]


@pytest.mark.parametrize("victim", ["worker", "worker, politely", "its child"])
def test_killing_a_worker_loses_nothing(bench, cluster, holder, start, victim):
    command = (*NN, "--add-method", "held:Held")
    worker = cluster.add_worker(**port(holder))
    client = start(*command, *cluster.option)
    with holder.accept()[0] as line:
        child = psutil.Process(int(line.recv(20)))
        {"worker": worker.kill, "worker, politely": worker.terminate, "its child": child.kill}[victim]()
        line.settimeout(60)
        with suppress(ConnectionResetError):
            assert line.recv(1) == b""
    if victim == "its child":
        for _ in range(5):
            with holder.accept()[0] as line:
                line.recv(20)
    else:
        assert any("has lost its last worker" in line for line in client.stderr)
        cluster.add_worker()
    table, errors = client.communicate(timeout=300)
    assert client.returncode == 0, errors
    assert table == bench(*command, "--out", "local", "--jobs", 1).stdout
    assert bench.predictions() == bench.predictions("local")


def test_a_killed_client_leaves_nothing_on_the_cluster_and_a_lost_one_is_named(bench, cluster, holder, start):
    command = (*NN, "--add-method", "held:Held", *cluster.option)
    cluster.add_worker(**port(holder))
    client = start(*command)
    with holder.accept()[0] as line:
        line.recv(20)
        assert list(cluster.folder.rglob("held.py"))
        client.kill()
        line.settimeout(60)
        with suppress(ConnectionResetError):
            assert line.recv(1) == b""
    wait_until(lambda: not any("held.py" in files for _, _, files in os.walk(cluster.folder)))

    client = start(*command)
    with holder.accept()[0] as line:
        line.recv(20)
    wait_until(lambda: len(bench.record_files()) == 2)
    cluster.scheduler.kill()
    _, errors = client.communicate(timeout=60)
    assert client.returncode == 1
    assert "Traceback" not in errors
    assert "Finished records are kept" in errors.splitlines()[-1]
    assert len(bench.records()) == 2


def test_failing_methods_cost_only_their_own_cells(bench, cluster):
    bench.write("bad.py", "import os\nclass Crashes:\n    def fit(self, X, y): os._exit(9)")
    bench.write("packages/only_here.py", "from sklearn.svm import SVC")
    bench.write("work/mine.py", "from only_here import SVC")
    cluster.add_worker()
    bench.env["PYTHONPATH"] += os.pathsep + str(bench.folder / "packages")
    methods = ("--add-method", "bad:Crashes", "--add-method", "work/mine.py:SVC")
    good, crashed, lacking = bench.cells(*NN, *methods, "--repeats", 1, *cluster.option, status=4)
    assert list(bench.records()) == good["records"]
    assert "status 9" in crashed["failure"]
    assert "missing or different on the worker" in lacking["failure"]
    assert "only_here" in lacking["failure"]


def test_a_worker_with_other_code_or_libraries_stores_nothing(bench, cluster):
    package = bench.folder / "other" / "euler_bench"
    shutil.copytree(Path(euler_bench.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    with (package / "solvers" / "problems.py").open("ab") as file:
        file.write(b"CHANGED = True\n")
    bench.write("other/pillow-1.0.dist-info/METADATA", "Name: pillow\nVersion: 1.0")
    cluster.add_worker(PYTHONPATH=os.pathsep.join([str(package.parent), bench.env["PYTHONPATH"]]))
    message = bench.error(*NN, *cluster.option)
    assert "has euler-bench code" in message
    assert "pillow 1.0, not" in message
    assert not bench.records()


def test_a_scheduler_that_is_not_there_is_one_message(bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in bench.error(*NN, "--scheduler", address)
        unused.listen()  # open, but silent
        assert f"no Dask scheduler answers at {address}" in bench.error(*NN, "--scheduler", address)
    for wrong in ("", "127.0.0.1", f"http://{address}", "127.0.0.1:99999"):
        assert "Write it as tcp://HOST:8786" in bench.error(*NN, "--scheduler", wrong)


def test_without_dask_the_extra_is_named(bench):
    bench.write("hidden/sitecustomize.py", "import sys\nsys.modules['distributed'] = None")
    bench.env["PYTHONPATH"] = os.pathsep.join([str(bench.folder / "hidden"), bench.env["PYTHONPATH"]])
    assert ".[cluster]" in bench.error(*NN, "--scheduler", "tcp://127.0.0.1:1")

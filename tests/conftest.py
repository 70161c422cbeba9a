import json
import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from euler_bench.cli import main
from euler_bench.experiments.executors import local

PRELOADED = [
    "euler_bench.experiments.evaluation",
    "euler_bench.classifiers.euler_src",
    "sklearn.neighbors",
    "sklearn.svm",
    "numba.np.linalg",
    "numba.np.arraymath",
]

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

if sys.platform == "linux":  # a worker then starts in moments, where importing takes it seconds
    local.START_METHOD = "forkserver"
    multiprocessing.set_forkserver_preload(PRELOADED)


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("EULER_BENCH_DATA"):
        pytest.skip("set EULER_BENCH_DATA to run the tests on real data")
    return Path(os.environ["EULER_BENCH_DATA"]).resolve()


class Bench:
    """The real command, in a folder of its own, with no data but what a test puts there.

    It runs in this process, unless the test changes `env` or gives options for a process of its own.
    """

    def __init__(self, folder):
        self.folder = folder
        self.env = {
            **os.environ,
            "EULER_BENCH_DATA": str(folder / "datasets"),
            "PYTHONIOENCODING": "utf-8",
            "COLUMNS": "100",
        }
        self._usual_env = self.env.copy()

    def confine_to_loopback(self):
        paths = [str(Path(__file__).with_name("loopback_only")), self.env.get("PYTHONPATH")]
        self.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    def start(self, *args, **options):
        # -P: like the installed script, it does not put the working folder on the import path.
        command = [sys.executable, "-P", "-m", "euler_bench", *map(str, args)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **(pipes | options))

    def __call__(self, *args, status=0, **options):
        result = self._apart(args, options) if options or self.env != self._usual_env else self._here(args)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    def _here(self, args):
        with chdir(self.folder):
            result = CliRunner().invoke(main, list(map(str, args)), env=self.env, catch_exceptions=False)
        return subprocess.CompletedProcess(args, result.exit_code, result.stdout, result.stderr)

    def _apart(self, args, options):
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(timeout=600)
            finally:
                process.kill()
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def cells(self, *args, **options):
        return json.loads(self(*args, "--format", "json", **options).stdout)

    def error(self, *args):
        result = self(*args, status=1)
        assert not result.stdout
        return result.stderr

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def record_files(self, out="results"):
        return sorted((self.folder / out / "records").glob("*.json"))

    def records(self, out="results"):
        return {path.stem: json.loads(path.read_bytes()) for path in self.record_files(out)}

    def predictions(self, out="results"):
        return {key: record["predictions"] for key, record in self.records(out).items()}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)

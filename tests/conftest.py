import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("EULER_BENCH_DATA"):
        pytest.skip("set EULER_BENCH_DATA to run the tests on real data")
    return Path(os.environ["EULER_BENCH_DATA"]).resolve()


class Bench:
    """The real command, in a folder of its own, with no data but what a test puts there."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "EULER_BENCH_DATA": str(folder / "datasets"), "PYTHONIOENCODING": "utf-8"}

    def confine_to_loopback(self):
        paths = [str(Path(__file__).with_name("loopback_only")), self.env.get("PYTHONPATH")]
        self.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    def start(self, *args, **options):
        # -P: like the installed script, it does not put the working folder on the import path.
        command = [sys.executable, "-P", "-m", "euler_bench", *map(str, args)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **(pipes | options))

    def __call__(self, *args, status=0, **options):
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(timeout=600)
            finally:
                process.kill()
        assert "Traceback" not in err, err
        assert process.returncode == status, err
        return subprocess.CompletedProcess(args, status, out, err)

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

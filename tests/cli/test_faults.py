import ctypes
import json
import os
import random
import signal
import socket
import sys
import time
from pathlib import Path

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
NN = ("run", "digits", "--method", "nn", "--preprocess", "pca", "--jobs", 1)

# Holds a connection to the test for as long as its process lives.
STUCK = """
import os, socket

class Stuck:
    def fit(self, X, y):
        line = socket.create_connection(("127.0.0.1", int(os.environ["TEST_PORT"])))
        while True:
            pass
"""


@posix
@pytest.mark.parametrize("ctrl_c", [True, False], ids=["ctrl-c", "kill-9"])
@pytest.mark.slow
def test_a_stopped_run_leaves_no_worker_and_keeps_what_it_finished(bench, ctrl_c):
    bench.write("stuck.py", STUCK)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        bench.env["TEST_PORT"] = str(server.getsockname()[1])
        process = bench.start(*NN, "--add-method", "stuck:Stuck", "--jobs", 2, start_new_session=True)
        try:
            workers = [server.accept()[0] for _ in range(2)]
            while len(bench.record_files()) < 2:
                assert process.poll() is None
            if ctrl_c:
                os.killpg(process.pid, signal.SIGINT)  # a terminal signals the whole group
            else:
                process.kill()
            _, errors = process.communicate(timeout=20)
        finally:
            process.kill()
    for worker in workers:
        with worker:
            worker.settimeout(20)
            assert worker.recv(1) == b""
    assert "Traceback" not in errors
    assert process.returncode == (130 if ctrl_c else -signal.SIGKILL)
    assert "Computing 3 record(s); 2 already stored" in bench(*NN).stderr


def wait_for_records(bench, process, count):
    while len(bench.record_files()) < count:
        assert process.poll() is None
        time.sleep(0.001)


@posix
@pytest.mark.slow
def test_kill_9_at_random_moments_then_a_rerun_gives_the_same_tables(bench):
    command = ("run", "digits", "--method", "nn", "--repeats", 40, "--jobs", 2)
    expected, moments = bench(*command, "--out", "undisturbed").stdout, random.Random(0)
    for more, longest in [(0, 0.5), (0, 1.5), (1, 0.02), (5, 0.02), (10, 0.02)]:
        before = bench.records()
        with bench.start(*command, start_new_session=True) as process:
            wait_for_records(bench, process, len(before) + more)
            time.sleep(moments.uniform(0, longest))
            os.killpg(process.pid, signal.SIGKILL)
        assert before.items() <= bench.records().items()
        if len(bench.records()) > 50:
            break
    result = bench(*command)
    assert "damaged" not in result.stderr
    assert result.stdout == expected
    assert bench.predictions() == bench.predictions("undisturbed")


@posix
@pytest.mark.parametrize("delay", [0, 0.1, 0.2, 0.5])
@pytest.mark.slow
def test_ctrl_c_while_the_workers_start_is_one_message(bench, delay):
    bench.write("slow.py", "import time\nclass Slow:\n    def fit(self, X, y): time.sleep(600)")
    with bench.start(*NN, "--add-method", "slow:Slow", "--jobs", 2, start_new_session=True) as process:
        assert "Computing" in process.stderr.readline()
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=20)  # it returns once no worker holds the pipes
    assert process.returncode == 130
    assert errors.splitlines() == ["Interrupted. Run the same command to go on from here."]


@pytest.mark.slow
def test_two_runs_share_one_folder(bench):
    processes = [bench.start(*NN, "--repeats", 10, "--format", "json") for _ in range(2)]
    first, second = (json.loads(process.communicate(timeout=300)[0]) for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert first[0]["accuracies"] == second[0]["accuracies"]
    assert set(bench.records()) == set(first[0]["records"])
    assert not list(bench.folder.rglob("*.partial"))


def test_a_truncated_record_is_recomputed_and_a_newer_one_is_left_alone(bench):
    table = bench(*NN).stdout
    path = bench.record_files()[0]
    path.write_bytes(path.read_bytes()[:200])
    for catalogue in (bench.folder / "results" / "catalogues").iterdir():
        catalogue.write_text("{")
    result = bench(*NN)
    assert f"{path.name} is truncated" in result.stderr
    assert "Computing 1 record(s)" in result.stderr
    assert result.stdout == table

    path.write_text('{"format": 2, "future": true}')
    for options in ([], ["--force"]):
        assert f"{path.name} has format 2" in bench.error(*NN, *options)
    assert path.read_text() == '{"format": 2, "future": true}'


def test_a_folder_that_cannot_be_written_is_named_before_any_work(bench):
    bench.write("file", "")
    message = bench.error(*NN, "--out", Path("file", "results"))
    assert "Cannot write in file" in message
    assert "Computing" not in message


def obey_permissions():
    """Make even root's next program respect a file's mode."""
    drop_from_bounding_set, override_permissions = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0) == 0


@posix
@pytest.mark.slow
def test_a_read_only_folder_still_prints_what_it_holds_and_refuses_new_work(bench):
    if os.geteuid() == 0 and sys.platform != "linux":
        pytest.skip("root can write anywhere")
    table, before = bench(*NN).stdout, bench.records()
    folders = [bench.folder / "results", *(bench.folder / "results").iterdir()]
    for folder in folders:
        folder.chmod(0o555)
    stored = bench(*NN, status=1, preexec_fn=obey_permissions)
    more = bench(*NN, "--repeats", 6, status=1, preexec_fn=obey_permissions)
    for folder in folders:
        folder.chmod(0o755)
    assert stored.stdout == table
    assert "runs: Permission denied" in stored.stderr
    assert "records: Permission denied" in more.stderr
    assert "Computing" not in more.stderr
    assert bench.records() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.slow
def test_output_sent_to_a_full_disk_is_one_message(bench):
    with Path("/dev/full").open("wb") as full:
        result = bench(*NN, status=1, stdout=full)
    assert "No space left on device" in result.stderr.splitlines()[-1]
    assert len(bench.records()) == 5


@posix
@pytest.mark.slow
def test_a_full_disk_loses_no_record(bench):
    import resource

    bench(*NN, "--repeats", 1)
    before = bench.records()
    result = bench(*NN, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert "Finished records are kept" in result.stderr
    assert bench.records() == before
    assert not list(bench.folder.rglob("*.partial"))


def test_a_closed_pipe_is_no_error_and_the_tables_are_saved(bench):
    reader, writer = os.pipe()
    os.close(reader)
    result = bench(*NN, stdout=writer)
    assert not bench("list", stdout=writer).stderr
    os.close(writer)
    assert result.stderr.splitlines()[-1].startswith("Wrote")
    assert (bench.folder / "results" / "tables" / "digits-pca-nn.txt").exists()


@pytest.mark.slow
def test_a_closed_pipe_for_messages_does_not_stop_the_work(bench):
    reader, writer = os.pipe()
    os.close(reader)
    with bench.start(*NN, stderr=writer) as process:
        os.close(writer)
        table, _ = process.communicate(timeout=300)
    assert len(bench.records()) == 5
    assert table == bench(*NN).stdout


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
@pytest.mark.slow
def test_neither_the_console_nor_the_locale_need_be_utf_8(bench, encoding):
    bench.write("mine.yaml", "label: Łódź γ\nestimator: sklearn.neighbors:KNeighborsClassifier")
    bench.env |= {"PYTHONIOENCODING": encoding, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Accuracy in %" in bench(*NN, "--add-method", "mine.yaml", encoding=encoding).stdout
    assert "Łódź γ" in next(bench.folder.glob("results/tables/*.md")).read_text(encoding="utf-8")

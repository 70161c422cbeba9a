import json
import os
import signal
import socket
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
    assert "Computing 1 record(s); 2 already stored" in bench(*NN).stderr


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


@posix
def test_a_full_disk_loses_no_record(bench):
    import resource

    bench(*NN, "--repeats", 1)
    before = bench.records()
    result = bench(*NN, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert "Finished records are kept" in result.stderr
    assert bench.records() == before
    assert not list(bench.folder.rglob("*.partial"))


def test_a_closed_pipe_is_one_message_and_the_tables_are_saved(bench):
    reader, writer = os.pipe()
    os.close(reader)
    result = bench(*NN, status=1, stdout=writer)
    os.close(writer)
    assert "Cannot write to standard output" in result.stderr.splitlines()[-1]
    assert (bench.folder / "results" / "tables" / "digits.txt").exists()

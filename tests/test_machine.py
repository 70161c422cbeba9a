"""Control groups and file systems."""

import threading
import time

import pytest

from euler_bench.numerics import locking, memory


@pytest.mark.parametrize(
    ("line", "files"),
    [
        (
            "0::/job/step",
            {
                "job/memory.max": 900,
                "job/memory.current": 700,
                "job/memory.stat": "anon 600\ninactive_file 100",
            },
        ),
        (
            "4:memory:/job/step",
            {
                "memory/job/memory.limit_in_bytes": 900,
                "memory/job/memory.usage_in_bytes": 700,
                "memory/job/memory.stat": "total_active_file 30\ntotal_inactive_file 70",
            },
        ),
    ],
)
def test_what_others_in_a_control_group_use_is_not_free_but_its_cache_is(bench, monkeypatch, line, files):
    for name, content in files.items():
        bench.write(name, f"{content}\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", bench.write("cgroup", line))
    monkeypatch.setattr(memory, "_GROUPS", bench.folder)
    assert memory.free_memory() == 300


def test_the_lock_keeps_holders_apart_and_outlives_one_that_was_killed(tmp_path, monkeypatch):
    steps = []

    def hold():
        with locking.locked(tmp_path / "lock"):
            steps.append("in")
            time.sleep(0.05)
            steps.append("out")

    threads = [threading.Thread(target=hold) for _ in range(3)]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    assert steps == ["in", "out"] * 3
    (tmp_path / "lock").mkdir()
    monkeypatch.setattr(locking, "PATIENCE", 0.1)
    hold()
    assert not (tmp_path / "lock").exists()


def test_a_table_is_saved_where_there_is_no_flock(bench):
    refusal = "def refuse(*_): raise OSError(errno.ENOLCK, 'No locks')"
    bench.write(
        "site/sitecustomize.py", f"import errno, fcntl\n{refusal}\nfcntl.flock = fcntl.lockf = refuse"
    )
    bench.env["PYTHONPATH"] = str(bench.folder / "site")
    bench("run", "digits", "--method", "nn", "--preprocess", "none", "--repeats", 1)
    assert list(bench.folder.glob("results/tables/*.tex"))

from queue import SimpleQueue

import pytest

from euler_bench.experiments import progress


@pytest.fixture(autouse=True)
def quick_lines(monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.01)
    monkeypatch.setattr(progress, "_bar", lambda: None)


def wait_for(lines, ending):
    assert any(lines.get(timeout=30).endswith(ending) for _ in range(3000))


def test_the_time_remaining_follows_the_costs_and_leaves_out_the_start_up(monkeypatch):
    now, lines = [0], SimpleQueue()
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    with progress.Progress({"a": 1, "b": 2, "c": 7}, lines.put) as bar:
        wait_for(lines, "After 0:00:00: 0/3 records")
        now[0] = 100
        bar.finish("a")
        now[0] = 120
        bar.finish("b")
        wait_for(lines, "After 0:02:00: 2/3 records, 30%, about 0:01:10 left")


def test_a_single_record_reports_its_share_from_the_worker(monkeypatch):
    import euler_bench as eb

    shares = []
    advance = progress.Progress.advance
    monkeypatch.setattr(progress.Progress, "advance", lambda *call: shares.append(call[2]) or advance(*call))
    eb.run("digits", methods="src", preprocess="pca", repeats=1, out=None)
    assert shares == sorted(shares)
    assert len({share for share in shares if 0 < share < 1}) >= 3

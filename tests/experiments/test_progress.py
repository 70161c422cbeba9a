from euler_bench.experiments import progress


def test_the_time_remaining_follows_the_costs_and_leaves_out_the_start_up(monkeypatch):
    clock, lines = iter([0, 100, 120]), []
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": clock.__next__}))
    monkeypatch.setattr(progress, "_bar", lambda: None)
    with progress.Progress({"a": 1, "b": 2, "c": 6}, lines.append) as bar:
        bar.finish("a")
        bar.finish("b")
    assert lines == ["1/3 records", "2/3 records, about 0:01:00 left"]

import pytest

from euler_bench.solvers import dictionary, exact


@pytest.fixture(params=["gram", "working sets"])
def gram_or_not(request, monkeypatch):
    """Small problems, also treated as large ones are."""
    if request.param != "gram":
        monkeypatch.setattr(dictionary, "MAX_GRAM", 0)
        monkeypatch.setattr(exact, "_CANDIDATES", 8)

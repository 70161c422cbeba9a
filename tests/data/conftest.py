import pytest
from click.testing import CliRunner

from euler_bench.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `euler-bench` in an empty folder, and fails on a traceback."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        environment = {"EULER_BENCH_DATA": None, "EULER_BENCH_MIRROR": None}
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)

    return run


@pytest.fixture
def refusal(command):
    """The message with which `data check` refuses its arguments."""

    def run(*arguments):
        result = command("data", "check", *arguments)
        assert result.exit_code != 0, result.stdout
        return result.stderr

    return run

"""The command line, on all cores, beside what the peers would need for the same codes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.timing import Row, timed


def _run(*arguments: str, checkout: Path | None = None) -> tuple[str, float]:
    """The output, and the peak memory of the command and its workers together, in MB."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        command = psutil.Popen(
            [sys.executable, "-m", "euler_bench", *arguments],
            stdout=output,
            stderr=subprocess.DEVNULL,
            cwd=checkout,
        )
        peak, start = 0, time.perf_counter()
        while command.poll() is None:
            try:
                family = [command, *command.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
                command.wait(0.1 if time.perf_counter() - start > 2 else 0.01)
            except psutil.NoSuchProcess, psutil.TimeoutExpired:
                continue
        if command.wait():
            raise RuntimeError(f"euler-bench {' '.join(arguments)} failed")
        output.seek(0)
        return output.read(), peak / 1e6


def commands(data_dir: Path, peer_rows: dict[str, list[Row]], baseline: Path | None) -> Iterator[Row]:
    """`python -m` takes the package from the folder that it runs in, which is how a baseline is chosen."""
    for checkout in dict.fromkeys([baseline, None]):
        with tempfile.TemporaryDirectory() as out:
            where = ("--data-dir", str(data_dir), "--out", out, "--format", "json")
            _run("run", "digits", *where, checkout=checkout)  # compiles
            for name, arguments in {
                "--help": ["--help"],
                "run digits": ["run", "digits", "--force", *where],
                "table --all, from nothing": ["table", "--all", *where],
                "table --all, all stored": ["table", "--all", *where],
            }.items():
                seconds, (output, memory) = timed(_run, *arguments, checkout=checkout)
                yield {
                    "command": name + (" (baseline)" if checkout else ""),
                    "seconds": seconds,
                    "MB": memory,
                }
    if {"src", "euler", "rsr"} <= set(peer_rows):
        seconds = sum(_peer_seconds(cell, peer_rows) for cell in json.loads(output)) / (os.cpu_count() or 1)
        yield {
            "command": "the same codes by the peers (extrapolated)",
            "seconds": seconds,
            "MB": "",
        }


def _peer_seconds(cell: Row, peer_rows: dict[str, list[Row]]) -> float:
    """One cell at the speed measured on its data set's first split. Reading and PCA are left out."""
    data = {"ar": "ar-exp1"}.get(data := cell["protocol"].partition("-")[0], data)
    src, euler, rsr = (
        next(row for row in peer_rows[part] if row["problem"] == f"{data}, {cell['preprocess']}")
        for part in ("src", "euler", "rsr")
    )
    milliseconds = {"src": src["SPAMS, ms"], "euler-src": euler["best peer, ms"], "rsr": rsr["SPAMS, ms"]}
    return milliseconds[cell["method"]] / 1e3 * cell["n_test"] * len(cell["accuracies"])

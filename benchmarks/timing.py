"""Clocks and tables."""

import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean
from typing import Any

from tabulate import tabulate

Row = dict[str, Any]


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    """The best of three runs, or of fewer once a second is spent, and the result."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = time.perf_counter()
        result = work(*arguments, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def print_table(title: str, rows: Iterable[Row]) -> list[Row]:
    """A Markdown table. Under each column of ratios (headed ×) go its geometric mean and its least."""
    rows = list(rows)
    summaries = [
        {next(iter(rows[0])): f"**{name}**"}
        | {key: summarise([row[key] for row in rows]) for key in rows[0] if key.startswith("×")}
        for name, summarise in (("geometric mean", geometric_mean), ("least", min))
    ]
    shown = [{key: _show(value) for key, value in row.items()} for row in rows + summaries if len(row) > 1]
    print(f"\n### {title}\n\n{tabulate(shown, 'keys', 'github', disable_numparse=True)}", flush=True)
    return rows


def _show(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    if value >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 0.005 else f"{value:.0e}"

"""Progress on standard error: a bar on a terminal, an occasional line elsewhere."""

import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self

SECONDS_BETWEEN_LINES = 15
SECONDS_BEFORE_ESTIMATE = 2


def tell(message: str) -> None:
    with suppress(OSError):  # a reader that has gone away is no reason to stop the work
        print(message, file=sys.stderr, flush=True)


class Progress:
    def __init__(self, costs: Mapping[str, float], tell: Callable[[str], None]) -> None:
        self._costs, self._tell, self._total = costs, tell, sum(costs.values())
        self._count, self._spent = 0, 0.0
        self._shares: dict[str, float] = {}  # of the records that are under way
        self._first: tuple[float, float] | None = None  # the time of the first news, and the cost by then
        self._status = f"0/{len(costs)} records"
        self._bar = _bar() if sys.stderr.isatty() else None
        self._over = threading.Event()

    def __enter__(self) -> Self:
        if self._bar:
            self._row = self._bar.add_task("starting; a first run compiles the solvers", total=self._total)
            self._bar.start()
        else:
            threading.Thread(target=self._write_lines, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        if self._bar:
            self._bar.stop()

    def finish(self, key: str) -> None:
        self._count += 1
        self.advance(key, 1)
        del self._shares[key]

    def advance(self, key: str, share: float) -> None:
        before = self._shares.get(key, 0)
        self._shares[key] = max(before, share)
        self._spent += self._costs[key] * (self._shares[key] - before)
        done = f"{self._count}/{len(self._costs)} records, {self._spent / self._total:.0%}"
        self._status = done + self._time_left(time.monotonic())
        if self._bar:
            self._bar.update(self._row, completed=self._spent, description=self._status)

    def _write_lines(self) -> None:
        """On a clock, so that even a method which reports nothing is seen to be running."""
        start = time.monotonic()
        while not self._over.wait(SECONDS_BETWEEN_LINES):
            self._tell(f"After {timedelta(seconds=round(time.monotonic() - start))}: {self._status}")

    def _time_left(self, now: float) -> str:
        """From the pace since the first news, whose own time includes imports and compiling."""
        start, first_cost = self._first = self._first or (now, self._spent)
        if now - start < SECONDS_BEFORE_ESTIMATE or self._spent <= first_cost:
            return ""
        seconds = (now - start) * max(0, self._total - self._spent) / (self._spent - first_cost)
        return f", about {timedelta(seconds=round(seconds))} left"


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    columns = (progress.TimeElapsedColumn(), progress.BarColumn(), progress.TextColumn("{task.description}"))
    return progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2)

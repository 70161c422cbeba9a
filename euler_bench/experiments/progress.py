"""Progress on standard error: a bar on a terminal, an occasional line elsewhere."""

import sys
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
        self._last_line = time.monotonic()
        self._first: tuple[float, float] | None = None  # the time and the cost of the first record
        self._bar = _bar() if sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        if self._bar:
            self._row = self._bar.add_task("starting; a first run compiles the solvers", total=self._total)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def finish(self, key: str) -> None:
        self._count += 1
        self._spent += self._costs[key]
        now = time.monotonic()
        status = f"{self._count}/{len(self._costs)} records{self._time_left(now)}"
        if self._bar:
            self._bar.update(self._row, completed=self._spent, description=status)
        elif now - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = now
            self._tell(status)

    def _time_left(self, now: float) -> str:
        """From the pace since the first record, whose own time includes imports and compiling."""
        start, first_cost = self._first = self._first or (now, self._spent)
        if now - start < SECONDS_BEFORE_ESTIMATE:
            return ""
        seconds = (now - start) * max(0, self._total - self._spent) / (self._spent - first_cost)
        return f", about {timedelta(seconds=round(seconds))} left"


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    columns = (progress.TimeElapsedColumn(), progress.BarColumn(), progress.TextColumn("{task.description}"))
    return progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2)

"""What a run says on standard error about its results, each thing once."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result

_NUMBER = r"[-+]?\d[\d.]*(e[-+]?\d*)?"


def remarks(results: Sequence[Result]) -> Iterator[str]:
    if counted := _count(results, lambda record, _: len(record.unconverged)):
        yield f"The duality gap stayed above its tolerance for {counted}."
    if counted := _count(
        results, lambda record, blank: sum(record.test[n] in blank for n in record.abstained)
    ):
        yield f"A blank image has no code, and counts as an error: {counted}. Remove it from the data."
    if counted := _count(
        results, lambda record, blank: sum(record.test[n] not in blank for n in record.abstained)
    ):
        yield f"The code was all zeros for {counted}. They count as errors; a lower alpha avoids them."
    yield from _warnings(results)
    yield from dict.fromkeys(f"{r.cell.method.label} failed: {r.failure}" for r in results if r.failure)
    yield from dict.fromkeys(result.missing for result in results if result.missing)


def _warnings(results: Sequence[Result]) -> Iterator[str]:
    """Warnings that differ only in their numbers are one warning."""
    alike: dict[tuple[str, str], list[str]] = {}
    for result in results:
        for warning in (warning for record in result.records for warning in record.warnings):
            alike.setdefault((result.cell.method.label, re.sub(_NUMBER, "", warning)), []).append(warning)
    for (label, _), (first, *rest) in alike.items():
        yield f"{label} warned: {first}" + (" (and again, with other numbers)" if set(rest) - {first} else "")


def _count(results: Sequence[Result], count: Callable[[Record, tuple[int, ...]], int]) -> str | None:
    # By record: cells may share one, and cells that differ only in their settings share a name.
    records = {record.key: (r, record) for r in results for record in r.records}
    counts: Counter[str] = Counter()
    for result, record in records.values():
        counts[str(result.cell)] += count(record, result.catalogue.blank if result.catalogue else ())
    if not any(counts.values()):
        return None
    worst = max(counts, key=lambda cell: counts[cell])
    return f"{sum(counts.values()):,} test sample(s), most of all for {worst}: {counts[worst]:,}"

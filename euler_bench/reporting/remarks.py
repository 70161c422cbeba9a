"""What a run says on standard error about its results, each thing once."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result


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
    yield from dict.fromkeys(
        f"{result.cell.method.label} warned: {warning}"
        for result in results
        for record in result.records
        for warning in record.warnings
    )
    yield from dict.fromkeys(f"{r.cell.method.label} failed: {r.failure}" for r in results if r.failure)
    yield from dict.fromkeys(result.missing for result in results if result.missing)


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

"""What a run says on standard error about its results, each thing once."""

from collections import Counter
from collections.abc import Iterator, Sequence

from euler_bench.experiments.runner import Result


def remarks(results: Sequence[Result]) -> Iterator[str]:
    if counted := _count(results, "unconverged"):
        yield f"The duality gap stayed above its tolerance for {counted}."
    if counted := _count(results, "abstained"):
        yield f"The code was all zeros for {counted}. They count as errors; a lower alpha avoids them."
    yield from dict.fromkeys(
        f"{result.cell.method.label} warned: {warning}"
        for result in results
        for record in result.records
        for warning in record.warnings
    )
    yield from dict.fromkeys(f"{r.cell.method.label} failed: {r.failure}" for r in results if r.failure)
    yield from dict.fromkeys(result.missing for result in results if result.missing)


def _count(results: Sequence[Result], field: str) -> str | None:
    # By record: cells may share one, and cells that differ only in their settings share a name.
    records = {record.key: (str(r.cell), record) for r in results for record in r.records}
    counts: Counter[str] = Counter()
    for cell, record in records.values():
        counts[cell] += len(getattr(record, field))
    if not any(counts.values()):
        return None
    worst = max(counts, key=lambda cell: counts[cell])
    return f"{sum(counts.values()):,} test sample(s), most of all for {worst}: {counts[worst]:,}"

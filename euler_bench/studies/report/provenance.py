"""What a report was made from. It names no path, machine or user."""

from collections.abc import Sequence

from euler_bench.data.known.sets import KNOWN_SETS
from euler_bench.experiments.jobs import timestamp, versions
from euler_bench.experiments.keys import NUMERICAL_CODE, package_digest
from euler_bench.experiments.runner import Result
from euler_bench.reporting.layout import plain_table
from euler_bench.studies.report.document import Block

_HASH_DIGITS = 16


def provenance(results: Sequence[Result], command: str) -> list[Block]:
    software = ", ".join(f"{name} {version}" for name, version in versions().items())
    blocks: list[Block] = [
        f"Made by `{command}` on {timestamp()[:10]}, with {software}. The numerical code's hash is "
        f"`{package_digest(NUMERICAL_CODE)[:_HASH_DIGITS]}`."
    ]
    if any(result.records for result in results):
        blocks += [_records(results), _data(results)]
    return blocks


def _records(results: Sequence[Result]) -> str:
    records = {record.key: record for result in results for record in result.records}.values()
    reread = {record.key for result in results if result.cell.reading for record in result.records}
    empty = [sum(len(r.abstained) for r in records if (r.key in reread) == side) for side in (False, True)]
    gap = max((record.max_gap for record in records if record.max_gap is not None), default=0)
    return (
        f"It draws on {len(records):,} stored records, which hold {sum(len(r.test) for r in records):,} "
        f"predictions and took {sum(r.seconds for r in records):,.0f} s to fit and classify. The largest "
        f"relative duality gap is {gap:.1e}. {sum(len(r.unconverged) for r in records):,} codes missed their "
        f"tolerance. Codes that are all zeros count as errors: there are {empty[0]:,} under the default "
        f"reading and {empty[1]:,} under the others."
    )


def _data(results: Sequence[Result]) -> Block:
    catalogues = {
        r.catalogue.fingerprint: (str(r.cell.protocol.data.name), r.catalogue) for r in results if r.catalogue
    }
    rows = [
        [
            KNOWN_SETS[name].title,
            str(len(each.labels)),
            str(len(each.classes)),
            "×".join(map(str, each.shape)),
            each.fingerprint[:_HASH_DIGITS],
        ]
        for name, each in catalogues.values()
    ]
    notes = ["A fingerprint is a hash of the decoded images and their labels."]
    return plain_table("Data", ["", "images", "classes", "size", "fingerprint"], rows, notes)

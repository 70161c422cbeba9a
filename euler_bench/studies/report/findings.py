"""The sentences that open the report. Each is made from the results, and left out if they are missing."""

from collections.abc import Iterator, Sequence

from euler_bench.experiments.runner import Result
from euler_bench.protocols.protocol import PAPER_METHODS
from euler_bench.studies import claims, curves
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.report.cell_tables import verdict_counts
from euler_bench.studies.verdicts import mean_accuracy, paper_mean


def findings(evidence: Evidence, tables: Sequence[Result]) -> str:
    sentences = [
        *_who_wins(evidence.paper),
        *_where_robust(evidence),
        verdict_counts(evidence.paper),
        *_coil(tables),
    ]
    return " ".join(sentences)


def _who_wins(paper: Sequence[Result]) -> Iterator[str]:
    rows: dict[tuple[str, str], dict[str, float]] = {}
    for result in (result for result in paper if result.records):
        row = rows.setdefault((result.cell.protocol.name, result.cell.preprocess), {})
        row[result.cell.method.name] = mean_accuracy(result)
    if whole := [row for row in rows.values() if len(row) == len(PAPER_METHODS)]:
        wins = sum(row["euler-src"] > max(row["src"], row["rsr"]) for row in whole)
        yield (
            f"Euler SRC has the highest mean in {wins} of {len(whole)} rows of Tables 3–6, where the paper "
            "has it win all."
        )


def _where_robust(evidence: Evidence) -> Iterator[str]:
    """A corruption is named where all the data sets agree on it."""
    by_kind = curves.by_corruption(curves.measured("robustness", evidence))
    signs = {
        label: {sign for _, sign in claims.leads_over_src(results).values()}
        for label, results in by_kind.items()
    }
    parts = [
        f"{words} under {' and '.join(kinds)}"
        for sign, words in ((1, "more robust than SRC"), (-1, "less robust than SRC"))
        if (kinds := [label for label, found in signs.items() if found == {sign}])
    ]
    if parts:
        yield f"It is {', and '.join(parts)}."


def _coil(tables: Sequence[Result]) -> Iterator[str]:
    cells = {
        (r.cell.protocol.name, r.cell.preprocess, r.cell.method.name): r
        for r in tables
        if r.records and r.cell.method.name in PAPER_METHODS
    }
    gaps = [
        [abs(mean_accuracy(each) - paper_mean(stated)) for each in (stated, larger)]
        for (protocol, step, method), stated in cells.items()
        if protocol == "coil20" and (larger := cells.get(("coil20-36", step, method)))
    ]
    if gaps:
        stated_gaps, larger_gaps = zip(*gaps, strict=True)
        yield (
            f"COIL-20 is {min(stated_gaps):.0f} to {max(stated_gaps):.0f} points from the paper with the "
            "stated 10 training "
            f"images a class, and within {max(larger_gaps):.1f} with 36."
        )

"""Whether a published figure is reproduced, and how many of each paper's are."""

from collections.abc import Sequence
from typing import Any

from euler_bench.protocols.plan import Plan
from euler_bench.reporting.table import Table

TOLERANCE = 2  # points
SCORES_TITLE = "The papers that come with euler-bench"
SCORES_NOTE = (
    "Of a paper's published cells, those of a method that we lack are only claimed. A cell is compared if it "
    f"was run on the paper's data, and reproduced if our mean is within {TOLERANCE} points of the paper's."
)


def is_within_tolerance(difference: float) -> bool:
    """Judge by the difference as the tables print it."""
    return abs(round(difference, 2)) <= TOLERANCE


def paper_scores(plans: Sequence[Plan], tables: Sequence[Table]) -> list[dict[str, Any]]:
    """Return a line for each paper, given the table of each plan."""
    lines: dict[str, dict[str, Any]] = {}
    for plan, table in zip(plans, tables, strict=True):
        if not plan.published:
            continue
        gaps = [cell.difference for cell in table.cells if cell.comparable and cell.difference is not None]
        counts = {name: len(list(filter(None, figures))) for name, figures in plan.published.items()}
        methods = plan.methods_on(plan.protocols[0])
        tally = {
            "cells": sum(counts.values()),
            "claimed": sum(counts[name] for name in counts if not any(m.is_called(name) for m in methods)),
            "compared": len(gaps),
            "reproduced": sum(map(is_within_tolerance, gaps)),
        }
        line = lines.setdefault(plan.paper, {"paper": plan.paper, "cite": plan.cite})
        line |= {key: line.get(key, 0) + count for key, count in tally.items()}
    return list(lines.values())

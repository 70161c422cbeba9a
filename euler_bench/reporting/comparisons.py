"""Compare the methods in each row of a table. A row's pairs are one family for Holm's adjustment."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from euler_bench.data.wording import some
from euler_bench.reporting.statistics import Estimate, are_paired, compare, holm
from euler_bench.reporting.summary import Comparison, Measured, Summary, rows_of


def compared_summaries(results: Sequence[Measured]) -> list[Summary]:
    """Return each one's figures, with its comparisons. A cell with no records is compared with none."""
    cells, rows = [result.summary() for result in results], defaultdict(list)
    for cell, result in zip(cells, results, strict=True):
        rows[cell.row].append((cell, result))
    for (one, first), (other, second) in (pair for row in rows.values() for pair in combinations(row, 2)):
        if are_paired(first, second):
            estimate = compare(first, second)
            one.comparisons.append(_comparison(other.method, estimate))
            other.comparisons.append(_comparison(one.method, _reversed(estimate)))
    return adjusted(cells)


def adjusted(cells: Sequence[Summary]) -> list[Summary]:
    """Keep the comparisons among these cells, and adjust their p-values within each row."""
    rows = rows_of(cells)
    families = {row: _family(list(members.values())) for row, members in rows.items()}

    def within_row(cell: Summary) -> list[Comparison]:
        family = families[cell.row]
        return [
            each.model_copy(update={"p_holm": family.get(frozenset((cell.method, each.against)))})
            for each in cell.comparisons
            if each.against in rows[cell.row]
        ]

    return [cell.model_copy(update={"comparisons": within_row(cell)}) for cell in cells]


def unpaired_methods(cells: Sequence[Summary]) -> str:
    """Name the pairs that share a row and have figures, but have no comparison."""
    pairs = (
        f"{one.method_label} with {other.method_label}"
        for row in rows_of(cells).values()
        for one, other in combinations(row.values(), 2)
        if None not in (one.mean, other.mean)
        and all(each.against != other.method for each in one.comparisons)
    )
    return some(dict.fromkeys(pairs), 3)


def _family(row: list[Summary]) -> dict[frozenset[str], float]:
    methods = {cell.method for cell in row}
    tested = {
        frozenset((cell.method, each.against)): each.p
        for cell in row
        for each in cell.comparisons
        if each.against in methods and each.p is not None
    }
    return dict(zip(tested, holm(list(tested.values())), strict=True))


def _comparison(against: str, estimate: Estimate) -> Comparison:
    difference, low, high, p, test = estimate
    return Comparison(against=against, difference=difference, low=low, high=high, p=p, test=test)


def _reversed(estimate: Estimate) -> Estimate:
    low, high = (None if bound is None else -bound for bound in (estimate.high, estimate.low))
    return estimate._replace(value=0.0 - estimate.value, low=low, high=high)

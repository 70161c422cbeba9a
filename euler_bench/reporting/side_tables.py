"""The small tables that follow a table of accuracies: paired differences, and what tuning chose."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from euler_bench.reporting.layout import Entry, Footnotes, Layout, one_line
from euler_bench.reporting.main_table import lay_out, row_label
from euler_bench.reporting.summary import Comparison, Summary, rows_of
from euler_bench.reporting.table import Table
from euler_bench.reporting.wording import settings_text

MOST_METHODS = 4  # for which every pair is printed

_TESTS = {
    "corrected-t": "Corrected resampled t-test.",  # in tables that were stored with it
    "two-way": "Two-way t-test, which allows for other samples and other training sets.",
    "class-bootstrap": "Classes (people) resampled; the training images are taken as fixed.",
    "sample-bootstrap": "Test samples resampled; the training images are taken as fixed.",
}


def layouts(table: Table, footnotes: Footnotes | None = None) -> list[Layout]:
    """Return the table, and those of its side tables that are wanted and have anything in them."""
    main = lay_out(table, footnotes)
    sides = {"choices": choices(table)}
    if table.view.stats:
        sides = {"pairs": differences(table), **sides}
    named = [
        replace(side, kind=name, label=f"{main.label}-{name}", latex_labels=main.latex_labels)
        for name, side in sides.items()
    ]
    return [layout for layout in (main, *named) if layout.groups]


def differences(table: Table) -> Layout:
    rows = list(rows_of(cell for cell in table.cells if not cell.is_claimed).values())
    tests: dict[str, dict[str, None]] = {}  # the protocols that each was used on
    groups = []
    for row in rows:
        lines = [_line(cell, row[each.against], each) for cell, each in _pairs(row)]
        if lines:
            cell = next(cell for cell in row.values() if cell.comparisons)
            label = Entry(row_label(cell, table.names_preprocess))
            tests.setdefault(cell.comparisons[0].test, {})[cell.protocol_label] = None
            groups.append([[Entry() if number else label, *line] for number, line in enumerate(lines)])
    notes = [
        "p is two-sided, and Holm-adjusted over all pairs of methods in a row. Intervals are not adjusted."
    ]
    if any(len(row) > MOST_METHODS for row in rows):
        notes.append("Only pairs with the best method or one of yours are printed; JSON and CSV have all.")
    if any(each.low is None for cell in table.cells for each in cell.comparisons):
        notes.append("n/a: no error can be estimated from one random split, or if nothing varies.")
    header = [Entry(text) for text in ("", "", "difference", "95% interval", "Holm p")]
    described = [
        one_line(f"{'; '.join(protocols)}: {_TESTS[test]}") if len(tests) > 1 else _TESTS[test]
        for test, protocols in tests.items()
    ]
    return Layout("Paired differences in accuracy, in points", header, groups, 2, [], [*described, *notes])


def choices(table: Table) -> Layout:
    groups = []
    for row in rows_of(table.cells).values():
        if tuned := [cell for cell in row.values() if cell.chosen]:
            label = row_label(tuned[0], table.names_preprocess)
            lines = [
                ["" if n else label, cell.method_label, *_commonest(cell)] for n, cell in enumerate(tuned)
            ]
            groups.append([[Entry(one_line(text)) for text in line] for line in lines])
    header = [Entry(text) for text in ("", "", "commonest choice", "repeats")]
    notes = ["Each repeat chooses on its own training samples. JSON and CSV have every choice."]
    return Layout("Parameters chosen by cross-validation", header, groups, 2, [], notes)


def _pairs(row: dict[str, Summary]) -> Iterator[tuple[Summary, Comparison]]:
    """Yield each method against each earlier one. Among many, only the best and the user's are yielded."""
    place, best = list(row).index, max(row.values(), key=lambda cell: -1 if cell.mean is None else cell.mean)
    wanted = {
        name for name, cell in row.items() if len(row) <= MOST_METHODS or cell is best or not cell.built_in
    }

    def rank(name: str) -> tuple[bool, int]:
        return name in wanted, place(name)

    for name, cell in row.items():
        if name in wanted:
            yield from ((cell, each) for each in cell.comparisons if rank(each.against) < rank(name))


def _line(cell: Summary, other: Summary, comparison: Comparison) -> list[Entry]:
    low, high, p = comparison.low, comparison.high, comparison.p_holm
    return [
        Entry(one_line(f"{cell.method_label} − {other.method_label}")),
        Entry(f"{comparison.difference:+z.2f}"),
        Entry("n/a" if low is None else f"{low:+.2f} to {high:+.2f}"),
        Entry("n/a" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"),
    ]


def _commonest(cell: Summary) -> tuple[str, str]:
    ((choice, count),) = Counter(map(settings_text, cell.chosen)).most_common(1)
    return choice, f"{count} of {len(cell.chosen)}"

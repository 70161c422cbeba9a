"""Render tables in each output format."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from euler_bench.protocols.plan import Plan
from euler_bench.reporting.latex import as_latex, as_tabulars
from euler_bench.reporting.layout import Footnotes, Layout, plain_table
from euler_bench.reporting.main_table import captioned, lay_out
from euler_bench.reporting.plain import Console, as_markdown
from euler_bench.reporting.scores import SCORES_NOTE, SCORES_TITLE, paper_scores
from euler_bench.reporting.side_tables import layouts
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table, View
from euler_bench.shipped import FORMATS

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ON_THE_RUN = ("Stored reference", "Left out")  # the starts of the notes that bear on the scores
_FILE = Console()


def render(tables: Sequence[Table], format_name: str = "text", console: Console = _FILE) -> str:
    tables = [table for table in tables if table.cells]
    if format_name in ("json", "csv"):
        cells = [
            {"table": table.name, **cell.model_dump(mode="json")} for table in tables for cell in table.cells
        ]
        return _as_data(
            cells, ["table", *(name for name in Summary.model_fields if name != "records")], format_name
        )
    if format_name == "text":
        footnotes = Footnotes()
        return console.text(
            [each for table in tables for each in layouts(_turned(table, console), footnotes)]
        )
    return _as_markup([each for table in tables for each in layouts(table)], format_name)


def render_scores(
    plans: Sequence[Plan],
    tables: Sequence[Table],
    view: View,
    format_name: str = "text",
    console: Console = _FILE,
) -> str:
    """Render a line for each paper, given the table of each plan."""
    rows = paper_scores(plans, tables)
    if format_name in ("json", "csv"):
        return _as_data(rows, list(rows[0]), format_name)
    notes = [
        SCORES_NOTE,
        *dict.fromkeys(n for table in tables for n in table.notes if n.startswith(_ON_THE_RUN)),
    ]
    layout = plain_table(SCORES_TITLE, rows[0], (map(str, row.values()) for row in rows), notes, labels=2)
    layout = captioned(layout, view)
    return console.text([layout]) if format_name == "text" else _as_markup([layout], format_name)


def files(table: Table, name: str) -> dict[str, str | bytes]:
    """Return the table in each format that is saved, by its path. The JSON file names each cell's records."""
    named = [replace(table, stem=name)]
    return {
        f"tables/{name}{suffix}": render(named, format_name)
        for format_name, suffix in FORMATS.items()
        if suffix
    }


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_csv_value, row) for row in rows)
    return buffer.getvalue()


def _turned(table: Table, console: Console) -> Table:
    """Unless the user has chosen, return it the way up that needs the fewest blocks."""
    if table.view.transpose is not None or console.fits(lay_out(table)):
        return table
    ways = [replace(table, view=table.view.model_copy(update={"transpose": way})) for way in (True, False)]
    return min(ways, key=lambda way: len(list(lay_out(way).blocks(console.fits))))


def _as_markup(drawn: Sequence[Layout], format_name: str) -> str:
    if format_name == "tabular":
        return as_tabulars(drawn)
    return "\n".join(map(as_latex if format_name == "latex" else as_markdown, drawn))


def _as_data(rows: Sequence[dict[str, Any]], columns: Sequence[str], format_name: str) -> str:
    if format_name == "json":
        return json.dumps(rows, indent=2) + "\n"
    return as_csv([columns, *([row[column] for column in columns] for row in rows)])


def _csv_value(value: Any) -> Any:
    if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], dict)):
        value = json.dumps(value, ensure_ascii=False) if value else ""
    if isinstance(value, list):
        value = " ".join(map(str, value))
    # A spreadsheet would run such text as a formula.
    risky = isinstance(value, str) and (value.startswith(_FORMULA_STARTS) or value.lstrip().startswith("="))
    return "'" + value if risky else value

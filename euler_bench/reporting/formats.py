"""Render tables in each output format, and save them."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from euler_bench.reporting.latex import as_latex, as_tabular
from euler_bench.reporting.layout import Footnotes
from euler_bench.reporting.main_table import lay_out
from euler_bench.reporting.plain import Console, as_markdown
from euler_bench.reporting.side_tables import layouts
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def text(tables: Sequence[Table], width: int = 100, encoding: str = "utf-8") -> str:
    console, footnotes = Console(width, encoding), Footnotes()
    return console.text(
        [layout for table in tables for layout in layouts(_turned(table, console), footnotes)]
    )


def _turned(table: Table, console: Console) -> Table:
    """Unless the user has chosen, the way up that needs the fewest blocks."""
    if table.view.transpose is not None or console.fits(lay_out(table)):
        return table
    ways = [replace(table, view=table.view.model_copy(update={"transpose": way})) for way in (True, False)]
    return min(ways, key=lambda way: len(list(lay_out(way).blocks(console.fits))))


def markdown(tables: Sequence[Table]) -> str:
    return "\n".join(as_markdown(layout) for table in tables for layout in layouts(table))


def latex(tables: Sequence[Table]) -> str:
    return "\n".join(as_latex(layout) for table in tables for layout in layouts(table))


def tabular(tables: Sequence[Table]) -> str:
    return "\n".join(as_tabular(layout) for table in tables for layout in layouts(table))


def json_list(tables: Sequence[Table]) -> str:
    return json.dumps(_objects(tables), indent=2) + "\n"


def csv_rows(tables: Sequence[Table]) -> str:
    columns = ["table", *(name for name in Summary.model_fields if name != "records")]
    return as_csv([columns, *([cell[column] for column in columns] for cell in _objects(tables))])


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_csv_value, row) for row in rows)
    return buffer.getvalue()


# By the name that --format takes: the suffix of the file that is saved, if one is, and the renderer.
FORMATS: dict[str, tuple[str, Callable[[Sequence[Table]], str]]] = {
    "text": (".txt", text),
    "markdown": (".md", markdown),
    "csv": (".csv", csv_rows),
    "json": (".json", json_list),
    "latex": (".tex", latex),
    "tabular": ("", tabular),
}


def files(table: Table, name: str) -> dict[str, str]:
    """In each format that is saved. The JSON file is the manifest: it names each cell's records."""
    named = [replace(table, stem=name)]
    return {f"tables/{name}{suffix}": render(named) for suffix, render in FORMATS.values() if suffix}


def _objects(tables: Sequence[Table]) -> list[dict[str, Any]]:
    return [{"table": table.name, **cell.model_dump(mode="json")} for table in tables for cell in table.cells]


def _csv_value(value: Any) -> Any:
    if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], dict)):
        value = json.dumps(value, ensure_ascii=False) if value else ""
    if isinstance(value, list):
        value = " ".join(map(str, value))
    # A spreadsheet would run such text as a formula.
    risky = isinstance(value, str) and (value.startswith(_FORMULA_STARTS) or value.lstrip().startswith("="))
    return "'" + value if risky else value

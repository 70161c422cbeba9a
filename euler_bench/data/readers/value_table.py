"""A CSV with a sample in each row: its pixels or features, and its label."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

from euler_bench.data.readers.files import File
from euler_bench.data.readers.halves import flag_parts, flag_role, halves
from euler_bench.data.readers.label_table import (
    Row,
    head_rows,
    headed_label_column,
    heading_key,
    one_spelling,
    split_column,
    unclear_column,
)
from euler_bench.data.spec import DataSpec, option
from euler_bench.errors import UserError

_INDEX_HEADERS = ("", "id", "index", "unnamed0", "imageid", "file", "filename", "path", "image", "name")


def table_variables(table: File, spec: DataSpec) -> Iterator[tuple[str, np.ndarray]]:
    header, frame = _read(table)
    headings = Row(0, header)
    for i in [i for i in frame if flag_role(headings[i])]:
        if parts := flag_parts(headings[i], set(cells := frame[i].map(str))):
            frame[i] = cells.map(parts)
    texts = [i for i in frame if _is_text(frame[i])]
    split = split_column(table, {i: set(frame[i].fillna("")) for i in texts})
    indices = [
        i for i in frame if header and heading_key(headings[i]) in _INDEX_HEADERS and frame[i].is_unique
    ]
    if not header and _numbers_the_rows(frame.iloc[:, 0]):
        indices = [frame.columns[0]]
    columns = [i for i in frame if i != split and i not in indices]
    label = headed_label_column(table, header, columns, spec)
    if label is None:
        label = _evident_label_column(table, header, frame[columns], spec)
    elif label not in frame:
        raise UserError(
            f"{table} has {frame.shape[1]} columns, so {option('label_column')} cannot be {label + 1}."
        )
    samples = _numbers(table, frame[[i for i in columns if i != label]])
    variables = {"samples": samples}
    if label is not None:
        variables["labels"] = np.array(
            one_spelling(table, frame[label].astype(object).fillna("").map(str).tolist())
        )
    if split is not None:
        is_train = frame[split].map(halves(set(frame[split])))
        if is_train.isna().any():
            raise UserError(
                f"{table}: column {split + 1} has three parts. Remove the rows of one, or rename it."
            )
        variables["isTrain"] = is_train.to_numpy(bool)
    yield from variables.items()


def _read(table: File) -> tuple[list[str], pd.DataFrame]:
    """The header, if there is one, and the rows by their lines."""
    rows, separator = head_rows(table)
    width = max(len(row.cells) for row in rows)
    first, *rest = [row for row in rows if sum(map(bool, row.cells)) > 1] or rows
    has_header = bool(rest) and _is_header(first.cells, rest[0].cells)
    skipped = first.line - (not has_header)
    commas = separator != "," and any("," in cell for row in rest for cell in row.cells)
    try:
        frame = pd.read_csv(
            io.BytesIO(table.read()),
            sep=separator,
            decimal="," if commas else ".",
            names=range(width),
            skiprows=skipped,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
    except ValueError as error:
        raise UserError(
            f"{table} cannot be read ({str(error).strip()}). Give each row as many cells."
        ) from None
    frame.index += skipped + 1
    return first.cells if has_header else [], frame.dropna(how="all").dropna(how="all", axis=1)


def _is_header(first: list[str], second: list[str]) -> bool:
    """It has words above numbers, or else it numbers the columns, as pandas does."""
    above, below = (_as_numbers(pd.Series(cells, dtype=object)).to_numpy() for cells in (first, second))
    count = min(len(above), len(below))
    worded = np.isnan(above[:count]) & ~np.isnan(below[:count]) & (np.array(first[:count]) != "")
    numbers = above[~np.isnan(above)]
    return bool(worded.any() or (len(numbers) > 3 and numbers[0] == 0 and (np.diff(numbers) == 1).all()))


def _numbers_the_rows(column: pd.Series) -> bool:
    """As an index does. Taken as a feature, it would give away the class of sorted rows."""
    return (
        column.dtype.kind in "iuf"
        and len(column) > 3
        and column.iloc[0] in (0, 1)
        and (np.diff(column) == 1).all()
    )


def _as_numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce").astype(float)


def _is_text(column: pd.Series) -> bool:
    """One stray word among numbers is a fault, not a label."""
    return column.dtype.kind not in "biuf" and _as_numbers(column.dropna()).isna().mean() > 0.5


def _is_packed(column: pd.Series) -> bool:
    """All of an image's pixels in one cell, between spaces."""
    return column.dtype.kind not in "biuf" and str(column.iloc[0]).count(" ") > 10


def _evident_label_column(table: File, header: list[str], frame: pd.DataFrame, spec: DataSpec) -> int | None:
    """The one of text; or else the first or the last, if only one of them holds a few whole numbers."""
    columns = [i for i in frame if not _is_packed(frame[i])]
    ends = list(dict.fromkeys(columns[:1] + columns[-1:]))
    candidates = [i for i in columns if _is_text(frame[i])] or [
        i for i in ends if _could_be_labels(frame[i], spec)
    ]
    if len(candidates) == 2 and candidates == ends and len(columns) > 5 and not _is_text(frame[ends[0]]):
        # A corner pixel differs from its neighbour about as much as that does from the next.
        values = [_numbers(table, frame[each]) for each in (columns[:3], columns[:-4:-1])]
        steps = [abs(np.diff(each, axis=1)).mean(axis=0) for each in values]
        apart = [end for end, (outer, inner) in zip(ends, steps, strict=True) if outer > 3 * inner]
        candidates = apart if len(apart) == 1 and not spec.vectors else candidates
    if len(candidates) > 1:
        raise unclear_column(table, header, candidates)
    if not (candidates or spec.per_class):
        raise UserError(
            f"{table}: neither its first column nor its last looks like labels. Name theirs with "
            f"{option('label_column', 'N')}; or, if the rows are in order of class, give "
            f"{option('per_class', 'N')}."
        )
    return candidates[0] if candidates else None


def _could_be_labels(column: pd.Series, spec: DataSpec) -> bool:
    numbers = _as_numbers(column).dropna()
    sizes = numbers.value_counts()
    even = spec.per_class is None or (sizes == spec.per_class).all()
    return bool((numbers % 1 == 0).all() and 2 <= len(sizes) <= len(column) / 2 and even)


def _numbers(table: File, frame: pd.DataFrame) -> np.ndarray:
    if frame.shape[1] == 1 and _is_packed(column := frame.iloc[:, 0]):
        lines = io.StringIO("\n".join(column.fillna("nan").str.strip()))
        frame = pd.read_csv(lines, sep=" ", names=range(column.str.count(" ").max() + 1)).set_axis(
            column.index
        )
        frame = frame.dropna(how="all", axis=1)
    words = {i: _as_numbers(frame[i]) for i in frame if frame[i].dtype.kind not in "biuf"}
    values = (pd.DataFrame({i: words.get(i, frame[i]) for i in frame}) if words else frame).to_numpy(float)
    if len(faults := np.argwhere(np.isnan(values))):
        row, column = faults[0]
        found = "is empty" if pd.isna(cell := frame.iat[row, column]) else f"holds {cell!r}"
        raise UserError(
            f"{table}, line {frame.index[row]}: column {frame.columns[column] + 1} {found}, where a number "
            "belongs. Correct it, or remove that row or column."
        )
    return values

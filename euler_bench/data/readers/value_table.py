"""A table with a sample in each row: its pixels or features, and its label."""

import io
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from euler_bench.data.counts import labels_in_order
from euler_bench.data.readers.delimited import NUMBER, count_numbers, read_head
from euler_bench.data.readers.files import OTHER_FORMS, File
from euler_bench.data.readers.parts import Part, label_text, matched_columns
from euler_bench.data.readers.tables import LABEL_HEADINGS, MISSING_NUMBER, Table, read_table
from euler_bench.data.spec import DataSpec, option
from euler_bench.errors import UserError

_INDEX_HEADINGS = {"id", "index", "level0", "unnamed0", "imageid", "file", "filename", "path", "name"}
_ENDS_IN_ID = re.compile(r"[\W_](id|Id|ID)$|[a-z]I[dD]$")
_NO_FEATURES = set.union(*LABEL_HEADINGS) - {"y"}  # beside the labels, such a column would give them away


def read_value_table(file: File) -> Table:
    head = read_head(file)
    first, *rest = head.rows
    headings = first if rest and _is_header(file, first, rest) else []
    is_short = bool(headings) and len(headings) == len(rest[0]) - 1 and bool(rest[0][-1])
    has_commas = head.separator != "," and any(
        "," in cell and NUMBER.fullmatch(cell) for row in rest for cell in row
    )
    table = read_table(file, head, [""] * is_short + headings, decimal="," if has_commas else ".")
    if is_short and not (
        _is_text(table.cells[0]) or (_is_whole(table.cells[0]) and table.cells[0].is_unique)
    ):
        raise UserError(f"{file} has one heading fewer than it has columns. Give each column a heading.")
    return table


def matrix_table(where: str, matrix: np.ndarray) -> Table:
    rows = pd.MultiIndex.from_product([[f"{where}, row"], range(1, len(matrix) + 1)])
    cells = pd.DataFrame(matrix, rows)
    return Table(where, cells, [""] * matrix.shape[1], lambda column: cells[column].map(label_text))


def table_parts(tables: Sequence[Table], spec: DataSpec) -> list[Part]:
    """Return a part for each table. The two of a pair are read as one."""
    table = _joined(*tables) if len(tables) == 2 else tables[0]
    skipped = [table.column(name.strip(), "skip_columns") for name in spec.skip_columns if name != "none"]
    columns = [column for column in table.columns if column not in skipped]
    named = table.column(spec.label_column, "label_column") if spec.label_column else None
    parts = table.split([column for column in columns if column != named])
    columns = [column for column in columns if not parts or column != parts.column]
    indices = _index_columns(table, columns)
    headed = next(filter(None, (table.headed(headings, columns) for headings in LABEL_HEADINGS[:2])), [])
    label = _label_column(table, headed, columns, indices, spec) if named is None else named
    is_declared = named is not None or bool(headed)
    notes = () if label is None or is_declared else (f"The labels are column {table.name(label)}.",)
    unused = [column for column in {*indices, *table.headed(_NO_FEATURES, columns)} if column != label]
    features = [column for column in columns if column != label and column not in unused]
    if not features:
        raise UserError(f"{table.where} has no column of features. {OTHER_FORMS}")
    if not spec.skip_columns:
        _refuse_likely_index(table, features[0], columns)
    samples, labels = _numbers(table, features), None if label is None else table.labels(label)
    if labels and not spec.skip_columns and samples.shape[1] == len(features):
        _refuse_coded_labels(table, features, samples, labels)
    left_out = tuple(f"column {table.name(column)}" for column in sorted(unused) if table.headings[column])
    found, start = [], 0
    for each in tables:
        rows, start = slice(start, start + len(each.cells)), start + len(each.cells)
        own = labels[rows] if labels else labels_in_order(each.where, len(each.cells), spec.per_class or 1)
        coding = "" if labels else f"{len(set(own))} classes in order"
        found.append(
            Part(each.where, "row", samples[rows], own, coding=coding, left_out=left_out, notes=notes)
        )
    if parts is None or len(tables) == 2:  # two files say for themselves which rows are for training
        return found
    kept = {"samples": samples[parts.rows], "labels": [found[0].labels[row] for row in parts.rows]}
    return [replace(found[0], **kept, train=parts.train, left_out=left_out + parts.left_out)]


def _is_header(file: File, first: list[str], rest: list[list[str]]) -> bool:
    """It is one short, as R writes it; or it has a word above a number; or its numbers rise or fall."""
    if len(first) == len(rest[0]) - 1 and count_numbers(first) < len(first) / 2:
        return True
    pairs = zip(first, rest[0], strict=False)
    if any(
        NUMBER.fullmatch(below) and not (NUMBER.fullmatch(cell) or cell in MISSING_NUMBER)
        for cell, below in pairs
    ):
        return True
    numbers, *others = (
        np.array([float(c.replace(",", ".")) for c in row if NUMBER.fullmatch(c)]) for row in (first, *rest)
    )
    if len(numbers) < 2 or numbers[0] not in (0, 1) or (np.diff(numbers) != 1).any():
        # Such as wavelengths.
        return len(numbers) >= 8 and _is_monotonic(numbers) and not any(map(_is_monotonic, others))
    if len(numbers) < 5 and all((row % 1 == 0).all() for row in others):
        raise UserError(
            f"{file}: its first row could be a header or a sample. Give the columns headings in words."
        )
    return True


def _is_monotonic(numbers: np.ndarray) -> bool:
    return bool((np.diff(numbers) > 0).all() or (np.diff(numbers) < 0).all())


def _joined(train: Table, test: Table) -> Table:
    """Match columns by heading where both halves have headings, and else by place."""
    by_heading = any(train.headings) and any(test.headings)
    # One half alone may have been saved with its index.
    extra = {""} | {t.headings[i] for t in (train, test) for i in t.headed(_INDEX_HEADINGS, t.columns)}
    extra -= set(train.headings) & set(test.headings)
    ours, theirs = (
        [i for i in t.columns if not by_heading or t.headings[i] not in extra] for t in (train, test)
    )
    keys = (
        [t.headings[i] if by_heading else str(i + 1) for i in each]
        for t, each in ((train, ours), (test, theirs))
    )
    theirs = [theirs[place] for place in matched_columns(train.where, test.where, *keys)]
    cells = pd.concat([train.cells[ours], test.cells[theirs].set_axis(ours, axis=1)])
    partner = dict(zip(ours, theirs, strict=True))
    return Table(
        f"{train.where} with {Path(test.where).name}",
        cells.reindex(columns=train.cells.columns),
        train.headings,
        lambda column: pd.concat([train.written(column), test.written(partner[column])]),
    )


def _index_columns(table: Table, columns: list[int]) -> list[int]:
    """Return those that name or number the rows. As features, they give away the class of sorted rows."""
    indices = table.headed(_INDEX_HEADINGS, columns)
    indices += [column for column in columns if _ENDS_IN_ID.search(table.headings[column])]
    for column in columns:
        cells, heading = table.cells[column], table.headings[column]
        if _is_packed(cells) or column in indices:
            continue
        is_headed_so = (not heading and any(table.headings)) or heading.startswith("Unnamed: ")
        if not (is_headed_so or _numbers_the_rows(cells, heading) or (_is_text(cells) and cells.is_unique)):
            break  # they come first
        indices.append(column)
    return indices


def _numbers_the_rows(cells: pd.Series, heading: str) -> bool:
    if len(cells) < 4 or not _is_whole(cells):
        return False
    counts_up = max(np.mean(np.diff(cells) == 1), np.mean(np.diff(np.sort(cells)) == 1)) > 0.9
    return bool(
        (counts_up and cells.nunique() > 10) or (cells.is_unique and (counts_up or _is_rs_index(heading)))
    )


def _is_rs_index(heading: str) -> bool:
    return bool(re.fullmatch(r"X(\.\d+)?", heading))


def _refuse_likely_index(table: Table, column: int, columns: list[int]) -> None:
    cells, name = table.cells[column], table.name(column)
    least = len(cells) / 3 if _is_rs_index(table.headings[column]) else max(0.9 * len(cells), 50)
    if column == columns[0] and _is_whole(cells) and cells.nunique() > least:
        raise UserError(
            f"{table.where}: column {name} holds {cells.nunique()} different whole numbers in {len(cells)} "
            f"rows. If it numbers the rows, give {option('skip_columns', shlex.quote(name))}. "
            f"If it is a feature, give {option('skip_columns', 'none')}."
        )


def _refuse_coded_labels(table: Table, features: list[int], samples: np.ndarray, labels: list[str]) -> None:
    """Refuse a feature that is the labels under other names. Where many are, the classes are just easy."""
    _, firsts, classes = np.unique(labels, return_index=True, return_inverse=True)
    steady = np.flatnonzero((samples == samples[firsts][classes]).all(axis=0))
    coded = [features[i] for i in steady if 1 < len(set(samples[firsts, i])) == len(firsts) < len(labels) / 2]
    if 0 < len(coded) <= 2:
        names = shlex.quote(",".join(map(table.name, coded)))
        raise UserError(
            f"{table.where}: column {names} has one value for each class. If it codes the labels, give "
            f"{option('skip_columns', names)}. If it is a feature, give {option('skip_columns', 'none')}."
        )


def _label_column(
    table: Table, headed: list[int], columns: list[int], indices: list[int], spec: DataSpec
) -> int | None:
    """Return the column that is `headed` like labels, or else the only one that could hold them."""
    plain = [column for column in columns if column not in indices and not _is_packed(table.cells[column])]
    hinted = table.headed(LABEL_HEADINGS[2], columns)
    possible = sorted({*plain[:1], *plain[-1:], *indices, *hinted})
    found = headed or [column for column in possible if _could_be_labels(table.cells[column], spec.per_class)]
    if not headed and (texts := [column for column in plain if _is_text(table.cells[column])]):
        rivals = [column for column in found if column in plain and _stands_apart(table, column, plain)]
        found = sorted({*texts, *rivals})
    if len(found) > 1:
        raise table.unclear("more than one column could hold the labels", found)
    if not (found or spec.per_class):
        raise UserError(
            f"{table.where}: neither its first column nor its last looks like labels. Name theirs with "
            f"{option('label_column', 'N')}; or, if the rows are in order of class, give "
            f"{option('per_class', 'N')}. {OTHER_FORMS}"
        )
    if found and found[0] not in {*headed, *hinted} and _could_be_a_feature(table, found[0], columns):
        raise UserError(f"{table.unclear('it may hold no labels', found)} {OTHER_FORMS}")
    return found[0] if found else None


def _neighbour(column: int, columns: list[int]) -> int:
    return min(columns, key=lambda other: abs(other - column) or np.inf)


def _stands_apart(table: Table, column: int, columns: list[int]) -> bool:
    """Whether a column of whole numbers is unlike the next, as the last of a row of pixels is not."""
    pair = column, _neighbour(column, columns)
    stems = {re.sub(r"[\d\W_]", "", table.headings[each]) for each in pair}
    return len(stems) > 1 or not _is_whole(table.cells[pair[1]])


def _could_be_a_feature(table: Table, column: int, columns: list[int]) -> bool:
    """Whether its numbers have rare values, are mostly one value, or are the same as in the next column."""
    cells = table.cells[column]
    sizes = cells.value_counts()
    is_like_the_next = set(sizes.index) == set(table.cells[_neighbour(column, columns)])
    return not _is_text(cells) and (is_like_the_next or sizes.min() < 2 or sizes.max() > 0.75 * len(cells))


def _could_be_labels(cells: pd.Series, per_class: int | None) -> bool:
    sizes = cells.value_counts()
    is_even = per_class is None or (sizes == per_class).all()
    return bool(
        2 <= len(sizes) <= len(cells) / 2
        and is_even
        and (_is_text(cells) or _is_whole(_as_numbers(cells).dropna()))
    )


def _is_whole(cells: pd.Series) -> bool:
    return cells.dtype.kind in "iuf" and bool((cells % 1 == 0).all())


def _as_numbers(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind in "biuf":
        return cells.astype(float)
    return pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce").astype(float)


def _is_text(cells: pd.Series) -> bool:
    """One stray word among numbers is a fault, not a label."""
    return cells.dtype.kind == "b" or (
        cells.dtype.kind not in "iuf" and _as_numbers(cells.dropna()).isna().mean() > 0.5
    )


def _is_packed(cells: pd.Series) -> bool:
    """Whether each cell holds all of an image's pixels, between spaces."""
    return cells.dtype.kind not in "biuf" and count_numbers(str(cells.iloc[0]).split()) > 10


def _numbers(table: Table, columns: list[int]) -> np.ndarray:
    cells = table.cells[columns]
    if len(columns) == 1 and _is_packed(cells[columns[0]]):
        packed = cells[columns[0]].fillna("nan").str.strip()
        width = packed.str.count(" ").max() + 1
        cells = pd.read_csv(io.StringIO("\n".join(packed)), sep=" ", names=range(width)).dropna(
            how="all", axis=1
        )
        columns = columns * cells.shape[1]
    words = {
        column: _as_numbers(cells[column]) for column, kind in cells.dtypes.items() if kind.kind not in "biuf"
    }
    values = (pd.DataFrame({i: words.get(i, cells[i]) for i in cells}) if words else cells).to_numpy(float)
    if len(faults := np.argwhere(np.isnan(values))):
        row, place = faults[0]
        found = "is empty" if pd.isna(cell := cells.iat[row, place]) else f"holds {cell!r}"
        name = table.name(columns[place])
        raise UserError(
            f"{table.place(row)}: column {name} {found}, where a number belongs. Correct it, or remove the "
            f"row; or leave the column out, with {option('skip_columns', shlex.quote(name))}."
        )
    return values

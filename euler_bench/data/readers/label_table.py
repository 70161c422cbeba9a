"""A CSV of file and label, as people and spreadsheets save it."""

import csv
import io
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from euler_bench.data import limits
from euler_bench.data.readers.files import IMAGE_SUFFIXES, File, disk_file, folder_files
from euler_bench.data.readers.halves import flag_parts, halves, roles
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import normal, some
from euler_bench.errors import UserError

_FILE_HEADERS = ("file", "filename", "filepath", "path", "imagepath", "image", "img", "imagename", "imageid")
_LABEL_HEADERS = ("label", "labels", "class", "classname", "category", "target", "subject", "person", "y")
_NO_LABEL = {"", "nan", "na", "n/a", "#n/a", "null"}
_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"(?<!\S)[-+]?[\d.,]+(?:[eE][-+]?\d+)?(?!\S)")
_MOST_FACTS = 60  # numbers about an image, such as its attributes, in a table that names it
_MOST_PARTS = 8
_HEAD_BYTES = 2**21


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Listing:
    """Image files with their labels."""

    files: tuple[File, ...]
    labels: tuple[str, ...]
    train: tuple[bool, ...] | None = None  # where the set comes as a pair
    left_out: tuple[str, ...] = ()


def holds_values(table: File, spec: DataSpec) -> bool:
    """Whether its rows are samples, not the names of images."""
    rows = [row.cells for row in head_rows(table)[0]]
    width = max(map(len, rows), default=0)
    names_files = any(
        _is_image_name(cell) or heading_key(cell) in _FILE_HEADERS for row in rows for cell in row
    )
    numbers = max((len(_NUMBER.findall(" ".join(row))) for row in rows), default=0)
    return not spec.file_column and width > 1 and numbers > (_MOST_FACTS if names_files else 1)


def files_beside(path: Path, spec: DataSpec) -> list[File]:
    """The images that a CSV on disk may mean: those at the paths it gives, else all below its folder."""
    rows, _, column = _parse(disk_file(path), spec)
    names = dict.fromkeys(_tidy(row[column]) for row in rows)
    found = [(name, path.parent / name) for name in names if _is_file(path.parent / name)]
    files = [disk_file(place, name, path.parent) for name, place in found]
    if len(files) < len(names):
        files += [f for f in folder_files(path.parent) if f.name not in names and f.suffix in IMAGE_SUFFIXES]
    return files


def read_label_table(table: File, files: list[File], spec: DataSpec) -> Listing:
    rows, header, file_column = _parse(table, spec)
    columns = sorted({i for row in rows for i, cell in enumerate(row.cells) if cell} - {file_column})
    for i in columns if len(columns) > 1 else ():
        if parts := flag_parts(Row(0, header)[i], {row[i] for row in rows}):
            for row in rows:
                row.cells[i] = parts[row[i]]
    split = split_column(table, {i: {row[i] for row in rows} for i in columns}) if len(columns) > 1 else None
    label_column = _label_column(table, header, [i for i in columns if i != split], spec)
    index = _Index(files, posixpath.dirname(table.name))
    lines: dict[File, int] = {}
    for row in rows:
        where = f"{table}, line {row.line}"
        if not row[file_column]:
            raise UserError(f"{where} names no image. Add its file name, or remove the row.")
        file = index.find(row[file_column], where)
        if lines.setdefault(file, row.line) != row.line:
            raise UserError(f"{where}: {file.name} is on line {lines[file]} too. Keep one of the two rows.")
        if row[label_column].casefold() in _NO_LABEL:
            raise UserError(f"{where}: {file.name} has no label. Add one, or remove the row.")
        if header and any(row.cells[len(header) :]):
            raise UserError(
                f"{where} has more cells than the header. Put quotes round text with a separator."
            )
    labels = one_spelling(table, [row[label_column] for row in rows])
    if split is None:
        return Listing(tuple(lines), labels)
    is_train = halves({row[split] for row in rows}) or {}
    entries = zip(lines, labels, (row[split] for row in rows), strict=True)
    kept = [(file, label, is_train[part]) for file, label, part in entries if part in is_train]
    files_kept, labels, train = zip(*kept, strict=True)
    return Listing(
        files_kept,
        labels,
        train,
        tuple(f"the rows of {part}" for part in sorted({row[split] for row in rows} - is_train.keys())),
    )


class _Index:
    """Finds a file by its path from the table or, failing that, by a name that only one file has."""

    def __init__(self, files: list[File], folder: str) -> None:
        self.folder = folder
        self.exact = {file.name: file for file in files}
        self.loose: dict[str, list[File]] = {}
        for file in files:
            parts = file.name.casefold().split("/")
            for tail in {"/".join(parts[start:]) for start in range(len(parts))}:
                for key in {tail, tail.removesuffix(file.suffix)}:
                    self.loose.setdefault(key, []).append(file)

    def find(self, cell: str, where: str) -> File:
        if file := self.exact.get(_tidy(posixpath.join(self.folder, _tidy(cell)))):
            return file
        matches = self.loose.get(_tidy(cell).casefold(), [])
        if len(matches) == 1:
            return matches[0]
        problem = f"could be {some(file.name for file in matches)}" if matches else "was not found"
        raise UserError(f"{where}: the image {cell!r} {problem}. Give its path from the folder of the CSV.")


def _tidy(cell: str) -> str:
    return posixpath.normpath(cell.replace("\\", "/"))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # such as a name too long for the system
        return False


def _is_image_name(cell: str) -> bool:
    return posixpath.splitext(cell)[1].lower() in IMAGE_SUFFIXES


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _parse(table: File, spec: DataSpec) -> tuple[list[Row], list[str], int]:
    """The rows of data, the header if there is one, and which column names files."""
    rows, _ = _rows(table, table.read())
    first = next((i for i, row in enumerate(rows) if any(map(_is_image_name, row.cells))), None)
    headings = (heading_key(spec.file_column),) if spec.file_column else _FILE_HEADERS
    headed = [
        i for i, row in enumerate(rows[:first]) if any(heading_key(cell) in headings for cell in row.cells)
    ]
    start = (headed[-1 if first else 0] + 1) if headed else first
    if start is None or start == len(rows):
        raise UserError(
            f"{table} names no image files. It needs a column of file names and one of labels; "
            f"if the names have no suffix, give that column's heading with {option('file_column', 'NAME')}."
        )
    while not headed and start and _is_like_data(rows[start - 1], rows[start:]):
        start -= 1
    header = rows[start - 1].cells if start and (headed or sum(map(bool, rows[start - 1].cells)) > 1) else []
    if extra := [row for row in rows[: start - bool(header)] if not headed and sum(map(bool, row.cells)) > 1]:
        raise UserError(
            f"{table}, line {extra[0].line}: {extra[0][0]!r} is neither an image's name nor the header. "
            "Give the name its suffix, or remove the row."
        )
    rows = [row for row in rows[start:] if row.cells != header]
    named = next((row for row in rows if any(map(_is_image_name, row.cells))), rows[0])
    if spec.file_column:
        return rows, header, _named_column(table, header, spec.file_column, "file_column")
    columns = [i for i, cell in enumerate(named.cells) if _is_image_name(cell)]
    if len(columns) != 1:
        columns = [
            i for i in columns or range(len(header)) if heading_key(Row(0, header)[i]) in _FILE_HEADERS
        ]
    if len(columns) != 1:
        raise UserError(
            f"{table}: which column holds the images? Name it with {option('file_column', 'NAME')}."
        )
    return rows, header, columns[0]


def _is_like_data(row: Row, data: list[Row]) -> bool:
    """Of a row above the first name with a suffix: it has another's label, or a name like another's."""

    def form(cell: str) -> str:
        return re.sub(r"\d+", "0", posixpath.splitext(cell)[0]) if _is_image_name(cell) else cell

    return sum(map(bool, row.cells)) > 1 and any(
        cell
        and form(other[i]) in (cell, form(cell + ".png"))
        and (cell == other[i] or _is_image_name(other[i]))
        for other in data
        for i, cell in enumerate(row.cells)
    )


def head_rows(table: File) -> tuple[list[Row], str]:
    """The first few, and the separator."""
    with table.open() as stream:
        head = stream.read(_HEAD_BYTES)
    return _rows(table, b"".join(head.splitlines(keepends=True)[: min(head.count(b"\n") or 20, 20)]))


def _rows(table: File, content: bytes) -> tuple[list[Row], str]:
    try:
        text = normal(content.decode("utf-8-sig"))
        separator = max(_SEPARATORS, key=lambda mark: _evenness(text, mark))
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = []
        for cells in reader:
            row = Row(reader.line_num, [cell.strip().strip("\0\u200b\ufeff") for cell in cells])
            if any(row.cells) and not _is_comment(row):
                rows.append(row)
                limits.check_limit(str(table), len(rows), limits.MAX_FILES, "rows", "List fewer images.")
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(f"{table} is not a CSV file in UTF-8 ({error}). Save it as 'CSV UTF-8'.") from None
    return rows, separator


def _is_comment(row: Row) -> bool:
    return row[0].startswith("#") and sum(map(bool, row.cells)) == 1


def _evenness(text: str, separator: str) -> tuple[int, int, bool]:
    """Ranks a separator by the rows in which it sets an image's name apart, then by the rows it splits.

    Where another does as well as the comma, the commas are decimal points.
    """
    sample = io.StringIO(text[:50_000], newline="")
    rows = [row for row in csv.reader(sample, delimiter=separator, skipinitialspace=True) if len(row) > 1]
    return sum(any(_is_image_name(cell.strip()) for cell in row) for row in rows), len(rows), separator != ","


def _named_column(table: File, header: list[str], name: str, key: str) -> int:
    """The column with this heading or, failing that, of this number."""
    headings = [heading_key(heading) for heading in header]
    if heading_key(name) in headings:
        return headings.index(heading_key(name))
    if name.isdecimal() and int(name) > 0:
        return int(name) - 1
    found = f"its columns are {some(header, 12)}" if header else "it has no header, so give a number from 1"
    raise UserError(f"{table} has no column {name!r} for {option(key)}: {found}.")


def split_column(table: File, columns: Mapping[int, set[str]]) -> int | None:
    """The one that reads train or test, given each column's values."""
    for column, values in columns.items():
        if len(values) < _MOST_PARTS and halves(values):
            if odd := sorted(values - roles(values).keys()):
                raise UserError(
                    f"{table}: column {column + 1} says which rows are for training, but some have "
                    f"{odd[0]!r}. Write train or test there, or remove those rows."
                )
            return column
    return None


def headed_label_column(table: File, header: list[str], columns: Sequence[int], spec: DataSpec) -> int | None:
    if spec.label_column:
        return _named_column(table, header, spec.label_column, "label_column")
    for names in (_LABEL_HEADERS[:2], _LABEL_HEADERS):
        if len(named := [i for i in columns if heading_key(Row(0, header)[i]) in names]) == 1:
            return named[0]
    return None


def _label_column(table: File, header: list[str], columns: list[int], spec: DataSpec) -> int:
    if (named := headed_label_column(table, header, columns, spec)) is not None:
        return named
    if not columns:
        raise UserError(f"{table} has file names but no labels. Add a column of labels, after a comma.")
    if len(columns) > 1:
        raise unclear_column(table, header, columns)
    return columns[0]


def unclear_column(table: File, header: list[str], columns: Sequence[int]) -> UserError:
    names = [Row(0, header)[i] or str(i + 1) for i in columns]
    return UserError(
        f"{table}: the labels could be in column {some(names)}. "
        f"Choose one, as in {option('label_column', shlex.quote(names[-1]))}."
    )


def one_spelling(table: File, labels: list[str]) -> tuple[str, ...]:
    """Refuses labels that were probably meant to be one, such as `Cat` and `cat`, or `1` and `01`."""
    labels = [re.sub(r"^(-?\d+)\.00?$", r"\1", " ".join(label.split())) for label in labels]
    seen: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        # A single letter is exempt: in sets of characters, `a` and `A` are two classes.
        key = label if len(label) == 1 else label.casefold().lstrip("0") or "0"
        if seen.setdefault(key, label) != label:
            raise UserError(
                f"{table} has the labels {seen[key]!r} and {label!r}. "
                "Spell them alike if they are one class, or further apart if they are two."
            )
    return tuple(labels)

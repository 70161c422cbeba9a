"""A table that names image files and gives their labels."""

import os
import posixpath
from pathlib import Path

from euler_bench.data import limits
from euler_bench.data.readers.delimited import FILE_HEADINGS, Head, heading_key, is_image_name, read_head
from euler_bench.data.readers.files import IMAGE_SUFFIXES, OTHER_FORMS, File, Listing, disk_file, folder_files
from euler_bench.data.readers.tables import LABEL_HEADINGS, Table, read_table
from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import normal, some
from euler_bench.errors import UserError


def read_label_table(file: File, images: list[File] | None, spec: DataSpec) -> Listing:
    """`images` are those that it may name. None stands for whatever lies beside it on disk."""
    head = read_head(file)
    if not head.rows:
        raise _no_names(file)
    first = head.rows[0]
    known = {heading_key(spec.file_column or ""), *FILE_HEADINGS} - {""}
    has_header = any(heading_key(cell) in known and not cell.isdecimal() for cell in first)
    table = read_table(file, head, first if has_header else [], dtype=str)
    column = _file_column(file, table, head, spec)
    names = table.written(column).fillna("").str.strip().map(normal).tolist()
    limits.check_limit(str(file), len(names), limits.MAX_FILES, "rows", "List fewer images.")
    index = _Index(_beside(file, names) if images is None else images, posixpath.dirname(file.name))
    if not (has_header or is_image_name(names[0]) or index.matches(names[0])):  # a header in other words
        table, names = read_table(file, head, first, dtype=str), names[1:]
    rows: dict[File, int] = {}
    for row, name in enumerate(names):
        if len(matches := index.matches(name)) != 1:
            problem = f"could be {some(each.name for each in matches)}" if matches else "was not found"
            problem = f": the image {name!r} {problem}" if name else " names no image"
            raise UserError(
                f"{table.place(row)}{problem}. Give its path from the table's folder, or remove the row."
            )
        if rows.setdefault(matches[0], row) != row:
            raise UserError(
                f"{table.place(row)}: {name} is in {table.place(rows[matches[0]])} too. Keep one of them."
            )
    others = [each for each in table.columns if each != column]
    parts = table.split(others) if len(others) > 1 else None
    labels = table.labels(
        _label_column(table, [each for each in others if not parts or each != parts.column], spec)
    )
    if parts is None:
        return Listing(tuple(rows), tuple(labels))
    files = list(rows)
    kept = [files[row] for row in parts.rows], [labels[row] for row in parts.rows]
    return Listing(tuple(kept[0]), tuple(kept[1]), tuple(parts.train), parts.left_out)


def _file_column(file: File, table: Table, head: Head, spec: DataSpec) -> int:
    if spec.file_column:
        return table.column(spec.file_column, "file_column")
    named = sorted({column for row in head.rows for column, cell in enumerate(row) if is_image_name(cell)})
    columns = named if len(named) == 1 else table.headed(FILE_HEADINGS, named or table.columns) or named
    if len(columns) > 1:
        raise table.unclear("more than one column could name the images", columns, "file_column")
    if not columns:
        raise _no_names(file)
    return columns[0]


def _no_names(file: File) -> UserError:
    return UserError(
        f"{file} names no image files, and holds no numbers. If it has names without a suffix, give their "
        f"column with {option('file_column', 'NAME')}. {OTHER_FORMS}"
    )


def _label_column(table: Table, columns: list[int], spec: DataSpec) -> int:
    if spec.label_column:
        return table.column(spec.label_column, "label_column")
    columns = next(filter(None, (table.headed(headings, columns) for headings in LABEL_HEADINGS)), columns)
    if not columns:
        raise UserError(f"{table.where} has file names but no labels. Add a column of labels, after a comma.")
    if len(columns) > 1:
        raise table.unclear("more than one column could hold the labels", columns)
    return columns[0]


def _beside(table: File, names: list[str]) -> list[File]:
    """Return the images at these paths from the table and, if any is not there, all below its folder."""
    folder, paths = Path(table.root), dict.fromkeys(map(_tidy, names))
    # Path.is_file raises on a name that is too long.
    files = [disk_file(folder / path, path, folder) for path in paths if os.path.isfile(folder / path)]  # noqa: PTH113
    if len(files) < len(paths):
        files += [
            file for file in folder_files(folder) if file.name not in paths and file.suffix in IMAGE_SUFFIXES
        ]
    return files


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

    def matches(self, cell: str) -> list[File]:
        file = self.exact.get(_tidy(posixpath.join(self.folder, _tidy(cell))))
        return [file] if file else self.loose.get(_tidy(cell).casefold(), [])


def _tidy(cell: str) -> str:
    return posixpath.normpath(cell.replace("\\", "/"))

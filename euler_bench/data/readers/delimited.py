"""The first rows of a file of delimited text, which show how to read it. It is quick to import."""

import csv
import io
import posixpath
import re
from collections import Counter
from functools import partial
from itertools import islice
from typing import NamedTuple

from euler_bench.data.readers.files import IMAGE_SUFFIXES, OTHER_FORMS, File
from euler_bench.errors import UserError

FILE_HEADINGS = {"file", "filename", "filepath", "path", "imagepath", "image", "img", "imagename", "imageid"}
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")

_SEPARATORS = ";\t|, "  # Of equals the first wins, so commas beside semicolons are decimal points.
_LINES, _LONGEST_LINE = 40, 2**24
_MOST_FACTS = 60  # numbers about an image, such as its attributes, in a table that names it
_ARFF_OR_LIBSVM = re.compile(r"@(relation|attribute)\s|\S+(\s+\d+:\S+){2}", re.I)


class Head(NamedTuple):
    rows: list[list[str]]  # from the header, or else from the first sample
    line: int  # where that is, from 1
    separator: str  # a space stands for any run of white space

    def names_images(self) -> bool:
        """Whether its rows point to image files, and are not samples themselves."""
        cells = [cell for row in self.rows for cell in row]
        has_names = any(is_image_name(cell) or heading_key(cell) in FILE_HEADINGS for cell in cells)
        numbers = max((count_numbers(" ".join(row).split()) for row in self.rows), default=0)
        return numbers <= (_MOST_FACTS if has_names else 0)


def read_head(file: File) -> Head:
    with file.open() as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig")
        try:
            lines = list(islice(iter(partial(text.readline, _LONGEST_LINE), ""), _LINES))
        except UnicodeDecodeError:
            raise not_text(file) from None
    if any(map(_ARFF_OR_LIBSVM.match, lines)):
        raise UserError(f"{file} is in the ARFF or the libsvm format. {OTHER_FORMS}")
    splittings = {mark: [_cells(line, mark) for line in lines] for mark in _SEPARATORS}
    separator = max(splittings, key=lambda mark: _evenness(splittings[mark]))
    rows = splittings[separator]
    # A title or a comment above the table is much narrower than it, and holds no data.
    start = next((number for number, row in enumerate(rows) if _is_in_table(row, rows)), len(rows))
    return Head([row for row in rows[start:] if any(row)], start + 1, separator)


def not_text(file: File) -> UserError:
    return UserError(f"{file} is not text in UTF-8. If it is a table, save it as 'CSV UTF-8'. {OTHER_FORMS}")


def is_image_name(cell: str) -> bool:
    return posixpath.splitext(cell)[1].lower() in IMAGE_SUFFIXES


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def count_numbers(cells: list[str]) -> int:
    return sum(1 for _ in filter(NUMBER.fullmatch, cells))


def _cells(line: str, separator: str) -> list[str]:
    line = line.removeprefix("# ")  # as numpy.savetxt writes a header
    if separator == " ":
        line = line.replace("\t", " ").strip()
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:  # a long line that this separator does not split
        return [line]


def usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """Return the commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def _evenness(rows: list[list[str]]) -> tuple[int, int]:
    """Rank a separator by the rows in which it sets an image's name apart, then by those it splits alike."""
    return sum(len(row) > 1 and any(map(is_image_name, row)) for row in rows), usual_width(rows)[1]


def _is_in_table(row: list[str], rows: list[list[str]]) -> bool:
    cells = list(filter(None, row))
    width = usual_width([list(filter(None, each)) for each in rows])[0]
    return (
        len(cells) > max(1, width // 2)
        or count_numbers(cells) > len(cells) / 2
        or any(map(is_image_name, cells))
    )

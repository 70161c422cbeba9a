"""A table as people and spreadsheets save it: its columns, its labels and any split."""

import io
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from euler_bench.data.readers.delimited import NUMBER, Head, heading_key, not_text, usual_width
from euler_bench.data.readers.files import OTHER_FORMS, File
from euler_bench.data.readers.halves import flag_role, halves, roles
from euler_bench.data.spec import option
from euler_bench.data.wording import natural_key, normal, some
from euler_bench.errors import UserError

# Headings of the labels, likeliest first.
LABEL_HEADINGS = (
    {"label", "labels"},
    {"class", "classname", "category", "target"},
    {"subject", "person", "y"},
)
MISSING = {"", "nan", "NaN", "n/a", "N/A", "#N/A", "null", "NULL"}
MISSING_NUMBER = MISSING | {"NA", "None", "?"}  # among words, these may be classes
_ANSWERS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_MOST_PARTS = 8


class Parts(NamedTuple):
    """What a column of train and test says."""

    column: int
    train: np.ndarray  # whether each of `rows` is for training
    rows: np.ndarray  # all but those of a validation part beside a test part
    left_out: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    where: str
    cells: pd.DataFrame  # columns from 0, and rows by their file and line; an empty cell is NaN
    headings: list[str]  # empty for a column that has none
    written: Callable[[int], pd.Series]  # a column's text, which parsing a number would change

    @property
    def columns(self) -> list[int]:
        """Those that hold anything."""
        return np.flatnonzero(self.cells.notna().any()).tolist()

    def place(self, row: int) -> str:
        return "{} {}".format(*self.cells.index[row])

    def name(self, column: int) -> str:
        """Return what an option may call it. A heading that is a number could also mean a place."""
        heading, number = self.headings[column], column + 1
        if heading and not heading.isdecimal() and self.headings.count(heading) == 1:
            return heading
        ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending}" if str(number) in self.headings else str(number)

    def headed(self, headings: Collection[str], columns: Sequence[int]) -> list[int]:
        return [column for column in columns if heading_key(self.headings[column]) in headings]

    def column(self, name: str, key: str) -> int:
        """Return the column that the option `key` names: by its heading, or by its place, as 3, 3rd or -1."""
        columns = self.columns
        found = [i for i in columns if self.headings[i] == name]
        if not (place := re.fullmatch(r"(-?\d+)(st|nd|rd|th)?", name)):
            found = found or self.headed({heading_key(name)} - {""}, columns)
        elif (column := int(place[1]) + (columns[-1] + 1 if name[0] == "-" else -1)) in columns:
            found = sorted({column, *found})
        if len(found) > 1:
            raise self.unclear(f"{name} could mean more than one column", found, key)
        if not found:
            raise UserError(
                f"{self.where} has no column {name!r} for {option(key)}: its {len(columns)} columns are "
                f"{some(map(self.name, columns), 12)}."
            )
        return found[0]

    def unclear(self, problem: str, columns: Sequence[int], key: str = "label_column") -> UserError:
        """Return an error that shows what each column holds, so that the user can tell the right one."""
        offers = []
        for column in columns[:6]:
            values = sorted(set(self.texts(column)), key=natural_key)
            choice = option(key, shlex.quote(self.name(column)))
            offers.append(f"{choice} gives {len(values)} different values: {some(values, 4)}")
        return UserError(f"{self.where}: {problem}. {'; '.join(offers)}.")

    def texts(self, column: int) -> list[str]:
        """Return a column as it was written, except that 3.0 and 3.000e+00 are 3."""
        cells = self.written(column).fillna("").tolist()
        tidied = {cell: _tidy(cell) for cell in set(cells)}
        return [tidied[cell] for cell in cells]

    def labels(self, column: int) -> list[str]:
        """Refuse labels that are missing, or were probably meant to be one, as `Cat` and `cat` were."""
        labels, seen = self.texts(column), dict[str, str]()
        are_numbers = all(map(NUMBER.fullmatch, set(labels) - MISSING_NUMBER))
        for label in dict.fromkeys(labels):
            if label in (MISSING_NUMBER if are_numbers else MISSING):
                raise UserError(
                    f"{self.place(labels.index(label))} has no label. Add one, or remove the row."
                )
            # A single letter is exempt: in sets of characters, `a` and `A` are two classes.
            key = label if len(label) == 1 else label.casefold().lstrip("0") or "0"
            if seen.setdefault(key, label) != label:
                raise UserError(
                    f"{self.where} has the labels {seen[key]!r} and {label!r}. "
                    "Spell them alike if they are one class, or further apart if they are two."
                )
        return labels

    def split(self, columns: Sequence[int]) -> Parts | None:
        """Find the column that says which rows are for training, if there is one."""
        for column, kind in self.cells.dtypes[list(columns)].items():
            role = flag_role(self.headings[column])
            if not role and kind.kind in "biuf":
                continue
            words = pd.Series(self.texts(column))
            if role and set(answers := words.str.lower().map(_ANSWERS)) == {True, False}:
                return Parts(column, (answers == (role == "train")).to_numpy(), np.arange(len(words)), ())
            if len(parts := set(words)) < _MOST_PARTS and (is_train := halves(parts)):
                if odd := sorted(parts - roles(parts).keys()):
                    raise UserError(
                        f"{self.where}: column {self.name(column)} says which rows are for training, but "
                        f"some have {odd[0]!r}. Write train or test there, or remove those rows."
                    )
                kept = np.flatnonzero(words.isin(is_train))
                left_out = tuple(f"the rows of {part}" for part in sorted(parts - is_train.keys()))
                return Parts(column, words[kept].map(is_train).to_numpy(bool), kept, left_out)
        return None


def read_table(file: File, head: Head, headings: list[str], **parsing: object) -> Table:
    """`headings` are the cells of its first row, if that is a header. `parsing` goes to pandas."""
    skipped, content = head.line - (not headings), file.read()
    above = re.match(rb"(?:[^\r\n]*(?:\r\n?|\n)){%d}" % skipped, content)
    if not above or not (rows := head.rows[bool(headings) :]):
        raise UserError(f"{file} has no rows of data.")
    content = b"\n" * skipped + content[above.end() :]  # pandas would misread a title with a quote in it

    def parse(**options: object) -> pd.DataFrame:
        try:
            return pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if head.separator == " " else head.separator,
                names=range(max(map(len, rows))),
                skiprows=skipped,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=[""],
                low_memory=False,
                **parsing | options,
            )
        except UnicodeDecodeError:
            raise not_text(file) from None
        except ValueError as error:
            problem = str(error).strip()
            raise UserError(
                f"{file} cannot be read ({problem}). Give each row as many cells. {OTHER_FORMS}"
            ) from None

    frame = parse()
    filled = frame.notna().to_numpy()
    is_kept = filled.sum(axis=1) > frame[0].astype(str).str.startswith("#").to_numpy(bool)  # not a comment
    lines = pd.MultiIndex.from_product([[f"{file}, line"], np.flatnonzero(is_kept) + skipped + 1])
    if (extra := filled[is_kept, len(headings) or usual_width(rows)[0] :].any(axis=1)).any():
        line = lines[extra.argmax()][1]
        raise UserError(f"{file}, line {line} has too many cells. Put quotes round text with a separator.")

    def written(column: int) -> pd.Series:
        is_text = frame[column].dtype.kind not in "biuf" and is_string_dtype(frame[column].dropna())
        return (frame if is_text else parse(dtype=str, usecols=[column]))[column][is_kept]

    headings = (headings + [""] * frame.shape[1])[: frame.shape[1]]
    return Table(str(file), frame[is_kept].set_axis(lines), headings, cache(written))


def _tidy(cell: str) -> str:
    text = normal(" ".join(cell.split()).strip("\0\u200b\ufeff"))
    if (
        re.fullmatch(r"-?\d+[.,]\d+([eE][-+]\d+)?", text)
        and (number := float(text.replace(",", "."))).is_integer()
    ):
        return str(int(number))
    return text

"""The labels of image files, from their folders or their names."""

import re
from collections.abc import Sequence

from euler_bench.data.readers.files import File
from euler_bench.data.spec import option
from euler_bench.data.wording import some
from euler_bench.errors import UserError

# File names without their suffix. Each gives a class and the image's number in it.
AR_NAMES = re.compile(r"(?P<label>AR\d+|[mw]-\d+)-(?P<shot>\d+)", re.I)
COIL_NAMES = re.compile(r"(?P<label>obj\d+)__(?P<shot>\d+)", re.I)
YALE_NAMES = re.compile(r"(?P<label>yaleB\d+)_P00A[-+]\d+E[-+]\d+", re.I)
# Names that leave no doubt, such as "cat (3)" and Jane_Doe_0001. In jane_left_1 or s1_2 the class is open.
_WORD_THEN_NUMBER = re.compile(r"(?P<label>[^\d\s_.(-]+)[\s_.(-]*\d+\)?")
_PERSON_THEN_NUMBER = re.compile(r"(?P<label>[A-Z]\D*)_\d{4}")
_PATTERN_OPTION = option("label_pattern", "'^(.+)_'")
_TRAIN, _TEST = {"train", "training"}, {"test", "testing"}


def train_and_test(where: str, files: Sequence[File]) -> tuple[list[File], list[File]] | None:
    """The files under train/ and under test/, where there are those two folders."""
    tops = [folders[0].casefold() if folders else "" for folders in _folders(files)]
    if not (_TRAIN & set(tops) and _TEST & set(tops)):
        return None
    if others := [file.name for file, top in zip(files, tops, strict=True) if top not in _TRAIN | _TEST]:
        raise UserError(
            f"{where} has images outside its train and test folders: {some(others, 3)}. Move them, "
            f"or give the two folders to use with {option('path')} and {option('test_path')}."
        )
    train = [file for file, top in zip(files, tops, strict=True) if top in _TRAIN]
    return train, [file for file, top in zip(files, tops, strict=True) if top in _TEST]


def file_labels(where: str, files: Sequence[File], pattern: str | None) -> list[str]:
    if pattern:
        return [_by_pattern(file, pattern) for file in files]
    folders = _folders(files)
    return _by_folder(where, files, folders) if any(folders) else _by_name(where, files)


def _folders(files: Sequence[File]) -> list[list[str]]:
    """Each file's folders, below those that all the files share."""
    folders = [file.name.split("/")[:-1] for file in files]
    shared = 0
    for level in zip(*folders, strict=False):
        if len(set(level)) > 1:
            break
        shared += 1
    return [path[shared:] for path in folders]


def _by_pattern(file: File, pattern: str) -> str:
    text = file.name if "/" in pattern else file.basename
    match = re.search(pattern, text)
    label = match and match["label" if "label" in match.re.groupindex else 1]
    if not label:
        raise UserError(f"{option('label_pattern')} '{pattern}' finds no label in {text} (in {file.root}).")
    return label


def _by_folder(where: str, files: Sequence[File], folders: list[list[str]]) -> list[str]:
    if loose := [file.name for file, path in zip(files, folders, strict=True) if not path]:
        raise UserError(
            f"{where} has one folder a class, but also images in none: {some(loose)}. "
            f"Move them, or take labels from file names with {_PATTERN_OPTION}."
        )
    labels = [path[0] for path in folders]
    if len(set(map(tuple, folders))) > len(set(labels)):
        deepest = max(files, key=lambda file: file.name.count("/"))
        innermost = option("label_pattern", "'([^/]+)/[^/]+$'")
        raise UserError(
            f"{where} has folders within folders, as in {deepest.name}, so the class is unclear. If it "
            f"is the innermost folder, use {innermost}; if the one above, use '([^/]+)/[^/]+/[^/]+$'. "
            f"If the outer folders are a training and a test set, give them as {option('path')} and "
            f"{option('test_path')}."
        )
    return labels


def _by_name(where: str, files: Sequence[File]) -> list[str]:
    for names in (AR_NAMES, COIL_NAMES, YALE_NAMES, _WORD_THEN_NUMBER, _PERSON_THEN_NUMBER):
        matches = [match for file in files if (match := names.fullmatch(file.stem))]
        if len(matches) == len(files) and len({match["label"].casefold() for match in matches}) > 1:
            spelling: dict[str, str] = {}
            return [spelling.setdefault(match["label"].casefold(), match["label"]) for match in matches]
    raise UserError(
        f"{where}: the images ({some((file.basename for file in files), 3)}) are all in one folder, so their "
        f"classes are unclear. Use one folder a class, or a CSV of file and label, or {_PATTERN_OPTION}, "
        "whose brackets mark the label in a file's name."
    )

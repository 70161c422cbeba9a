"""The labels of image files, from their folders or their names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from euler_bench.data.counts import labels_in_order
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
_FOLDER_PATTERNS = ("([^/]+)/[^/]+$", "([^/]+)/[^/]+/[^/]+$", "([^/]+)/[^/]+/[^/]+/[^/]+$")
_NAME_PATTERNS = (
    *(r"^([^.]+)", r"^(.+)_", r"^(.+)-", r"^([^_]+)", r"^([^-]+)", r"^([^ ]+)", r"^(\D*\d+)", r"^(\D+)"),
    *(r"_([^_.]+)\.", r"-([^-.]+)\.", r"_([^_]+)_", r"-([^-]+)-"),
)


class UnclearLabelsError(UserError):
    pass


def file_labels(
    where: str, files: Sequence[File], pattern: str | None = None, per_class: int | None = None
) -> list[str]:
    if pattern:
        labels = _by_pattern(files, pattern)
        if "" in labels:
            file = files[labels.index("")]
            raise UserError(
                f"{option('label_pattern')} '{pattern}' finds no label in {_searched(file, pattern)} (in "
                f"{file.root}). {_pattern_advice(files, _NAME_PATTERNS + _FOLDER_PATTERNS) or 'Correct it.'}"
            )
        return labels
    folders = folders_of(files)
    return _by_folder(where, files, folders) if any(folders) else _by_name(where, files, per_class)


def folders_of(files: Sequence[File]) -> list[list[str]]:
    """Each file's folders, below those that all the files share."""
    folders = [file.name.split("/")[:-1] for file in files]
    shared = 0
    for level in zip(*folders, strict=False):
        if len(set(level)) > 1:
            break
        shared += 1
    return [path[shared:] for path in folders]


def _searched(file: File, pattern: str) -> str:
    return file.name if "/" in pattern else file.basename


def _by_pattern(files: Sequence[File], pattern: str) -> list[str]:
    """Empty where it finds none."""
    regex = re.compile(pattern)
    matches = (regex.search(_searched(file, pattern)) for file in files)
    return [(match and match["label" if "label" in regex.groupindex else 1]) or "" for match in matches]


def _pattern_advice(files: Sequence[File], patterns: Sequence[str]) -> str:
    """Only patterns that work are offered, each with its classes, so that the user can tell the right one."""
    offers = [
        f"{option('label_pattern', chr(39) + pattern + chr(39))} gives the {len(sizes)} classes "
        f"{some(sizes, 3)}"
        for pattern, sizes in _working_patterns(files, patterns)
    ]
    return "; ".join(offers[:2]) + "." if offers else ""


def _working_patterns(files: Sequence[File], patterns: Sequence[str]) -> Iterator[tuple[str, Counter[str]]]:
    seen = []
    for pattern in patterns:
        sizes = Counter(labels := _by_pattern(files, pattern))
        numbers = {label: number for number, label in enumerate(sizes)}
        grouping = [numbers[label] for label in labels]
        if "" not in sizes and 2 <= len(sizes) <= len(files) / 2 and grouping not in seen:
            seen.append(grouping)
            yield pattern, sizes


def _by_folder(where: str, files: Sequence[File], folders: list[list[str]]) -> list[str]:
    if loose := [file.name for file, path in zip(files, folders, strict=True) if not path]:
        raise UserError(
            f"{where} has one folder a class, but also images in none: {some(loose)}. Move them into a "
            f"class's folder, or out of the data. {_pattern_advice(files, _NAME_PATTERNS)}".rstrip()
        )
    labels = [path[0] for path in folders]
    if len(set(map(tuple, folders))) > len(set(labels)):
        deepest = max(files, key=lambda file: file.name.count("/"))
        advice = _pattern_advice(files, _FOLDER_PATTERNS) or "Put each class's images in one folder."
        raise UserError(
            f"{where} has folders within folders, as in {deepest.name}, so the class is unclear. {advice}"
        )
    return labels


def _by_name(where: str, files: Sequence[File], per_class: int | None) -> list[str]:
    for names in (AR_NAMES, COIL_NAMES, YALE_NAMES, _WORD_THEN_NUMBER, _PERSON_THEN_NUMBER):
        matches = [match for file in files if (match := names.fullmatch(file.stem))]
        if len(matches) == len(files) and len({match["label"].casefold() for match in matches}) > 1:
            spelling: dict[str, str] = {}
            return [spelling.setdefault(match["label"].casefold(), match["label"]) for match in matches]
    if per_class:
        return labels_in_order(where, len(files), per_class)
    advice = _pattern_advice(files, _NAME_PATTERNS) or (
        f"If they are in order of class, give the number in each with {option('per_class', 'N')}."
    )
    raise UnclearLabelsError(
        f"{where}: the images ({some((file.basename for file in files), 3)}) are all in one folder, so their "
        f"classes are unclear. {advice} Or use one folder a class, or a CSV of file and label."
    )

"""Which of a folder's images are for training and which for testing, and the class of each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from euler_bench.data.readers.file_labels import UnclearLabelsError, file_labels, folders_of
from euler_bench.data.readers.files import File, Listing
from euler_bench.data.readers.halves import halves, roles
from euler_bench.data.spec import DataSpec, option, path_advice
from euler_bench.data.wording import some
from euler_bench.errors import UserError


def list_folder(where: str, files: Sequence[File], spec: DataSpec) -> Listing:
    folders = [] if spec.folders_are_classes else folders_of(files)
    for level in range(max(map(len, folders), default=0)):
        names = [path[level] if level < len(path) else "" for path in folders]
        if halves(set(names)):
            return _pair(where, files, names, spec)
    labels = file_labels(where, files, spec.label_pattern, spec.per_class)
    _refuse_split_names(where, labels, spec)
    return Listing(tuple(files), tuple(labels))


def _pair(where: str, files: Sequence[File], folders: list[str], spec: DataSpec) -> Listing:
    """`folders` has, for each file, the one that names its part."""
    parts, is_train = roles(set(folders)), halves(set(folders)) or {}
    placed = list(zip(files, folders, strict=True))
    if others := [file.name for file, folder in placed if folder not in parts]:
        raise UserError(
            f"{where} has images outside its {' and '.join(sorted(parts))} folders: {some(others, 3)}. Move "
            f"them; or, if those folders are classes, give {option('folders_are_classes')}."
        )
    train, test = (
        [file for file, folder in placed if is_train.get(folder) == half] for half in (True, False)
    )
    listing = list_pair(where, train, test, spec)
    paths = {
        folder: file.name[: f"/{file.name}".index(f"/{folder}/") + len(folder)] for file, folder in placed
    }
    if not listing:
        usable = sorted(parts.keys() - {name for name, half in is_train.items() if not half}, key=parts.get)  # type: ignore[arg-type]
        advice = path_advice(where, *(paths[name] for name in usable))
        raise UserError(
            f"{where}: the test images ({some((file.name for file in test), 3)}) have no labels, so they "
            f"cannot be scored. Put them in one folder a class; or, to do without them, {advice}."
        )
    unused = [f"{paths[name]}/" for name in sorted(parts.keys() - is_train.keys())]
    return replace(listing, left_out=tuple(unused))


def list_pair(where: str, train: Sequence[File], test: Sequence[File], spec: DataSpec) -> Listing | None:
    """Label the two halves of a pair as one set. Return None if the test images have no labels."""
    patterns = _patterns(where, train, test, spec.label_pattern)
    labels = file_labels(where, train, patterns[0], spec.per_class)
    _refuse_split_names(where, labels, spec)
    # Training images that only their order labels have test images in the same order.
    per_class, odd = divmod(len(test), len(set(labels)))
    by_order = spec.per_class and not any(folders_of(train)) and not odd
    try:
        answers = file_labels(where, test, patterns[1], per_class if by_order else None)
    except UnclearLabelsError:
        return None
    if not spec.folders_are_classes and len(roles(set(answers))) == len(set(answers)):
        return None
    return Listing((*train, *test), (*labels, *answers), (*[True] * len(train), *[False] * len(test)))


def _patterns(
    where: str, train: Sequence[File], test: Sequence[File], pattern: str | None
) -> list[str | None]:
    """Return the pattern for each half. If only one has folders, and they are the classes, it needs none."""
    patterns = [None if any(folders_of(half)) else pattern for half in (train, test)]
    with suppress(UserError):
        if patterns[0] != patterns[1] and set(file_labels(where, test, patterns[1])) <= set(
            file_labels(where, train, patterns[0])
        ):
            return patterns
    return [pattern, pattern]


def _refuse_split_names(where: str, labels: list[str], spec: DataSpec) -> None:
    if not spec.folders_are_classes and (names := roles(set(labels))):
        raise UserError(
            f"{where}: {some(sorted(names))} would be taken as a class, but is named like a part of a split. "
            f"If it is a class, give {option('folders_are_classes')}. Otherwise move its images away, or put "
            "all images under train/ and test/ with one folder a class."
        )

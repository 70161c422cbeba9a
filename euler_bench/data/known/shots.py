"""The image files of a known set, labelled and in natural order: by class, then by shot."""

from collections.abc import Sequence
from typing import NamedTuple

from euler_bench.data.known.sets import KnownSet
from euler_bench.data.readers.file_labels import file_labels
from euler_bench.data.readers.files import File
from euler_bench.data.wording import natural_key, some
from euler_bench.errors import UserError

_LAST_NUMBER = 1000  # a number past this is a date or an id, not a count


class Shot(NamedTuple):
    label: str
    number: int | None  # None where file names give none
    file: File


def known_shots(where: str, files: Sequence[File], known: KnownSet, per_class: int | None) -> list[Shot]:
    shots = (
        _by_name(files, known) or _by_running_number(files, per_class) or _by_layout(where, files, per_class)
    )
    shots.sort(key=lambda shot: (natural_key(shot.label), shot.number or 0))
    numbered = [shot for shot in shots if shot.number is not None]
    _refuse_repeats(where, numbered)
    if per_class:
        _refuse_extras(where, numbered, range(known.first_shot, known.first_shot + per_class))
    return shots


def _by_name(files: Sequence[File], known: KnownSet) -> list[Shot]:
    """By the set's own file names. Other pictures beside them are passed over."""
    shots = []
    spelling: dict[str, str] = {}
    for file in files:
        if known.names and (match := known.names.fullmatch(file.stem)):
            label = spelling.setdefault(match["label"].casefold(), match["label"])
            number = match.groupdict().get("shot")
            shots.append(Shot(label, int(number) if number else None, file))
    return shots


def _by_running_number(files: Sequence[File], per_class: int | None) -> list[Shot]:
    """One folder of 1.jpg, 2.jpg …, class after class, as PIE is passed round."""
    flat = len({file.name.rpartition("/")[0] for file in files}) == 1
    if not (per_class and flat and all(file.stem.isdecimal() for file in files)):
        return []
    places = [divmod(int(file.stem) - 1, per_class) for file in files]
    return [Shot(str(label + 1), shot + 1, file) for (label, shot), file in zip(places, files, strict=True)]


def _by_layout(where: str, files: Sequence[File], per_class: int | None) -> list[Shot]:
    labels = file_labels(where, files)
    numbered = {file.stem for file in files} == {str(number + 1) for number in range(per_class or 0)}
    return [
        Shot(label, int(file.stem) if numbered else None, file)
        for label, file in zip(labels, files, strict=True)
    ]


def _refuse_repeats(where: str, shots: list[Shot]) -> None:
    seen: dict[tuple[str, int | None], File] = {}
    for label, number, file in shots:
        first = seen.setdefault((label, number), file)
        if first is not file:
            raise UserError(f"{where} has one image twice: {first.name} and {file.name}. Keep one copy.")


def _refuse_extras(where: str, shots: list[Shot], numbers: range) -> None:
    if extra := [shot.file.name for shot in shots if shot.number not in numbers]:
        raise UserError(
            f"{where}: a class's images are numbered {numbers[0]} to {numbers[-1]}, but found {some(extra)}."
        )


def missing_shots(shots: list[Shot], first: int, per_class: int | None) -> list[str]:
    """The gaps in each class's numbering: up to `per_class`, or else up to its last image."""
    classes: dict[str, dict[int, File]] = {}
    for label, number, file in shots:
        if number is not None:
            classes.setdefault(label, {})[number] = file
    return [
        _describe_gap(label, number, files.get(number - 1))
        for label, files in classes.items()
        for number in range(first, first + per_class if per_class else min(max(files), _LAST_NUMBER))
        if number not in files
    ]


def _describe_gap(label: str, number: int, before: File | None) -> str:
    return f"image {number} of class {label}" + (f" ({_next_name(before)})" if before else "")


def _next_name(file: File) -> str:
    """The name of the file that would follow this one."""
    prefix = file.stem.rstrip("0123456789")
    digits = file.stem[len(prefix) :]
    return f"{prefix}{int(digits) + 1:0{len(digits)}}{file.basename[len(file.stem) :]}"

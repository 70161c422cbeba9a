"""Where the copies of a named set lie on disk. Nothing is decoded here."""

from pathlib import Path

from euler_bench.data.known.sets import KNOWN_SETS, how_to_get
from euler_bench.data.readers.files import (
    IMAGE_SUFFIXES,
    File,
    folder_files,
    walk,
    with_suffix,
)
from euler_bench.data.readers.source import PACKED_SUFFIXES
from euler_bench.errors import MissingDataError


def has_files(folder: Path) -> bool:
    suffixes = tuple(IMAGE_SUFFIXES | PACKED_SUFFIXES)
    return folder.is_dir() and any(name.lower().endswith(suffixes) for _, name in walk(folder))


def known_files(name: str, data_dir: Path) -> list[File]:
    """Every file that may hold a copy of a known set."""
    folder = data_dir / name
    if not has_files(folder):
        raise MissingDataError(f"{KNOWN_SETS[name].title} is not in {folder}. {how_to_get(name, data_dir)}")
    return with_suffix(folder_files(folder), IMAGE_SUFFIXES | PACKED_SUFFIXES)


def known_copies(files: list[File]) -> list[list[File]]:
    """The files by copy: each array file or zip alone, then the loose images together."""
    copies = [[file] for file in with_suffix(files, PACKED_SUFFIXES)] + [with_suffix(files, IMAGE_SUFFIXES)]
    return [copy for copy in copies if copy]

"""Where the copies of a named set lie on disk. Nothing is decoded here."""

from pathlib import Path

from euler_bench.data.known.sets import KNOWN_SETS, KnownSet, how_to_get, needs_image_files, too_small
from euler_bench.data.readers.files import (
    ARCHIVE_SUFFIXES,
    IMAGE_SUFFIXES,
    File,
    folder_files,
    walk,
    with_suffix,
)
from euler_bench.data.readers.source import PACKED_SUFFIXES
from euler_bench.data.spec import DataSpec
from euler_bench.errors import MissingDataError


def has_files(spec: DataSpec, data_dir: Path) -> bool:
    folder = data_dir / str(spec.name)
    return folder.is_dir() and any(file.suffix in _suffixes(spec) for file in walk(folder))


def known_files(spec: DataSpec, data_dir: Path) -> list[File]:
    """Every file that may hold a copy of a known set."""
    name = str(spec.name)
    if has_files(spec, data_dir):
        return with_suffix(folder_files(data_dir / name), _suffixes(spec))
    if needs_image_files(spec):
        raise too_small(spec, data_dir)
    raise MissingDataError(
        f"{KNOWN_SETS[name].title} is not in {data_dir / name}. {how_to_get(name, data_dir)}"
    )


def known_copies(files: list[File], known: KnownSet) -> list[list[File]]:
    """The files by copy: the one that `data fetch` gets, each other array file or zip, the loose images."""
    fetched = known.download and known.download.filename
    packed = sorted(with_suffix(files, PACKED_SUFFIXES), key=lambda file: file.basename != fetched)
    return [copy for copy in (*([file] for file in packed), with_suffix(files, IMAGE_SUFFIXES)) if copy]


def _suffixes(spec: DataSpec) -> frozenset[str]:
    return IMAGE_SUFFIXES | (ARCHIVE_SUFFIXES if needs_image_files(spec) else PACKED_SUFFIXES)

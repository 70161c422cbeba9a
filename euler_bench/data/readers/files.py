"""Files on disk or in an archive, listed alike."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from euler_bench.data import limits
from euler_bench.data.wording import natural_key, normal
from euler_bench.errors import UserError

# The last few need not decode: they are listed so that such a picture is an error, not left out.
IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".pnm"}
    | {".gif", ".webp", ".avif", ".jp2", ".heic", ".heif"}
)
HDF5_SUFFIXES = frozenset({".h5", ".hdf5", ".hdf", ".he5"})
ARRAY_SUFFIXES = HDF5_SUFFIXES | {".mat", ".npz"}
ONE_ARRAY_SUFFIXES = frozenset({".npy", ".idx"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
ARCHIVE_SUFFIXES = frozenset({".zip", ".tar", ".tgz"})
CONTACT_SHEET_PREFIX = "contact-sheet-"
OTHER_FORMS = "Data in any other form can be read in Python, and given to euler_bench.run((X, y))."

# Hidden and system files, and our own contact sheets.
STRAY = re.compile(rf"\.(?!\.$)|(__MACOSX|__pycache__|@eaDir)$|{CONTACT_SHEET_PREFIX}", re.I)
# zipfile raises RuntimeError for a password, and its subclass NotImplementedError for a rare compression.
READ_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NAME = re.compile(
    r"(.*?)([-.]idx\d-\w+|\.[^.]*?)??(\.gz|\.bz2|\.xz)?", re.I | re.S
)  # as MNIST names its files


@dataclass(frozen=True, eq=False)
class File:
    """One that is compressed stands for what it holds."""

    name: str  # below the folder or archive, with forward slashes
    root: str  # the folder or archive, for messages
    size: int
    opener: Callable[[], IO[bytes]]

    def __str__(self) -> str:
        return str(Path(self.root, self.name))

    @property
    def basename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return self._parts[0]

    @property
    def suffix(self) -> str:
        ending = self._parts[1].lower()
        return ".idx" if ending[1:4] == "idx" else ending

    @cached_property
    def _parts(self) -> tuple[str, ...]:
        match = _NAME.fullmatch(self.basename)
        assert match
        return match.groups("")

    @contextmanager
    def open(self, decompressed: bool = True) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                decompress = _DECOMPRESSORS.get(self._parts[2].lower())
                yield decompress(stream) if decompress and decompressed else stream
        except READ_ERRORS as error:
            raise UserError(f"{self} cannot be read ({error}). Replace it with a sound copy.") from None

    def read(self) -> bytes:
        self._check_size(self.size)
        with self.open() as stream:
            content = bytearray()
            while block := stream.read(2**20):
                content += block
                self._check_size(len(content))
        return bytes(content)

    def _check_size(self, size: int) -> None:
        limits.check_limit(str(self), size, limits.MAX_FILE_BYTES, "bytes", "Use a smaller file.")


@dataclass(frozen=True)
class Listing:
    """Image files with their labels."""

    files: tuple[File, ...]
    labels: tuple[str, ...]
    train: tuple[bool, ...] | None = None  # where the set comes as a pair
    left_out: tuple[str, ...] = ()


def with_suffix(files: list[File], suffixes: frozenset[str] | set[str]) -> list[File]:
    return [file for file in files if file.suffix in suffixes]


def disk_file(path: Path, name: str = "", root: Path | None = None) -> File:
    return _disk_file(str(path), name or path.name, str(root or path.parent))


def _disk_file(path: str, name: str, root: str) -> File:
    try:
        size = os.stat(path).st_size  # noqa: PTH116 - a Path for each of many files costs more than the call
    except OSError:  # a broken link: reading it names the cause
        size = 0
    return File(normal(name), root, size, lambda: Path(path).open("rb"))


def folder_files(folder: Path) -> list[File]:
    """Every file below `folder` but strays, in natural order."""
    files: list[File] = []
    for file in walk(folder):
        files.append(file)
        check_count(str(folder), len(files))
    return in_order(files)


def walk(root: Path, prefix: str = "", above: tuple[Path, ...] = ()) -> Iterator[File]:
    """Each file but strays. Links are followed, unless they lead back up."""
    folder, where = root / prefix, str(root)
    real = folder.resolve()
    if any(parent.is_relative_to(real) for parent in above):
        return
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if STRAY.match(entry.name):
                    continue
                if entry.is_dir():
                    yield from walk(root, f"{prefix}{entry.name}/", (*above, real))
                elif entry.is_file() or not Path(entry.path).exists():
                    yield _disk_file(entry.path, prefix + entry.name, where)
    except OSError as error:
        raise UserError(f"{folder} cannot be listed ({error.strerror}). Check its permissions.") from None


def check_count(where: str, count: int) -> None:
    limits.check_limit(where, count, limits.MAX_FILES, "files", "Point at a smaller part of the data.")


def in_order(files: list[File]) -> list[File]:
    return sorted(files, key=lambda file: natural_key(file.name))

"""The files of a folder or a zip, listed alike. Nothing is ever unpacked to disk."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from euler_bench.data import limits
from euler_bench.data.wording import natural_key, normal
from euler_bench.errors import UserError

# The last few need not decode: they are listed so that such a picture is named, not silently left out.
IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".pnm"}
    | {".gif", ".webp", ".avif", ".jp2", ".heic", ".heif"}
)
ARRAY_SUFFIXES = frozenset({".mat", ".npz"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
CONTACT_SHEET_PREFIX = "contact-sheet-"

# Hidden and system files, our own contact sheets, and Extended Yale B's shots with no flash.
_STRAY = re.compile(rf"\.(?!\.$)|(__MACOSX|@eaDir)$|{CONTACT_SHEET_PREFIX}|yaleB\d+_P\d+_Ambient\.", re.I)
_NO_PICTURE = re.compile(
    r"(readme|licen[cs]e|copying).*|.*\.(txt|md|pdf|html?|json|xml|ya?ml|db|ini|log|info|bad|py|m|zip)", re.I
)
_ZIP_UTF8_FLAG = 0x800
# zipfile raises RuntimeError for a password, and its subclass NotImplementedError for a rare compression.
_READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class File:
    name: str  # below the folder or zip, with forward slashes
    root: str  # the folder or zip, for messages
    size: int
    opener: Callable[[], IO[bytes]]

    def __str__(self) -> str:
        return str(Path(self.root, self.name))

    @property
    def basename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return self.basename.rsplit(".", 1)[0]

    @property
    def suffix(self) -> str:
        _, dot, ending = self.basename.rpartition(".")
        return dot and dot + ending.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except _READ_ERRORS as error:
            raise UserError(f"{self} cannot be read ({error}). Replace it with a sound copy.") from None

    def read(self) -> bytes:
        limits.check_limit(str(self), self.size, limits.MAX_FILE_BYTES, "bytes", "Use a smaller file.")
        with self.open() as stream:
            return stream.read()


def with_suffix(files: list[File], suffixes: frozenset[str] | set[str]) -> list[File]:
    return [file for file in files if file.suffix in suffixes]


def is_familiar(file: File) -> bool:
    """Whether it is read as data, or is plainly no picture."""
    readable = file.suffix in IMAGE_SUFFIXES or file.suffix in ARRAY_SUFFIXES | TABLE_SUFFIXES
    return readable or bool(_NO_PICTURE.fullmatch(file.basename))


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
    for path, name in walk(folder):
        files.append(_disk_file(path, name, str(folder)))
        _check_count(str(folder), len(files))
    return _in_order(files)


def walk(folder: Path, prefix: str = "", above: tuple[Path, ...] = ()) -> Iterator[tuple[str, str]]:
    """The path and relative name of each file but strays. Links are followed, unless they lead back up."""
    real = folder.resolve()
    if any(parent.is_relative_to(real) for parent in above):
        return
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if _STRAY.match(entry.name):
                    continue
                if entry.is_dir():
                    yield from walk(Path(entry.path), f"{prefix}{entry.name}/", (*above, real))
                elif entry.is_file() or not Path(entry.path).exists():
                    yield entry.path, prefix + entry.name
    except OSError as error:
        raise UserError(f"{folder} cannot be listed ({error.strerror}). Check its permissions.") from None


def zip_files(archive: File, stack: ExitStack) -> list[File]:
    """Every file in a zip but strays, in natural order. They can be read until `stack` closes."""
    try:
        opened = stack.enter_context(zipfile.ZipFile(stack.enter_context(archive.opener())))
    except (*_READ_ERRORS, ValueError) as error:
        raise UserError(f"{archive} cannot be read as a zip ({error}). Copy or download it again.") from None
    members, root = opened.infolist(), str(archive)
    _check_count(root, len(members))
    unpacked = sum(member.file_size for member in members)
    limits.check_limit(root, unpacked, limits.MAX_UNPACKED_BYTES, "unpacked bytes", "Unpack it first.")
    files = []
    for member in members:
        name = _member_name(member)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if parts and not name.endswith("/") and not any(map(_STRAY.match, parts)):
            files.append(File("/".join(parts), root, member.file_size, partial(opened.open, member)))
    return _in_order(files)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _ZIP_UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without setting the flag
            name = name.encode("cp437").decode()
    return normal(name.replace("\\", "/"))


def _check_count(where: str, count: int) -> None:
    limits.check_limit(where, count, limits.MAX_FILES, "files", "Point at a smaller part of the data.")


def _in_order(files: list[File]) -> list[File]:
    return sorted(files, key=lambda file: natural_key(file.name))

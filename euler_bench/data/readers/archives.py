"""The files in a zip or a tar archive. Nothing is ever unpacked to disk."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO

from euler_bench.data import limits
from euler_bench.data.readers.files import READ_ERRORS, STRAY, File, check_count, in_order
from euler_bench.data.wording import normal
from euler_bench.errors import UserError

Member = tuple[str, int, Callable[[], IO[bytes]]]  # its name, its size and how to open it

_ZIP_UTF8_FLAG = 0x800


def archive_files(archive: File, stack: ExitStack) -> list[File]:
    """Every file but strays, in natural order. They can be read until `stack` closes."""
    kind, members = ("zip", _zip_members) if archive.suffix == ".zip" else ("tar archive", _tar_members)
    files, root = [], str(archive)
    try:
        for name, size, opener in members(stack.enter_context(archive.opener()), root):
            parts = [part for part in normal(name).replace("\\", "/").split("/") if part not in ("", ".")]
            if parts and not any(map(STRAY.match, parts)):
                files.append(File("/".join(parts), root, size, opener))
                check_count(root, len(files))
    except (*READ_ERRORS, ValueError, KeyError) as error:
        raise UserError(
            f"{archive} cannot be read as a {kind} ({error}). Copy or download it again."
        ) from None
    return in_order(files)


def _zip_members(stream: IO[bytes], root: str) -> Iterator[Member]:
    opened = zipfile.ZipFile(stream)
    unpacked = sum(member.file_size for member in opened.infolist())
    limits.check_limit(root, unpacked, limits.MAX_UNPACKED_BYTES, "unpacked bytes", "Unpack it first.")
    for member in opened.infolist():
        name = member.filename
        if not member.flag_bits & _ZIP_UTF8_FLAG:
            with suppress(UnicodeError):  # macOS writes UTF-8 without setting the flag
                name = name.encode("cp437").decode()
        if not name.endswith(("/", "\\")):
            yield name, member.file_size, partial(opened.open, member)


def _tar_members(stream: IO[bytes], root: str) -> Iterator[Member]:
    """They are held in memory, since each step back in a compressed archive unpacks it from the start."""
    unpacked = 0
    with tarfile.open(fileobj=stream) as opened:
        for member in opened:
            unpacked += member.size
            limits.check_limit(root, unpacked, limits.MAX_TAR_BYTES, "unpacked bytes", "Unpack it first.")
            if content := opened.extractfile(member):
                held = content.read()
                yield member.name, len(held), partial(io.BytesIO, held)

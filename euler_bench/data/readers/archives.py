"""The files in a zip or a tar archive. Nothing is ever unpacked to disk."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO

from euler_bench.data import limits
from euler_bench.data.readers.files import READ_ERRORS, STRAY, File, check_count, in_order
from euler_bench.data.spec import option
from euler_bench.data.wording import normal
from euler_bench.errors import UserError

Member = tuple[str, int, Callable[[], IO[bytes]]]  # its name, its size and how to open it


_MOST_PADDING = 2**24  # bytes of zeros after a tar archive's last file


def archive_files(archive: File, zip_encoding: str | None, stack: ExitStack) -> list[File]:
    """Every file but strays, in natural order. They can be read until `stack` closes."""
    kind, members = (
        ("zip", partial(_zip_members, zip_encoding))
        if archive.suffix == ".zip"
        else ("tar archive", _tar_members)
    )
    files: dict[str, File] = {}
    root = str(archive)
    try:
        for name, size, opener in members(stack.enter_context(archive.opener()), root):
            parts = [part for part in normal(name).replace("\\", "/").split("/") if part not in ("", ".")]
            if parts and not any(map(STRAY.match, parts)):
                name = "/".join(parts)
                files[name] = File(
                    name, root, size, opener
                )  # as in unpacking, a later entry replaces an earlier
                check_count(root, len(files))
    except (*READ_ERRORS, ValueError, KeyError) as error:
        raise UserError(
            f"{archive} cannot be read as a {kind} ({error}). Copy or download it again."
        ) from None
    return in_order(list(files.values()))


def _zip_members(encoding: str | None, stream: IO[bytes], root: str) -> Iterator[Member]:
    try:
        opened = zipfile.ZipFile(stream, metadata_encoding=encoding or "utf-8")
    except UnicodeDecodeError, LookupError:
        raise UserError(
            f"{root}: its file names are not in {encoding or 'UTF-8'}. Give their encoding, as in "
            f"{option('zip_encoding', 'gbk')} for Chinese Windows, cp932 for Japanese or cp850 for Western."
        ) from None
    if min((member.header_offset for member in opened.infolist()), default=0) > len(b"PK00"):
        raise zipfile.BadZipFile("something lies before its first file, such as another zip")
    unpacked = sum(member.file_size for member in opened.infolist())
    limits.check_limit(root, unpacked, limits.MAX_UNPACKED_BYTES, "unpacked bytes", "Unpack it first.")
    for member in opened.infolist():
        if not member.filename.endswith(("/", "\\")):
            yield member.filename, member.file_size, partial(opened.open, member)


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
        # tarfile stops in silence at a cut or a damaged header, and short of the compressor's checksum.
        rest = opened.fileobj.read(_MOST_PADDING)
        if (
            opened.fileobj.tell() < opened.offset + tarfile.BLOCKSIZE
            or rest.strip(b"\0")
            or opened.fileobj.read(1)
        ):
            raise tarfile.ReadError("it does not end where its last file does")

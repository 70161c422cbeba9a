"""Which files a data block stands for. Nothing is decoded here, so this is quick to import and to run."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from euler_bench.data.readers.files import (
    ARRAY_SUFFIXES,
    IMAGE_SUFFIXES,
    TABLE_SUFFIXES,
    File,
    disk_file,
    folder_files,
    is_familiar,
    with_suffix,
    zip_files,
)
from euler_bench.data.readers.label_table import Listing, files_beside, read_label_table
from euler_bench.data.spec import DataSpec
from euler_bench.data.wording import some
from euler_bench.errors import UserError

PACKED_SUFFIXES = ARRAY_SUFFIXES | {".zip"}
_FORMS = "a folder or zip of images, a CSV of file and label, or a .mat or .npz file"


@dataclass(frozen=True)
class Source:
    """One copy of a data set: an array file, or image files."""

    where: str
    array: File | None = None
    images: tuple[File, ...] = ()
    listing: Listing | None = None  # where a CSV labels the images
    on_disk: tuple[File, ...] = ()  # the files whose bytes decide all of the above
    unknown: tuple[str, ...] = ()  # other files in subfolders, which may be images that we cannot read


def own_source(path: Path, spec: DataSpec, stack: ExitStack) -> Source:
    if path.is_dir():
        return folder_source(str(path), folder_files(path), spec, stack)
    if not path.is_file():
        raise UserError(f"{path} does not exist. Give the path of {_FORMS}.")
    file = disk_file(path)
    if file.suffix in TABLE_SUFFIXES:
        return _table_source(file, files_beside(path, spec), spec)
    if file.suffix not in PACKED_SUFFIXES:
        raise UserError(f"{path} is not in a form that can be read. Give {_FORMS}.")
    return _packed_source(file, spec, stack)


def _packed_source(file: File, spec: DataSpec, stack: ExitStack) -> Source:
    if file.suffix in ARRAY_SUFFIXES:
        return Source(str(file), array=file, on_disk=(file,))
    files = [member for member in zip_files(file, stack) if member.suffix != ".zip"]
    return replace(folder_source(str(file), files, spec, stack), on_disk=(file,))


def folder_source(where: str, files: list[File], spec: DataSpec, stack: ExitStack) -> Source:
    images, packed = with_suffix(files, IMAGE_SUFFIXES), with_suffix(files, PACKED_SUFFIXES)
    if images:
        table = None if spec.name else _label_table(where, files, images, spec)
        if table:
            return _whole_table_source(table, images, spec)
        unknown = tuple(file.name for file in files if "/" in file.name and not is_familiar(file))
        return Source(where, images=tuple(images), on_disk=tuple(images), unknown=unknown)
    if len(packed) > 1:
        raise UserError(f"{where} holds {some(file.name for file in packed)}. Give the path of one of them.")
    if not packed:
        found = f"only {some(file.name for file in files)}" if files else "no files"
        raise UserError(f"{where} holds no images: it has {found}. Give {_FORMS}.")
    return _packed_source(packed[0], spec, stack)


def _label_table(where: str, files: list[File], images: list[File], spec: DataSpec) -> File | None:
    """The CSV that labels a folder's images: one named for its labels, or any beside unsorted images."""
    if spec.label_pattern:
        return None
    tables = with_suffix(files, TABLE_SUFFIXES)
    flat = len({image.name.rpartition("/")[0] for image in images}) == 1
    named = [table for table in tables if table.stem.casefold() == "labels"]
    tables = named or (tables if flat or spec.label_column else [])
    if len(tables) > 1:
        raise UserError(
            f"{where} holds {some(t.name for t in tables)}. Give the path of the one with labels."
        )
    return tables[0] if tables else None


def _table_source(table: File, files: list[File], spec: DataSpec) -> Source:
    listing = read_label_table(table, files, spec)
    return Source(str(table), images=listing.files, listing=listing, on_disk=(table, *listing.files))


def _whole_table_source(table: File, images: list[File], spec: DataSpec) -> Source:
    """The user asked for the whole folder, so no image in it may go unlabelled."""
    source = _table_source(table, images, spec)
    listed = set(source.images)
    if unlisted := [image.name for image in images if image not in listed]:
        raise UserError(
            f"{table} gives no label for {some(unlisted)}. Add those rows, "
            "or give the path of the CSV itself to use only the images that it lists."
        )
    return source


def digest(files: Iterable[File], text: str = "") -> str:
    total = hashlib.sha256(text.encode())
    for file in files:
        content = hashlib.sha256(file.name.encode(errors="surrogatepass"))
        with file.open() as stream:
            while block := stream.read(2**20):
                content.update(block)
        total.update(content.digest())
    return total.hexdigest()

"""Which files a data block stands for. Nothing is decoded here, so this is quick to import and to run."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from euler_bench.data.readers.archives import archive_files
from euler_bench.data.readers.delimited import count_numbers, read_head
from euler_bench.data.readers.files import (
    ARCHIVE_SUFFIXES,
    ARRAY_SUFFIXES,
    IMAGE_SUFFIXES,
    ONE_ARRAY_SUFFIXES,
    OTHER_FORMS,
    TABLE_SUFFIXES,
    File,
    Listing,
    disk_file,
    folder_files,
    with_suffix,
)
from euler_bench.data.readers.halves import LABEL_NAMES, parsed, role_of
from euler_bench.data.spec import IMAGE_OPTIONS, VARIABLE_OPTIONS, DataSpec, path_advice
from euler_bench.data.wording import some
from euler_bench.errors import UserError

PACKED_SUFFIXES = ARRAY_SUFFIXES | ARCHIVE_SUFFIXES
_DATA_SUFFIXES = PACKED_SUFFIXES | ONE_ARRAY_SUFFIXES | TABLE_SUFFIXES
_FORMS = "a folder or archive of images, a table in text, or a .mat, .npz, HDF5, .npy or idx file"
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying).*|.*\.(txt|names|md|pdf|html?|json|xml|ya?ml|db|ini|log|info|py|ipynb|m|tex)",
    re.I,
)
_NO_FACE = re.compile(r"yaleB\d+_P\d+_Ambient\..*|.*\.bad", re.I)  # Extended Yale B's unlit and ruined shots
_STORED = re.compile(r"(.*/|)(records|catalogues)/[0-9a-f]{32}\.json")  # marks an --out folder
_WRITTEN = re.compile(r"(records|catalogues|runs|tables|figures|errors|measurements|report[^/]*)/")


@dataclass(frozen=True)
class Source:
    """One copy of a data set: array files, or image files."""

    where: str
    arrays: tuple[File, ...] = ()
    images: tuple[File, ...] = ()
    listing: Listing | None = None  # where a CSV labels the images
    on_disk: tuple[File, ...] = ()  # the files whose bytes decide all of the above
    left_out: tuple[str, ...] = ()  # other files, which may be data that we cannot read

    @property
    def is_table(self) -> bool:
        return bool(self.arrays) and self.arrays[0].suffix not in ARRAY_SUFFIXES | ONE_ARRAY_SUFFIXES

    def options(self, spec: DataSpec) -> set[str]:
        """Return the options that reading it takes notice of."""
        if self.is_table or (self.arrays and spec.label_column):
            of_matrix = () if self.is_table else ("samples_variable", "test_samples_variable", "sample_axis")
            own = {"vectors", "label_column", "skip_columns", *IMAGE_OPTIONS, *of_matrix}
        elif self.arrays:
            own = {"vectors", "sample_axis", *IMAGE_OPTIONS, *VARIABLE_OPTIONS}
        else:
            labelling = (
                ("file_column", "label_column") if self.listing else ("label_pattern", "folders_are_classes")
            )
            own = {"size", "pixel_range", *(() if spec.name else labelling)}
        return own | {"test_path", *(["zip_encoding"] if self.on_disk[0].suffix == ".zip" else [])}


def own_source(path: Path, spec: DataSpec, stack: ExitStack) -> Source:
    if path.is_dir():
        return folder_source(str(path), folder_files(path), spec, stack)
    if not path.is_file():
        raise UserError(f"{path} does not exist. Give the path of {_FORMS}.")
    file = disk_file(path)
    is_text = file.suffix not in _DATA_SUFFIXES - TABLE_SUFFIXES
    if is_text and (spec.file_column or read_head(file).names_images()):
        return _table_source(file, None, spec)
    return _packed_source(file, spec, stack)


def own_digest(path: Path, spec: DataSpec) -> str:
    if path.is_file() and (file := disk_file(path)).suffix in ARCHIVE_SUFFIXES:
        return digest([file])
    with ExitStack() as stack:
        source = own_source(path, spec, stack)
        return digest(source.on_disk, ascii(source.left_out))


def _packed_source(file: File, spec: DataSpec, stack: ExitStack) -> Source:
    if file.suffix not in ARCHIVE_SUFFIXES:
        return Source(str(file), arrays=(file,), on_disk=(file,))
    return replace(
        folder_source(str(file), archive_files(file, spec.zip_encoding, stack), spec, stack, True),
        on_disk=(file,),
    )


def folder_source(
    where: str, files: list[File], spec: DataSpec, stack: ExitStack, is_archive: bool = False
) -> Source:
    everything = list(_not_ours(files))
    files = [file for file in everything if not _is_paperwork(file)]
    if images := [file for file in files if _is_image(file)]:
        table = None if spec.name else _label_table(where, files, images, spec)
        source = Source(where, images=tuple(images), on_disk=tuple(images))
        source, used = (
            (_whole_table_source(table, images, spec), [table, *images]) if table else (source, images)
        )
    elif used := with_suffix(files, ONE_ARRAY_SUFFIXES):
        source = Source(where, arrays=tuple(used), on_disk=tuple(used))
    else:
        packed = with_suffix(files, ARRAY_SUFFIXES if is_archive else PACKED_SUFFIXES)
        tables = packed or with_suffix(files, TABLE_SUFFIXES) or list(filter(_is_mostly_numbers, everything))
        used = [_only_one(where, tables, everything)]
        source = _packed_source(used[0], spec, stack)
    taken = set(used)
    return replace(source, left_out=(*source.left_out, *(file.name for file in files if file not in taken)))


def _not_ours(files: list[File]) -> Iterator[File]:
    """--out may lie within the data, as it does by default with `--data .`."""
    outs = {match[1] for file in files if (match := _STORED.fullmatch(file.name))}
    for file in files:
        if not any(file.name.startswith(out) and _WRITTEN.match(file.name, len(out)) for out in outs):
            yield file


def _is_paperwork(file: File) -> bool:
    return file.suffix not in IMAGE_SUFFIXES and bool(_PAPERWORK.fullmatch(file.basename))


def _is_image(file: File) -> bool:
    if _NO_FACE.fullmatch(file.basename) or file.suffix in _DATA_SUFFIXES:
        return False
    if file.suffix in IMAGE_SUFFIXES:
        return True
    from euler_bench.data.readers.decoding import is_picture  # slow: imports Pillow

    return is_picture(file)


def _is_mostly_numbers(file: File) -> bool:
    try:
        cells = [cell for row in read_head(file).rows[1:] for cell in row if cell]
    except UserError:
        return False
    return count_numbers(cells) > 0.6 * len(cells)


def _only_one(where: str, candidates: list[File], files: list[File]) -> File:
    if not candidates:
        found = f"only {some(file.name for file in files)}" if files else "no files"
        raise UserError(f"{where} holds no images: it has {found}. Give {_FORMS}. {OTHER_FORMS}")
    if len(candidates) > 1 and any(LABEL_NAMES & set(parsed(file.stem)[1]) for file in candidates):
        raise UserError(
            f"{where} holds {some(file.name for file in candidates)}. Give the path of one that has both "
            f"samples and labels. {OTHER_FORMS}"
        )
    if len(candidates) > 1:
        by_role = {role_of(file.basename): file for file in candidates}
        pair = [by_role[role].name for role in ("train", "test") if role in by_role]
        advice = path_advice(where, *(pair if len(pair) == 2 else [candidates[0].name]))
        raise UserError(
            f"{where} holds {some(file.name for file in candidates)}. Choose among them: {advice}."
        )
    return candidates[0]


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


def _table_source(table: File, files: list[File] | None, spec: DataSpec) -> Source:
    from euler_bench.data.readers.label_table import read_label_table  # slow: imports pandas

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
        with file.open(decompressed=False) as stream:
            while block := stream.read(2**20):
                content.update(block)
        total.update(content.digest())
    return total.hexdigest()

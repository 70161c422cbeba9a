"""The variables of array files, as plain arrays. Nothing is unpickled."""

import io
import posixpath
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from euler_bench.data.readers.files import HDF5_SUFFIXES, ONE_ARRAY_SUFFIXES, File
from euler_bench.data.readers.idx import idx_variables
from euler_bench.data.readers.mat import hdf5_variables, mat_variables
from euler_bench.data.readers.npz import npy_variables, npz_variables
from euler_bench.errors import UserError

# A variable that cannot be used stands as the reason why, in case it is the one that is wanted.
Variables = dict[str, np.ndarray | str]

# Each format's reader, and what writes it.
_FORMATS: dict[str, tuple[Callable[..., Any], str]] = {
    **dict.fromkeys(HDF5_SUFFIXES, (hdf5_variables, "the program that made it")),
    ".mat": (mat_variables, "`save -v7`"),
    ".npz": (npz_variables, "`numpy.savez`"),
    ".npy": (npy_variables, "`numpy.save`"),
    ".idx": (idx_variables, "the program that made it"),
}


def variables_of(files: Sequence[File]) -> Variables:
    """Of one file; or of several that hold one array each, which go by their files' names."""
    if files[0].suffix not in ONE_ARRAY_SUFFIXES:
        return read_variables(files[0])
    shared = len(posixpath.commonpath([posixpath.dirname(file.name) for file in files]))
    variables: Variables = {}
    for file in files:
        name = posixpath.join(posixpath.dirname(file.name)[shared:].strip("/"), file.stem).replace("/", ".")
        if name not in variables:  # a download often lies beside what was unpacked from it
            (variables[name],) = read_variables(file).values()
    return variables


def read_variables(file: File) -> Variables:
    reader, writer = _FORMATS[file.suffix]
    with file.open() as opened:
        # Unpacking all of it checks its checksum, and spares the parsers' seeks from unpacking it again.
        stream = opened if isinstance(opened, io.BufferedReader | io.BytesIO) else io.BytesIO(file.read())
        try:
            return dict(reader(stream, str(file)))
        except UserError:
            raise
        except Exception as error:  # the parsers raise many types on damaged files
            raise UserError(
                f"{file} cannot be read as a {file.suffix} file ({error}). "
                f"Copy it again, or write it anew with {writer}."
            ) from None

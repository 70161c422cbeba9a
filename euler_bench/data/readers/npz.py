"""NumPy's .npy and .npz files. Nothing is unpickled."""

import math
import zipfile
from collections.abc import Iterator
from typing import IO

import numpy as np

from euler_bench.data import limits
from euler_bench.data.limits import check_values

_PICKLED = "pickled Python objects, which are never loaded; save it with .astype(str) or (float)"


def npz_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    with zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        unpacked = sum(member.file_size for member in members)
        limits.check_limit(
            where, unpacked, limits.MAX_UNPACKED_BYTES, "unpacked bytes", "Save fewer samples."
        )
        check_values(where, sum(math.prod(_header(archive.open(member))[0]) for member in members))
        for member in members:
            yield member.filename.removesuffix(".npy"), next(npy_variables(archive.open(member), where))[1]


def npy_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    shape, dtype = _header(stream)
    check_values(where, math.prod(shape))
    stream.seek(0)
    yield "", _PICKLED if dtype.hasobject else np.lib.format.read_array(stream, allow_pickle=False)


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    npy = np.lib.format
    read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read(stream)
    return shape, dtype

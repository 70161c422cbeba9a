"""NumPy's .npz files. Nothing is unpickled."""

import math
import zipfile
from collections.abc import Iterator
from typing import IO

import numpy as np

from euler_bench.data import limits
from euler_bench.data.limits import check_values


def npz_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    with zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        unpacked = sum(member.file_size for member in members)
        limits.check_limit(
            where, unpacked, limits.MAX_UNPACKED_BYTES, "unpacked bytes", "Save fewer samples."
        )
        headers = [_npy_header(archive.open(member)) for member in members]
        check_values(where, sum(math.prod(shape) for shape, _ in headers))
        for member, (_, dtype) in zip(members, headers, strict=True):
            name = member.filename.removesuffix(".npy")
            if dtype.hasobject:
                yield (
                    name,
                    "pickled Python objects, which are never loaded; save it with .astype(str) or (float)",
                )
            else:
                yield name, np.lib.format.read_array(archive.open(member), allow_pickle=False)


def _npy_header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    npy = np.lib.format
    with stream:
        read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = read(stream)
    return shape, dtype

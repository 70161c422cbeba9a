"""The idx files in which MNIST and its relatives come."""

import math
import struct
from collections.abc import Iterator
from typing import IO

import numpy as np

from euler_bench.data.limits import check_values

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def idx_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    zero, kind, axes = struct.unpack(">HBB", stream.read(4))
    if zero or kind not in _TYPES:
        raise ValueError("it does not start as one does")
    shape, dtype = struct.unpack(f">{axes}I", stream.read(4 * axes)), np.dtype(_TYPES[kind])
    check_values(where, math.prod(shape))
    yield "", np.frombuffer(stream.read(math.prod(shape) * dtype.itemsize), dtype).reshape(shape)

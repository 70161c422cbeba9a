"""A photograph to use as the occluding block."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from euler_bench.errors import UserError
from euler_bench.features.resize import resize

_LONGEST_SIDE = 512  # pixels; it travels with every task


@dataclass(frozen=True)
class Occluder:
    digest: str  # of its grey pixels, so that its file's name and format play no part
    pixels: np.ndarray = field(compare=False, repr=False)


def read_occluder(path: Path) -> Occluder:
    if not (path := path.expanduser()).is_file():
        raise UserError(f"occluder: there is no file {path}. Correct the path, or put the picture there.")
    found = path.stat()
    return _decoded(path.resolve(), found.st_size, found.st_mtime_ns, found.st_ctime_ns)


@cache
def _decoded(path: Path, *_: int) -> Occluder:
    from euler_bench.data.readers.decoding import UnreadableError, decode  # slow: imports Pillow
    from euler_bench.data.readers.files import disk_file

    try:
        picture = decode(disk_file(path))
    except UnreadableError as error:
        raise UserError(
            f"occluder: {path} cannot be read ({error}). Give a picture, such as a PNG."
        ) from None
    if picture.white is None:
        raise UserError(f"occluder: {path} does not say what white is. Save it with 8 or 16 bits a pixel.")
    pixels = 1 - picture.pixels if picture.is_negative else picture.pixels
    pixels = resize(pixels[None], (_LONGEST_SIDE, _LONGEST_SIDE))[0].astype(np.float32)
    return Occluder(hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()[:32], pixels)

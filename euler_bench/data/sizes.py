"""Whether images of some size can be held and worked on, and a size that can."""

import math
from collections.abc import Callable, Sequence

from euler_bench.data import limits
from euler_bench.data.spec import option
from euler_bench.data.wording import times
from euler_bench.errors import UserError
from euler_bench.features.resize import downsampled_shape
from euler_bench.numerics.memory import free_for_one_process

_AMPLE_PIXELS = 128 * 128  # more than any published protocol uses
_BYTES_TO_HOLD, _BYTES_TO_WORK = 12, 200  # for a pixel; the second leaves room for any job


def size_advice(shape: Sequence[int], count: int) -> str:
    """No larger than `shape`, and small enough for this machine."""
    pixels = min(
        _AMPLE_PIXELS, limits.MAX_VALUES // (2 * count), free_for_one_process() // (_BYTES_TO_WORK * count)
    )
    return option("size", "{}x{}".format(*downsampled_shape((shape[0], shape[1]), max(pixels, 1))))


def check_room(where: str, count: int, shape: Sequence[int], smallest: Callable[[], Sequence[int]]) -> None:
    values = count * math.prod(shape)
    if values > limits.MAX_VALUES:
        problem = f"{values:,} pixels is over the limit of {limits.MAX_VALUES:,}"
    elif values * _BYTES_TO_HOLD > (free := free_for_one_process()):
        problem = f"{count} images of {times(shape)} do not fit in the {free / 1e9:.1f} GB of free memory"
    else:
        return
    raise UserError(f"{where}: {problem}. Shrink the images with {size_advice(smallest(), count)}.")

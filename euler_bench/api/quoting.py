"""A Python call as a stored run quotes it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_LONGEST_QUOTED_LIST = 12


def quoted_call(function: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    words = [*map(_quoted, arguments), *(f"{key}={_quoted(value)}" for key, value in keywords.items())]
    return f"euler_bench.{function}({', '.join(words)})"


def _quoted(value: Any, depth: int = 0) -> str:
    """An array stands as its size, since stored results hold no pixel."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_quoted(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        if len(value) > _LONGEST_QUOTED_LIST or (depth and isinstance(value, list)):
            return f"<{len(value)} items>"
        return ("[{}]" if isinstance(value, list) else "({})").format(
            ", ".join(_quoted(each, 1) for each in value)
        )
    if shape := getattr(value, "shape", ()):
        return f"<array of shape {tuple(shape)}>"
    try:
        return re.sub(r" at 0x\w+", "", " ".join(repr(value).split()))
    except AttributeError:  # an estimator that does not store its parameters, which is refused later
        return type(value).__name__

"""What the Python calls do in the place of a command's parser and exit status."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from euler_bench.api.data import find_protocols, take_reading_options
from euler_bench.api.options import Options
from euler_bench.errors import MethodError
from euler_bench.experiments.progress import tell
from euler_bench.experiments.runner import Result
from euler_bench.protocols.documents import validate
from euler_bench.protocols.protocol import Protocol
from euler_bench.reporting.remarks import remarks
from euler_bench.reporting.table import View

_LONGEST_QUOTED_LIST = 12


def parse_call(
    function: str, arguments: Sequence[Any], keywords: dict[str, Any]
) -> tuple[list[Protocol], Options, View]:
    """The first of the `arguments` is the data."""
    command = quoted_call(function, arguments, keywords)
    view, reading = take_view(keywords), take_reading_options(keywords)
    splits = keywords.pop("splits", None)
    options = Options.of(keywords | {"command": command})
    return find_protocols(arguments[0], reading, splits), options, view


def take_view(keywords: dict[str, Any]) -> View:
    return validate(View, {key: keywords.pop(key) for key in View.model_fields if key in keywords}, "")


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


def conclude(results: Sequence[Result], frame: object = None) -> None:
    """Make the remarks that a command would. A failure is an error, or its rows would just be absent."""
    for remark in remarks([result for result in results if not result.failure]):
        tell(remark)
    if failed := [result for result in results if result.failure]:
        error = MethodError(" ".join(remarks(failed)), frame)
        error.add_note(failed[0].traceback)
        raise error

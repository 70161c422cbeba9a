"""Our methods: the classes in this folder that have a `name`."""

import hashlib
import inspect
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from euler_bench.classifiers.declarations import Description, is_built_in

_FILES = sorted(Path(__file__).parent.glob("*.py"))


class BuiltIn(NamedTuple):
    module: str
    class_name: str
    description: Description
    defaults: dict[str, Any]  # of its parameters


@cache
def built_in_classes() -> dict[str, BuiltIn]:
    """Return each of our classes, by its `name`.

    Importing them takes two seconds, which a stored table need not wait for. So the answer is kept beside
    their bytecode, under the digest of their source.
    """
    source = hashlib.sha256(b"".join(path.read_bytes() for path in _FILES)).hexdigest()
    path = Path(cache_from_source(__file__)).with_name("built_in.json")
    form = TypeAdapter(dict[str, dict[str, BuiltIn]])
    with suppress(OSError, ValueError, KeyError):
        return form.validate_json(path.read_bytes())[source]
    classes = _read_classes()
    with suppress(OSError):
        path.write_bytes(form.dump_json({source: classes}))
    return classes


def _read_classes() -> dict[str, BuiltIn]:
    classes = {}
    for module in (import_module(f"{__package__}.{file.stem}") for file in _FILES if file.stem != "__init__"):
        for kind in vars(module).values():
            if inspect.isclass(kind) and is_built_in(kind):
                defaults = {name: each.default for name, each in inspect.signature(kind).parameters.items()}
                description = Description.of(kind)
                classes[vars(kind)["name"]] = BuiltIn(kind.__module__, kind.__name__, description, defaults)
    return classes

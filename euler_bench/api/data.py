"""From whatever names or holds data to a protocol, and to the data itself."""

import os
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from euler_bench.api.options import Options
from euler_bench.data import loading
from euler_bench.data.dataset import Dataset
from euler_bench.data.known.sets import KNOWN_SETS
from euler_bench.data.spec import DataSpec, InMemory, flag
from euler_bench.errors import UserError
from euler_bench.protocols.documents import is_yaml, suggestion
from euler_bench.protocols.protocol import (
    MAX_REPEATS,
    PROTOCOLS,
    HeldSplits,
    Protocol,
    SplitRule,
    find_protocol,
)

# The keywords on how to read a user's own data, with their keys in a `data:` block.
_READING = {key: key for key in DataSpec.model_fields if key not in ("name", "path")}
_READING["test_data"] = "test_path"


def load(data: Any, **options: Any) -> Dataset:
    """Read a known set, a protocol's data, or a folder or file of your own.

    The result has `images` (n, height, width) in [0, 1]; `labels`, which index `classes`; and `names`, which
    say where each image came from. It takes `data_dir`, and the command's options on reading data.
    """
    reading = take_reading_options(options)
    return loading.load(find_spec(data, reading), Options.of(options).workspace.data_dir)


def take_reading_options(options: dict[str, Any]) -> dict[str, Any]:
    """Remove them from `options`, and return those that are given, as a `data:` block has them."""
    values = {key: options.pop(word) for word, key in _READING.items() if word in options}
    return {key: value for key, value in values.items() if value not in (None, False, ())}


def find_spec(data: Any, reading: Mapping[str, Any]) -> DataSpec:
    if not isinstance(data, str | os.PathLike):
        return _in_memory(data, reading)
    if _names_a_protocol(data):
        return checked_spec(find_protocol(str(data)).data.model_dump(exclude_defaults=True) | dict(reading))
    if isinstance(data, str) and data.lower() in KNOWN_SETS:
        return checked_spec({"name": data.lower(), **reading})
    if isinstance(data, str) and not Path(data).expanduser().exists():
        raise UserError(f"{data} is neither a file, a folder nor a known set. {suggestion(data, KNOWN_SETS)}")
    return checked_spec({"path": data, **reading})


def find_protocols(data: Any, reading: Mapping[str, Any], splits: Any = None) -> list[Protocol]:
    """`data` is one of what `euler_bench.run` takes, a list of those, or a dict of them by label."""
    if isinstance(data, Mapping):
        protocols = [_labelled(_protocol(each, reading), str(label)) for label, each in data.items()]
    else:
        protocols = [_protocol(each, reading) for each in (data if _is_several(data) else [data])]
        held = [number for number, each in enumerate(protocols) if isinstance(each.data, InMemory)]
        for number in held if len(held) > 1 else ():
            protocols[number] = _labelled(protocols[number], f"data {number + 1}")
    if not protocols:
        raise UserError("Name a protocol, such as digits, or give data of your own.")
    by_name: dict[str, Protocol] = {}
    for protocol in protocols:
        if by_name.setdefault(protocol.name, protocol) != protocol:
            raise UserError(
                f"Two protocols are named '{protocol.name}'. Give one another `name:` in a YAML file or, "
                "from Python, pass a dict of them by label."
            )
    if splits is None:
        return list(by_name.values())
    # The description and the note speak of the protocol's own split.
    changes: dict[str, Any] = {
        "split": _split_rule(splits),
        "repeats": None,
        "description": "",
        "note": "",
        "method_notes": {},
    }
    return [protocol.model_copy(update=changes) for protocol in by_name.values()]


def _labelled(protocol: Protocol, label: str) -> Protocol:
    return protocol.model_copy(update={"name": label, "label": label})


def _split_rule(splits: Any) -> SplitRule:
    if isinstance(splits, str | os.PathLike):
        return SplitRule(path=Path(splits))
    try:
        pairs = tuple((train, test) for train, test in islice(splits, MAX_REPEATS + 1))
    except (TypeError, ValueError) as error:
        raise UserError(
            f"splits must be a path, or (train, test) pairs such as KFold(5).split(X) gives ({error})."
        ) from None
    if not pairs:
        raise UserError("splits is empty. A generator can be used only once: keep it as a list.")
    return SplitRule(pairs=HeldSplits(pairs))


def _is_several(data: Any) -> bool:
    kinds = str | os.PathLike | Dataset | tuple
    return isinstance(data, list | tuple) and all(isinstance(each, kinds) for each in data)


def _names_a_protocol(data: Any) -> bool:
    """A Path is always a file's or a folder's, so that a folder named orl can be given."""
    return is_yaml(str(data)) or (isinstance(data, str) and data.lower() in PROTOCOLS.names())


def _protocol(data: Any, reading: Mapping[str, Any]) -> Protocol:
    if isinstance(data, str | os.PathLike) and _names_a_protocol(data):
        if reading:
            key = next(iter(reading))
            raise UserError(f"{flag(key)} goes with --data PATH. In a protocol file, set data.{key} instead.")
        return find_protocol(str(data))
    if isinstance(data, str) and not Path(data).expanduser().exists():
        return find_protocol(data)  # which names the nearest
    spec = find_spec(Path(data) if isinstance(data, str) else data, reading)
    label = (spec.path and spec.path.resolve().name) or "data"
    return Protocol(name=label, label=label, data=spec)


def _in_memory(data: Any, reading: Mapping[str, Any]) -> DataSpec:
    from euler_bench.data.collection import refreshed
    from euler_bench.data.own import check_own, own_dataset
    from euler_bench.data.readers.memory import read_memory

    spec = checked_spec(reading, InMemory)
    if not isinstance(data, Dataset):
        collection = read_memory(data if isinstance(data, Sequence) else [data], spec)
        check_own(collection, spec)
        data = own_dataset(collection)
    elif reading:
        raise UserError(f"Give {next(iter(reading))} to load(), since this data has been read already.")
    else:
        data = refreshed(data)
    return spec.model_copy(update={"identity": (data.catalogue.fingerprint, *data.classes), "dataset": data})


def checked_spec(fields: Mapping[str, Any], kind: type[DataSpec] = DataSpec) -> DataSpec:
    try:
        return kind(**fields)
    except ValidationError as error:
        problem = error.errors()[0]
        where = f"{flag(str(problem['loc'][0]))}: " if problem["loc"] else ""
        raise UserError(where + problem["msg"].removeprefix("Value error, ") + ".") from None

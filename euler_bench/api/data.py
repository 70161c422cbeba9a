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
from euler_bench.data.wording import distinct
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
_DATA_KEYS = {key: key for key in DataSpec.model_fields if key not in ("name", "path")}
_DATA_KEYS["test_data"] = "test_path"


def load(data: Any, **options: Any) -> Dataset:
    """Read a known set, a protocol's data, or a folder or file of your own.

    The result has `images` (n, height, width) in [0, 1]; `labels`, which index `classes`; and `names`, which
    say where each image came from. It takes `data_dir`, and the command's options on reading data.
    """
    data_options = take_data_options(options)
    return loading.load(find_spec(data, data_options), Options.of(options).workspace.data_dir)


def take_data_options(options: dict[str, Any]) -> dict[str, Any]:
    """Remove them from `options`, and return those that are given, as a `data:` block has them."""
    values = {key: options.pop(word) for word, key in _DATA_KEYS.items() if word in options}
    return {key: value for key, value in values.items() if value not in (None, False, ())}


def find_spec(data: Any, data_options: Mapping[str, Any]) -> DataSpec:
    if not isinstance(data, str | os.PathLike):
        return _in_memory(data, data_options)
    if _names_a_protocol(data):
        return checked_spec(
            find_protocol(str(data)).data.model_dump(exclude_defaults=True) | dict(data_options)
        )
    if isinstance(data, str) and data.lower() in KNOWN_SETS:
        return checked_spec({"name": data.lower(), **data_options})
    if isinstance(data, str) and not Path(data).expanduser().exists():
        raise UserError(f"{data} is neither a file, a folder nor a known set. {suggestion(data, KNOWN_SETS)}")
    return checked_spec({"path": data, **data_options})


def find_protocols(data: Any, data_options: Mapping[str, Any], splits: Any = None) -> list[Protocol]:
    """`data` is one of what `euler_bench.run` takes, a list of those, or a dict of them by label."""
    if isinstance(data, Mapping):
        protocols = [_labelled(_protocol(each, data_options), str(label)) for label, each in data.items()]
    else:
        protocols = [_protocol(each, data_options) for each in (data if _is_several(data) else [data])]
        if sum(isinstance(each.data, InMemory) for each in protocols) > 1:
            protocols = [
                _labelled(each, f"data {number}") if isinstance(each.data, InMemory) else each
                for number, each in enumerate(protocols, 1)
            ]
    if not protocols:
        raise UserError("Name a protocol, such as digits, or give data of your own.")
    if splits is None:
        return distinct(protocols)
    # The description and the note speak of the protocol's own split.
    changes: dict[str, Any] = {
        "split": _split_rule(splits),
        "repeats": None,
        "description": "",
        "note": "",
        "method_notes": {},
    }
    return [protocol.model_copy(update=changes) for protocol in distinct(protocols)]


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


def _protocol(data: Any, data_options: Mapping[str, Any]) -> Protocol:
    if isinstance(data, str | os.PathLike) and _names_a_protocol(data):
        if data_options:
            key = next(iter(data_options))
            raise UserError(f"{flag(key)} goes with --data PATH. In a protocol file, set data.{key} instead.")
        return find_protocol(str(data))
    if isinstance(data, str) and not Path(data).expanduser().exists():
        return find_protocol(data)  # which names the nearest
    spec = find_spec(Path(data) if isinstance(data, str) else data, data_options)
    label = (spec.path and spec.path.resolve().name) or "data"
    return Protocol(name=label, label=label, data=spec)


def _in_memory(data: Any, data_options: Mapping[str, Any]) -> DataSpec:
    from euler_bench.data.collection import refreshed
    from euler_bench.data.own import check_own, own_dataset
    from euler_bench.data.readers.memory import read_memory

    spec = checked_spec(data_options, InMemory)
    if not isinstance(data, Dataset):
        collection = read_memory(data if isinstance(data, Sequence) else [data], spec)
        check_own(collection, spec)
        data = own_dataset(collection)
    elif data_options:
        raise UserError(f"Give {next(iter(data_options))} to load(), since this data has been read already.")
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

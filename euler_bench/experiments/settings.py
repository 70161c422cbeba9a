"""Override parameters by name: the one mechanism behind --set, --seed, --repeats and the split options."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from euler_bench.errors import UserError
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import parse_yaml, setting_key, suggestion, validate
from euler_bench.protocols.entry import Method
from euler_bench.protocols.protocol import Preprocessing, Protocol, SplitRule

SPLIT_KEYS = ("train_per_class", "train_fraction")
PROTOCOL_KEYS = (
    "repeats",
    "seed",
    "corruption",
    "level",
    "occluder",
    *SPLIT_KEYS,
    *Preprocessing.model_fields,
)
# A method's label may hold = too, as in k=9.n_neighbors=9.
_SETTING = re.compile(r"([^=]*=[^'\"\[{]*?\.[A-Za-z_][\w-]*\s*|[^=]*)=(.*)", re.S)


def parse_setting(text: str) -> tuple[str, Any]:
    match = _SETTING.fullmatch(text)
    key, value = (part.strip() for part in match.groups()) if match else ("", "")
    if not (key and value):
        raise UserError(f"--set {text}: write it as NAME=VALUE, such as alpha=0.01.")
    return setting_key(key), None if value == "None" else parse_yaml(value, f"--set {text}")


def parse_grid(texts: Iterable[str]) -> dict[str, list[Any]]:
    """Return the values of each name, from words such as gamma=0.1,0.5."""
    grid: dict[str, list[Any]] = {}
    for text in texts:
        name, _, listed = (part.strip() for part in text.partition("="))
        values = parse_yaml(f"[{listed}]", text) if name and ",," not in listed else None
        if not (values and isinstance(values, list)):
            raise UserError(f"{text}: write it as NAME=V1,V2 without spaces, such as gamma=0.1,0.5,1.9.")
        if (key := setting_key(name)) in grid:
            raise UserError(f"{key} is swept twice. Put all its values in one list.")
        grid[key] = [None if value == "None" else value for value in values]
    return grid


def apply_settings(cells: Iterable[Cell], settings: Mapping[str, Any], source: str = "--set ") -> list[Cell]:
    """Set each key wherever it applies. A key that applies nowhere is refused.

    A key is one of `PROTOCOL_KEYS`, a parameter of any method that has it, or METHOD.PARAMETER. Messages
    put `source` before it.
    """
    cells = list(cells)
    if all(key in settings for key in SPLIT_KEYS):
        raise UserError("--train-per-class and --train-fraction cannot be used together. Keep one.")
    check_keys(settings, [cell.method for cell in cells], source)
    # METHOD.PARAMETER goes last, so that it wins over a plain PARAMETER.
    for key, value in sorted(settings.items(), key=lambda setting: "." in setting[0]):
        change = _set_in_protocol if key in PROTOCOL_KEYS else _set_in_method
        cells = [change(cell, key, value, source) for cell in cells]
    return cells


def applies(key: str, method: Method) -> bool:
    return key in PROTOCOL_KEYS or _has_parameter(method, key)


def check_keys(keys: Iterable[str], methods: list[Method], source: str) -> None:
    for key in keys:
        if not any(applies(key, method) for method in methods):
            hint = suggestion(key, _keys(methods, key))
            raise UserError(f"{source}{key}: none of the methods has it. {hint}")


def _set_in_protocol(cell: Cell, key: str, value: Any, source: str) -> Cell:
    protocol, source = cell.protocol, f"{source}{key}={value}"
    if value is None and key != "occluder":  # which then is the texture
        cure = "To use no PCA, give --preprocess none." if key == "dimensions" else "Or leave it out."
        raise UserError(f"{source}: it needs a value. {cure}")
    update: dict[str, Any] = {key: value}
    if key in SPLIT_KEYS:
        if protocol.split.is_listed:
            raise UserError(f"--{key.replace('_', '-')} cannot go with given splits. Keep one.")
        if protocol.split.is_fixed:
            raise UserError(
                f"--{key.replace('_', '-')} does not apply to {protocol.name}: its training images are "
                "fixed, not drawn at random. Leave the option out, or copy the protocol and edit its split."
            )
        update = {"split": validate(SplitRule, update, source)}
    elif key in Preprocessing.model_fields:
        update = {"preprocessing": validate(Preprocessing, dict(protocol.preprocessing) | update, source)}
    given = {name: getattr(protocol, name) for name in protocol.model_fields_set}
    changed = replace(cell, protocol=validate(Protocol, given | update, source))
    unused = key in Preprocessing.model_fields and key not in cell.preprocessing
    return changed if unused or changed == cell else _noted(changed, key, value)


def _set_in_method(cell: Cell, key: str, value: Any, source: str) -> Cell:
    if not _has_parameter(cell.method, key):
        return cell
    name = key.rpartition(".")[2]
    fields = dict(cell.method.fixed_at({name: value}))
    changed = replace(cell, method=validate(Method, fields, source + key))
    return cell if changed == cell else _noted(changed, name, value)


def _noted(cell: Cell, key: str, value: Any) -> Cell:
    return replace(cell, changes=cell.changes | {key: value})


def _has_parameter(method: Method, key: str) -> bool:
    scope, _, name = key.rpartition(".")
    if scope and scope.removeprefix("latex:") not in (method.name, method.label):
        return False
    declared = any(name in parameters for parameters in (method.parameters, *method.candidates))
    return declared or name in _undeclared_parameters(method)


def _undeclared_parameters(method: Method) -> list[str]:
    from euler_bench.experiments.methods.building import parameter_names  # slow: imports scikit-learn

    return parameter_names(method)


def _keys(methods: list[Method], like: str) -> list[str]:
    keys = set() if "." in like else set(PROTOCOL_KEYS)
    for method in {method.name: method for method in methods}.values():
        scope = f"{method.as_named}." if "." in like else ""
        keys.update(scope + name for name in (*method.parameters, *_undeclared_parameters(method)))
    return sorted(keys)

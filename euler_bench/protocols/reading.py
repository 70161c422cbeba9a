"""A reading: another way to fill in what the paper leaves open, as changes to protocols and methods."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue, field_validator

from euler_bench.errors import UserError
from euler_bench.experiments.settings import applies, apply_settings, check_keys, setting_key
from euler_bench.protocols.cell import Cell, Reread
from euler_bench.protocols.documents import Schema, is_yaml, read_mapping, suggestion, validate
from euler_bench.protocols.method import METHODS, Method, built_in_method, built_in_methods
from euler_bench.protocols.protocol import PAPER_METHODS, Names, built_in_protocols
from euler_bench.shipped import CONFIGS

READINGS = CONFIGS / "readings"


class Reading(Schema):
    name: str = Field(min_length=1)
    description: str = ""
    set: dict[str, JsonValue] = Field(default_factory=dict)  # as --set takes them
    # Fields of the entry to replace, or the built-in method to run in its place.
    methods: dict[str, dict[str, JsonValue] | str] = Field(default_factory=dict)
    protocols: Names = ()  # where it applies; everywhere if empty
    folder: Path = Field(default=READINGS, exclude=True)  # where its own modules are looked for

    @field_validator("set")
    @classmethod
    def _spelt_as_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {setting_key(key): value for key, value in settings.items()}

    @field_validator("methods")
    @classmethod
    def _are_built_in(cls, methods: dict[str, Any]) -> dict[str, Any]:
        known = built_in_methods()
        for name in (*methods, *methods.values()):
            if isinstance(name, str) and name not in known:
                raise ValueError(f"there is no built-in method '{name}'. {suggestion(name, known)}")
        return methods


def built_in_readings() -> list[str]:
    return sorted(path.stem for path in READINGS.glob("*.yaml"))


@cache
def built_in_reading(name: str) -> Reading:
    return _read(READINGS / f"{name}.yaml", name)


def find_reading(name_or_path: str) -> Reading:
    names, path = built_in_readings(), Path(name_or_path).expanduser()
    if name_or_path.lower() in names:
        return built_in_reading(name_or_path.lower())
    if is_yaml(name_or_path):
        return _read(path, path.name if path.stem in names else path.stem)
    raise UserError(
        f"--reading: there is no reading '{name_or_path}'. {suggestion(name_or_path, names)} "
        "Name your own by its YAML file."
    )


def apply_reading(cells: Iterable[Cell], reading: Reading) -> list[Cell]:
    """The cells in their order. One whose records the reading would not change comes back as it was."""
    cells = list(cells)
    try:
        read = [_reread(cell, reading) for cell in cells]
        # A run may lack the built-in method or protocol that is meant; any other name is a misspelling.
        present = [cell.method for cell in read]
        scopes = {name for method in present for name in ("", method.name, method.label)}
        _check_names(
            "method", (key.rpartition(".")[0] for key in reading.set), {*scopes, *built_in_methods()}
        )
        _check_names(
            "protocol", reading.protocols, {*(cell.protocol.name for cell in cells), *built_in_protocols()}
        )
        keys = [key for key in reading.set if key.rpartition(".")[0] in scopes]
        check_keys(keys, [*present, *map(built_in_method, PAPER_METHODS)])
    except UserError as error:
        raise UserError(f"reading {reading.name}: {str(error).removeprefix('--')}") from None
    return read


def _check_names(kind: str, names: Iterable[str], known: set[str]) -> None:
    for name in set(names) - known:
        raise UserError(f"there is no {kind} '{name}' here. {suggestion(name, sorted(known - {''}))}")


def _read(path: Path, name: str) -> Reading:
    return validate(Reading, {"name": name, **read_mapping(path), "folder": path.parent.resolve()}, str(path))


def _reread(cell: Cell, reading: Reading) -> Cell:
    if reading.protocols and cell.protocol.name not in reading.protocols:
        return cell
    method = _replace_fields(cell.method, reading)
    settings = {key: value for key, value in reading.set.items() if applies(key, method)}
    (read,) = apply_settings([replace(cell, method=method)], settings)
    if read.changes == cell.changes and read.method.recipe() == cell.method.recipe():
        return cell
    return replace(read, reading=Reread(reading.name, reading.description, cell.treatment, read.treatment))


def _replace_fields(method: Method, reading: Reading) -> Method:
    if method.folder != METHODS or method.name not in reading.methods:
        return method
    changes = reading.methods[method.name]
    if isinstance(changes, str):
        return built_in_method(changes).model_copy(update={"name": method.name, "label": method.label})
    fields = dict(method) | changes | {"folder": reading.folder}
    return validate(Method, fields, f"methods.{method.name}")

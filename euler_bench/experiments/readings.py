"""Apply a reading to cells."""

from collections.abc import Iterable
from dataclasses import replace

from euler_bench.errors import UserError
from euler_bench.experiments.settings import applies, apply_settings, check_keys
from euler_bench.protocols.cell import AppliedReading, Cell
from euler_bench.protocols.documents import suggestion, validate
from euler_bench.protocols.entry import Method
from euler_bench.protocols.method import METHODS, built_in_method
from euler_bench.protocols.protocol import PAPER_METHODS, PROTOCOLS
from euler_bench.protocols.reading import Reading


def apply_reading(cells: Iterable[Cell], reading: Reading) -> list[Cell]:
    """Return the cells in their order. One that the reading does not bear on comes back as it was."""
    cells = list(cells)
    try:
        read = [_under_reading(cell, reading) for cell in cells]
        # A run may lack the built-in method or protocol that is meant; any other name is a misspelling.
        present = [cell.method for cell in read]
        scopes = {name for method in present for name in ("", method.name, method.label)}
        _check_names("method", (key.rpartition(".")[0] for key in reading.set), {*scopes, *METHODS.names()})
        _check_names(
            "protocol", reading.protocols, {*(cell.protocol.name for cell in cells), *PROTOCOLS.names()}
        )
        keys = [key for key in reading.set if key.rpartition(".")[0] in scopes]
        check_keys(keys, [*present, *map(built_in_method, PAPER_METHODS)], "set ")
    except UserError as error:
        raise UserError(f"reading {reading.name}: {error}") from None
    return read


def _check_names(kind: str, names: Iterable[str], known: set[str]) -> None:
    for name in set(names) - known:
        raise UserError(f"there is no {kind} '{name}' here. {suggestion(name, sorted(known - {''}))}")


def _under_reading(cell: Cell, reading: Reading) -> Cell:
    if reading.protocols and cell.protocol.name not in reading.protocols:
        return cell
    method = _replace_fields(cell.method, reading)
    settings = {key: value for key, value in reading.set.items() if applies(key, method)}
    (read,) = apply_settings([replace(cell, method=method)], settings, "set ")
    if read.changes == cell.changes and read.method.recipe() == cell.method.recipe():
        return cell
    return replace(read, reading=AppliedReading(reading.name, reading.description, cell, read))


def _replace_fields(method: Method, reading: Reading) -> Method:
    if not method.is_built_in or method.name not in reading.methods:
        return method
    changes = reading.methods[method.name]
    if isinstance(changes, str):
        return built_in_method(changes).model_copy(
            update={key: getattr(method, key) for key in ("name", "label", "latex", "is_relabelled")}
        )
    fields = dict(method) | changes | {"folder": reading.folder}
    return validate(Method, fields, f"methods.{method.name}")

"""A paper is one YAML file: its citation, its tables and its published figures."""

from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from euler_bench.errors import UserError
from euler_bench.protocols.documents import Schema, as_list, is_yaml, suggestion, validate
from euler_bench.protocols.lookup import Lookup
from euler_bench.protocols.method import METHODS
from euler_bench.protocols.plan import Plan
from euler_bench.protocols.protocol import PROTOCOLS, Protocol, protocol_from_entry, read_methods

EULER_PAPER = "liu-2018"  # whose tables are `table --all`
ALL_PAPERS = "papers"


class _Paper(Schema):
    cite: str = ""
    tables: Annotated[list[dict[str, Any]], BeforeValidator(as_list), Field(min_length=1)]


def _plans(values: dict[str, Any], path: Path, name: str) -> list[Plan]:
    paper, plans = validate(_Paper, values, str(path)), {}
    for number, table in enumerate(paper.tables, 1):
        own_name = str(table.get("name") or number)
        source = f"{path}: table {own_name}"
        fields = table | _resolved(table, path, source) | {"paper": name, "cite": paper.cite or name}
        # A user's table 3 must not pass for ours.
        fields["name"] = own_name if name in PAPERS.names() else f"{path.stem}-{own_name}"
        fields["title"] = table.get("title") or f"{fields['cite']}: table {own_name}"
        if own_name in plans:
            raise UserError(f"{path} has two tables named {own_name}. Rename one.")
        plans[own_name] = plan = validate(Plan, fields, source)
        everything: list[dict[str, Any]] = [plan.set, *plan.vary]
        for settings in everything:
            if "occluder" in settings:
                settings["occluder"] = _from_folder(settings["occluder"], path.parent)
    return list(plans.values())


def _from_folder(files: Any, folder: Path) -> Any:
    if isinstance(files, list):
        return [_from_folder(file, folder) for file in files]
    return files and (folder / Path(str(files)).expanduser()).as_posix()


def _resolved(table: dict[str, Any], path: Path, source: str) -> dict[str, Any]:
    """Return the protocols and the methods that a table names. By default, it runs those that we have."""
    protocols = [
        protocol_from_entry(entry, path, str(entry.get("label", f"data {number}")))
        if isinstance(entry, dict)
        else PROTOCOLS.find(str(entry), path.parent, source)
        for number, entry in enumerate(as_list(table.get("protocols") or []), 1)
    ]
    published = table["published"] if isinstance(table.get("published"), dict) else {}
    methods = table.get("methods") or [name for name in published if str(name).lower() in METHODS.names()]
    return {"protocols": protocols or None, "methods": read_methods(methods, path)}


PAPERS = Lookup("paper", _plans, "")


def shipped_plans() -> dict[str, Plan]:
    """Return the tables of every paper that comes with euler-bench, by name."""
    return {plan.name: plan for paper in PAPERS.names() for plan in PAPERS.built_in(paper)}


def shipped_protocol(name: str) -> Protocol | None:
    """Return a protocol of ours, which may be written out in one of the papers."""
    ours = chain(
        map(PROTOCOLS.built_in, PROTOCOLS.names()), *(plan.protocols for plan in shipped_plans().values())
    )
    return next((protocol for protocol in ours if protocol.name == name), None)


def find_plans(name: str) -> list[Plan]:
    """Return the tables that a name stands for: one of ours, a paper's by name or file, or all papers'."""
    if is_yaml(name) or name.lower() in PAPERS.names():
        return PAPERS.find(name)
    plans = shipped_plans()
    if name == ALL_PAPERS:
        return [plan for plan in plans.values() if plan.published]
    if name not in plans:
        hint = suggestion(name, [*plans, *PAPERS.names(), ALL_PAPERS])
        raise UserError(f"There is no table '{name}'. {hint} Name a paper of your own by its YAML file.")
    return [plans[name]]

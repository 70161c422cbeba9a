"""From any way of naming a method to its entry."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from euler_bench.classifiers.built_in import built_in_classes
from euler_bench.classifiers.declarations import Declarations, Description, is_built_in
from euler_bench.data.wording import distinct
from euler_bench.errors import UserError
from euler_bench.protocols.documents import as_yaml, is_yaml, suggestion, validate
from euler_bench.protocols.entry import FROM_A_FILE, TUNED, Method, built_in_names
from euler_bench.protocols.importing import ImportPath, passing_importer
from euler_bench.protocols.lookup import Lookup
from euler_bench.shipped import CONFIGS

EXCHANGE_SUFFIXES = (".mat", ".npz")
_SILENT = Description({}, None, Declarations())


def find_method(spec: str, folder: Path = Path(), source: str = "--method") -> Method:
    """Return the method of `[LABEL=]SPEC`: a name, a YAML file, module:Class or a file of predictions."""
    label, _, target = (part.strip() for part in spec.rpartition("="))
    if target.lower().endswith(EXCHANGE_SUFFIXES):
        path = folder / Path(target).expanduser()
        entry = {"name": path.name, "label": path.stem, "parameters": {"file": path.name}}
        method = method_from_entry({"estimator": FROM_A_FILE, **entry}, path.parent, source, _SILENT)
    elif ":" in target and not is_yaml(target):
        fixed = target.removesuffix(TUNED)
        description = _describe(fixed, folder)
        method = method_from_entry({"estimator": fixed}, folder, source, description)
        method = method if fixed == target else _tuned(method, description)
    elif target.lower().removesuffix(TUNED) == "rsc":
        raise UserError(
            f"{source}: robust sparse coding (RSC) is here as its authors' later form. Ask for 'rrc'."
        )
    else:
        method = METHODS.find(target, folder, source)
    return method.labelled(label)


def method_from_entry(
    entry: dict[str, Any], folder: Path, source: str, description: Description | None = None
) -> Method:
    """What the estimator's class declares stands wherever the entry is silent.

    `description` is the estimator's, if it has been read already.
    """
    if "base" in entry:
        entry = _on_base(entry, source)
    target = str(entry.get("estimator", ""))
    if target in built_in_names() or (not target and entry.get("features")):
        raise UserError(
            f"{source}: name its classifier, as in base: {target or 'nn'}, or estimator: module:Class."
        )
    description = description or _describe(target, folder)
    fields = {
        "name": entry.get("label") or target,
        "label": entry.get("name") or target.rpartition(":")[2],
        **description.headings,
        **{key: value for key, value in entry.items() if value is not None or key not in Method.model_fields},
    }
    return validate(
        Method, fields | {"folder": folder.resolve(), "declared": description.declarations}, source
    )


@cache
def built_in_method(name: str) -> Method:
    built_in = built_in_classes()[name.removesuffix(TUNED)]
    description = built_in.description
    if name.endswith(TUNED):
        return _tuned(built_in_method(name.removesuffix(TUNED)), description)
    # Named without a PCA, it gets the protocol's.
    left_open = ("n_components", "centre") if description.declarations.own_pca else ()
    parameters = {key: value for key, value in built_in.defaults.items() if key not in left_open}
    entry = {"name": name, "estimator": f"euler_bench:{built_in.class_name}", "parameters": parameters}
    return method_from_entry(entry, CONFIGS, name, description)


def description_of(estimator: Any) -> Description:
    """Read a class or an object that a user has named."""
    description = Description.of(estimator)
    return _unlabelled(description) if is_built_in(estimator) else description


def _unlabelled(description: Description) -> Description:
    """Our labels go with our names, so that `euler-src` and `EulerSRC(gamma=1)` fit in one table."""
    return description._replace(headings={k: v for k, v in description.headings.items() if k != "label"})


def _describe(target: str, folder: Path) -> Description:
    """Import a class to read it. If that fails, so will the run, which says why."""
    for built_in in built_in_classes().values():
        if target == f"euler_bench:{built_in.class_name}":
            return _unlabelled(built_in.description)
    if not target.startswith("sklearn."):  # it is slow to import, and declares nothing
        with suppress(Exception, SystemExit), passing_importer() as importer:
            return description_of(importer.load(ImportPath.parse(target, folder.resolve())))
    return _SILENT


def _tuned(method: Method, description: Description) -> Method:
    if not description.candidates:
        raise UserError(
            f"{method.name}{TUNED}: found no `candidates` to choose among. Check that {method.name} runs, "
            'and give its class an attribute such as candidates = {"alpha": [0.1, 1]}.'
        )
    fields = dict(method) | {"candidates": description.candidates}
    tuned = validate(Method, fields, method.name)
    chosen = " and ".join(tuned.candidates[0])
    headings = {
        "name": method.name + TUNED,
        "label": f"{method.label}, tuned",
        "description": f"{method.label}, with {chosen} chosen by cross-validation",
    }
    return tuned.model_copy(update=headings)


def _on_base(entry: dict[str, Any], source: str) -> dict[str, Any]:
    """`base` names a built-in method, whose fields and parameters stand where the entry gives none."""
    own = {key: value for key, value in entry.items() if key != "base"}
    if (name := str(entry["base"])) not in built_in_names():
        cure = "Name a class with `estimator`." if ":" in name else suggestion(name, built_in_names())
        raise UserError(f"{source}: base: there is no method '{name}'. {cure}")
    base = built_in_method(name).model_dump(exclude={"name", "label", "description"}, exclude_defaults=True)
    parameters = own.get("parameters") or {}
    if isinstance(parameters, dict):
        own["parameters"] = base.get("parameters", {}) | parameters
    return base | own


class _Methods(Lookup[Method]):
    """Ours are classes, not files."""

    def names(self) -> list[str]:
        return built_in_names()

    def built_in(self, name: str) -> Method:
        return built_in_method(name)

    def yaml(self, name: str) -> bytes:
        entry = built_in_method(name).model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
        if name.endswith(TUNED):
            entry["candidates"] = built_in_classes()[name.removesuffix(TUNED)].description.candidates
        return as_yaml(entry)


METHODS = _Methods(
    "method",
    lambda values, path, name: method_from_entry({"name": name, **values}, path.parent, str(path)),
    "Name your own as module:Class, file.py:Class, a YAML file, or a .mat or .npz file of predictions.",
)


def distinct_methods(methods: Iterable[Method]) -> tuple[Method, ...]:
    """Drop repeats, and refuse two with one label. Those of one name (an ablation) go by label."""
    unique = distinct(methods)
    names = Counter(name for method in unique for name in {method.name, method.label})
    unique = [
        each.model_copy(update={"name": each.label})
        if names[each.name] > 1 and not _is_as_shipped(each)
        else each
        for each in unique
    ]
    for key in ("label", "name"):
        for word, count in Counter(getattr(method, key) for method in unique).items():
            if count > 1:
                raise UserError(
                    f"Two methods have the {key} '{word}'. Give one another, with LABEL=SPEC or, from "
                    "Python, methods={LABEL: METHOD}."
                )
    return tuple(unique)


def _is_as_shipped(method: Method) -> bool:
    return method.name in METHODS.names() and method == built_in_method(method.name)

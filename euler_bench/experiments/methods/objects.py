"""A method from an estimator object, whose class may exist only in a script or a notebook."""

import hashlib
import inspect
import io
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from sklearn.base import clone

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.methods.building import resolved_parameters
from euler_bench.experiments.methods.import_paths import find_module
from euler_bench.experiments.methods.tracing import IN_EVERY_KEY, is_users_file, package_versions
from euler_bench.protocols.method import Method, Pickled, method_from_entry

_CODE_FIELDS = "code consts names varnames freevars cellvars argcount kwonlyargcount flags exceptiontable"


def method_of_object(entry: dict[str, Any]) -> Method:
    """`entry` is as in YAML, but its `estimator` is an object, or a class or function that makes one."""
    given, parameters = entry["estimator"], dict(entry.get("parameters") or {})
    if inspect.isclass(given) or (callable(given) and not hasattr(given, "fit")):
        given, parameters = given(**parameters), {}
    name = type(given).__name__
    if not hasattr(given, "fit") or not (hasattr(given, "predict") or hasattr(given, "classify")):
        raise UserError(f"methods: {name} is no classifier, since it lacks fit(X, y) or predict(X).")
    try:
        estimator = clone(given, safe=False)  # what it may have learnt already must play no part
        pickled, folder = _pickle(estimator)
    except Exception as error:  # a user's own __reduce__ or __init__ may raise anything
        raise UserError(
            f"methods: {name} cannot be copied to the worker processes ({error}). Have __init__ only store "
            "its arguments, under their own names, and open files, locks and connections inside fit."
        ) from error
    declared = {key: getattr(given, key) for key in ("takes", "vectors") if hasattr(given, key)}
    fields = {"estimator": "object:" + re.sub(r"\W", "_", name), "pickled": pickled}
    fields["parameters"] = _own_pca(estimator, pickled.parameters) | parameters
    return method_from_entry({"name": name, **declared, **entry, **fields}, folder, "methods")


def _own_pca(estimator: Any, parameters: dict[str, Any]) -> dict[str, Any]:
    """What the protocol's PCA must not override: a value that the user chose, or a class's lack of PCA."""
    signature = inspect.signature(type(estimator)).parameters
    return {
        name: parameters[name]
        for name in ("centre", "n_components")
        if name in signature
        and name in parameters
        and (parameters[name] is None or parameters[name] != signature[name].default)
    }


def _pickle(estimator: Any) -> tuple[Pickled, Path]:
    """Also returns the folder that its own modules are imported from."""
    try:  # as they are in memory, where a script may have changed them
        content, payload, files = _dump(estimator, lambda name, file: True)
    except Exception:  # one holds something that cannot travel, so workers import those that they can
        content, payload, files = _dump(estimator, lambda name, file: not _can_be_imported(name, file))
    own = _users_own(files)
    files = {name: file for name, file in files.items() if name not in own}
    own = {name: file for name, file in own.items() if _can_be_imported(name, file)}
    packages = {name.partition(".")[0] for name in files}
    versions = package_versions(packages - IN_EVERY_KEY - sys.stdlib_module_names)
    parameters = resolved_parameters(estimator)
    pickled = Pickled(
        payload,
        digest([content, versions]),
        tuple(sorted(own)),
        parameters,
        "euler_bench" in packages,
        _source(estimator),
    )
    return pickled, next((_root(name, own[name]) for name in sorted(own)), Path())


def _dump(estimator: Any, travels: Callable[[str, str], bool]) -> tuple[str, bytes, dict[str, str | None]]:
    """Its digest, its pickle, and each module's file. The user's modules go by value if `travels`."""
    with ExitStack() as undo:
        by_value = {"__main__"}
        while True:
            pickler = _DigestPickler()
            content = pickler.digest(estimator)
            files = {
                name: getattr(sys.modules.get(name), "__file__", None)
                for name in pickler.modules - {"__main__"}
            }
            own = _users_own(files)
            if not (more := [name for name in own.keys() - by_value if travels(name, own[name])]):
                return content, cloudpickle.dumps(estimator), files
            by_value.update(more)
            for module in (sys.modules[name] for name in more):
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)


def _users_own(files: dict[str, str | None]) -> dict[str, str]:
    return {name: file for name, file in files.items() if file and is_users_file(file)}


def _can_be_imported(module: str, file: str) -> bool:
    spec = find_module(module, Path())
    return bool(spec and spec.origin and Path(spec.origin).resolve() == Path(file).resolve())


def _root(module: str, file: str) -> Path:
    return Path(file).parents[module.count(".") + (Path(file).stem == "__init__")]


def _source(estimator: Any) -> str:
    """Of a script's class. A notebook knows the source of a class's functions, but not of the class."""
    kind = type(estimator)
    if kind.__module__ != "__main__":
        return ""
    with suppress(OSError, TypeError):
        return inspect.getsource(kind)
    with suppress(OSError):
        functions = [
            inspect.getsource(each) for each in vars(kind).values() if isinstance(each, FunctionType)
        ]
        return f"class {kind.__name__}({', '.join(base.__name__ for base in kind.__bases__)}):\n" + "\n".join(
            functions
        )
    return ""


class _DigestPickler(cloudpickle.Pickler):
    """Pickles all that cloudpickle does, less what differs between two runs of one script."""

    def __init__(self) -> None:
        self._stream = io.BytesIO()
        super().__init__(self._stream)
        self.modules: set[str] = set()  # of every class, function and module that it meets

    def digest(self, value: Any) -> str:
        self.dump(value)
        return hashlib.sha256(self._stream.getbuffer()).hexdigest()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif callable(value) and isinstance(module := getattr(value, "__module__", None), str):
            self.modules.add(module)
        if isinstance(value, CodeType):  # without its file and lines, which a notebook keeps changing
            return [getattr(value, f"co_{field}") for field in _CODE_FIELDS.split()]
        if type(value) in (set, frozenset) and all(isinstance(each, str) for each in value):
            return [type(value).__name__, *sorted(value)]
        # As bytes, since pickle writes a string in another way when it has met that very object before.
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented:
            make, arguments, *rest = reduced  # one of the arguments is a random id
            return make, tuple(each for each in arguments if not _is_random_id(each)), *rest
        return reduced


def _is_random_id(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[0-9a-f]{32}", value))

"""Pickle an object with the user's own code as it is in memory, and digest it."""

import dis
import functools
import hashlib
import io
import os
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from euler_bench.protocols.importing import is_users_file

_CODE_FIELDS = "code consts names varnames freevars cellvars argcount kwonlyargcount flags exceptiontable"
_CACHED_FUNCTION = type(functools.cache(abs))


class Dump(NamedTuple):
    payload: bytes
    digest: str
    state: str  # a digest that leaves out the classes' code, so that editing a class keeps it
    packages: tuple[str, ...]  # the installed ones that it uses
    files: tuple[str, ...]  # the data files that its strings name


def dump(value: Any) -> Dump:
    """Pickle a value. The user's modules go with it, since a script may have changed them in memory."""
    with ExitStack() as undo:
        by_value: set[str] = set()
        imported: dict[str, ModuleType] = {}  # inside functions
        while True:
            reader = _Digester((value, imported))
            more = {name for name in reader.modules | reader.imports if _is_users(name)} - by_value
            inside = {name: sys.modules[name] for name in sorted(reader.imports) if _is_users(name)}
            if not more and inside == imported:
                break
            by_value, imported = by_value | more, inside
            for name in more:
                cloudpickle.register_pickle_by_value(sys.modules[name])
                undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        _Pickler(buffer := io.BytesIO()).dump((value, imported))
        packages = {name.partition(".")[0] for name in reader.modules - by_value}
        files = filter(os.path.isfile, (text for text in reader.strings if not text.endswith(".py")))
        return Dump(
            buffer.getvalue(),
            reader.digest,
            state_digest(value),
            tuple(sorted(packages)),
            tuple(sorted(files)),
        )


def load(payload: bytes) -> Any:
    """Return a fresh copy of what was dumped."""
    value, imported = pickle.loads(payload)
    sys.modules.update(imported)
    return value


def state_digest(value: Any) -> str:
    return _StateDigester(value).digest


def _is_users(module: str) -> bool:
    """cloudpickle sends `__main__` by value without being told."""
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return module != "__main__" and isinstance(file, str) and is_users_file(file)


class _Pickler(cloudpickle.Pickler):
    """Adds functools' caches. pickle would send one by a name that no worker has, and refuse the other."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED_FUNCTION) and (
            value.__module__ == "__main__" or _is_users(value.__module__)
        ):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, functools.cached_property):
            return type(value), (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Digester(_Pickler):
    """Digests all that is pickled, less what differs between two runs of one script."""

    def __init__(self, value: Any) -> None:
        super().__init__(stream := io.BytesIO())
        self.modules: set[str] = set()  # of every class, function and module that it meets
        self.imports: set[str] = set()  # that the functions which travel make as they run
        self.strings: set[str] = set()
        self.dump(value)
        self.digest = hashlib.sha256(stream.getbuffer()).hexdigest()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif callable(value) and isinstance(module := getattr(value, "__module__", None), str):
            self.modules.add(module)
        elif isinstance(value, str | PurePath):
            self.strings.add(str(value))
        if isinstance(value, CodeType):  # without its file and lines, which a notebook keeps changing
            return [getattr(value, f"co_{field}") for field in _CODE_FIELDS.split()]
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.TypedStorage):
            # Its pickle holds its address in memory.
            content = torch.empty(0, dtype=torch.uint8).set_(value._untyped_storage.cpu()).numpy()
            return str(value.dtype).encode() + hashlib.sha256(content).digest()
        if type(value) in (set, frozenset) and all(isinstance(each, str) for each in value):
            return [type(value).__name__, *sorted(value)]
        # As bytes, since pickle writes a string in another way when it has met that very object before.
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            self.imports.update(_imports(value.__code__, value.__globals__.get("__package__")))
        if isinstance(value, type) and reduced is not NotImplemented:
            make, arguments, *rest = reduced  # one of the arguments is a random id
            if rest:
                rest[0][0].pop("__firstlineno__", None)  # from the copy of its attributes
            return make, tuple(each for each in arguments if not _is_random_id(each)), *rest
        return reduced


class _StateDigester(_Digester):
    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, type | ModuleType):
            return f"{getattr(value, '__module__', '')}.{value.__name__}".encode()
        return super().persistent_id(value)


def _imports(code: CodeType, package: str | None) -> Iterator[str]:
    """Yield each module that its import statements may mean, and the packages above them."""
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _imports(instruction.argval, package)
        elif instruction.opname == "IMPORT_NAME":
            for name in (instruction.argval, f"{package}.{instruction.argval}"):
                while name:
                    yield name
                    name = name.rpartition(".")[0]


def _is_random_id(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[0-9a-f]{32}", value))

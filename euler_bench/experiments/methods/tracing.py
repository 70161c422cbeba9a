"""Trace the code that a user's method stands on, without running any of it."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest, files_digest
from euler_bench.experiments.store import relative_path
from euler_bench.protocols.entry import Method
from euler_bench.protocols.importing import INSTALLED, ImportPath, find_module, import_paths_in, is_users_file

IN_EVERY_KEY = {"euler_bench", "numba", "numpy", "PIL", "scipy", "sklearn"}


def own_import_paths(method: Method) -> list[ImportPath]:
    paths = import_paths_in(method.recipe(), method.folder)
    return [
        path
        for path in paths
        if path.package not in IN_EVERY_KEY and f"{path.module}:{path.attribute}" not in method.objects
    ]


def runs_own_code(method: Method) -> bool:
    return bool(method.objects or own_import_paths(method))


def own_sources(method: Method) -> tuple[set[Path], dict[str, str]]:
    """The method's files, with the local ones that they import; and the versions of other packages."""
    files: set[Path] = set()
    packages = {package for each in method.objects.values() for package in each.packages} - IN_EVERY_KEY
    for target in own_import_paths(method):
        if not target.package or find_module(target.module, target.folder) is None:
            raise UserError(
                f"{method.name}: there is no module '{target.module}' in {target.folder} or among the "
                "installed packages. Check the spelling, install it, or give its path as file.py:Class."
            )
        _follow_imports(target, files, packages)
    return files, _package_versions(packages - sys.stdlib_module_names)


def _package_versions(packages: Iterable[str]) -> dict[str, str]:
    return {name: version(name) for package in packages for name in _distributions().get(package, [])}


def _follow_imports(target: ImportPath, files: set[Path], packages: set[str]) -> None:
    pending, seen = [target.module], set()
    while pending:
        name = pending.pop()
        package = name.partition(".")[0]
        if name in seen or not package or package in IN_EVERY_KEY:
            continue
        seen.add(name)
        pending.append(name.rpartition(".")[0])  # importing a module runs its package's __init__.py
        spec = find_module(name, target.folder)
        if spec is None or not spec.has_location or spec.origin is None:
            continue
        path = Path(spec.origin)
        if package in sys.stdlib_module_names and target.folder not in path.parents[:2]:
            continue
        if package != target.package and INSTALLED.intersection(path.parts):
            packages.add(package)
        elif path.is_file():
            files.add(path)
            pending.extend(_imports(path, name))


def _imports(path: Path, module: str) -> Iterator[str]:
    parents = module.split(".") + (["__init__"] if path.stem == "__init__" else [])
    for node in _nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*(parents[: -node.level] if node.level else []), *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)


def _nodes(path: Path) -> Iterator[ast.AST]:
    with suppress(SyntaxError, ValueError):  # a compiled module, or an error that the run will report
        yield from ast.walk(ast.parse(path.read_bytes()))


def named_files(method: Method) -> Iterator[Path]:
    """Yield each file that a string in the method's entry, objects or source may name."""
    texts = [*_strings(method.recipe()), *(file for each in method.objects.values() for file in each.files)]
    places = [(method.folder, text) for text in texts]
    for source in own_sources(method)[0]:
        constants = (node.value for node in _nodes(source) if isinstance(node, ast.Constant))
        places += [(source.parent, text) for text in constants if isinstance(text, str)]
    for folder, text in places:
        yield from filter(os.path.isfile, (Path(text), folder / text))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
    elif isinstance(value, str):
        yield value


_distributions = cache(packages_distributions)


def object_digests(method: Method) -> list[str]:
    return sorted(each.digest for each in method.objects.values())


def method_identity(method: Method) -> str:
    return digest([method.recipe(), str(method.folder), object_digests(method)])


def own_code_digest(method: Method) -> str:
    """Of a user's files and the other packages that they import, as they are on disk now."""
    files, versions = own_sources(method)
    return digest([files_digest(files), versions, object_digests(method)])


def source_texts(method: Method, more: Iterable[Path] | None = None) -> dict[str, str]:
    """Of the user's own Python files, or of `more` of them; and of a script's classes and functions."""
    texts = {
        name.removeprefix("object:").rpartition("_")[0]: each.source
        for name, each in method.objects.items()
        if each.source
    }
    for path in sorted(own_sources(method)[0] if more is None else more):
        if path.suffix == ".py" and is_users_file(str(path)):
            texts[relative_path(path, method.folder)] = path.read_text(encoding="utf-8", errors="replace")
    return texts

"""Trace the code that a user's method stands on, without running any of it."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path

from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest, files_digest
from euler_bench.experiments.methods.import_paths import ImportPath, find_module, import_paths_in
from euler_bench.experiments.store import relative_path
from euler_bench.protocols.method import Method
from euler_bench.shipped import PACKAGE

IN_EVERY_KEY = {"euler_bench", "numba", "numpy", "PIL", "scipy", "sklearn"}
_INSTALLED = {"site-packages", "dist-packages"}
_OURS_AND_PYTHONS = (
    PACKAGE,
    Path(ast.__file__).parent,
    Path(sys.base_exec_prefix, "DLLs"),
)


def is_users_file(file: str) -> bool:
    """Whether it may change under one version: it is not Python's, ours or an installed package's."""
    path = Path(file)
    versioned = _INSTALLED.intersection(path.parts) or any(map(path.is_relative_to, _OURS_AND_PYTHONS))
    return not versioned and os.path.exists(file)  # noqa: PTH110  (Path.exists raises on a long, made-up name)


def own_import_paths(method: Method) -> list[ImportPath]:
    recipe, modules = method.recipe(), method.pickled.modules if method.pickled else ()
    if method.pickled:
        del recipe["estimator"], recipe["object"]
    paths = [
        *import_paths_in(recipe, method.folder),
        *(ImportPath(name, "", method.folder) for name in modules),
    ]
    return [each for each in paths if each.package not in IN_EVERY_KEY]


def own_sources(method: Method) -> tuple[set[Path], dict[str, str]]:
    """The method's files, with the local ones that they import; and the versions of other packages."""
    files: set[Path] = set()
    packages: set[str] = set()
    for target in own_import_paths(method):
        if not target.package or find_module(target.module, target.folder) is None:
            raise UserError(
                f"{method.name}: there is no module '{target.module}' in {target.folder} or among the "
                "installed packages. Check the spelling, install it, or give its path as file.py:Class."
            )
        _follow_imports(target, files, packages)
    return files, package_versions(packages)


def package_versions(packages: Iterable[str]) -> dict[str, str]:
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
        if package != target.package and _INSTALLED.intersection(path.parts):
            packages.add(package)
        elif path.is_file():
            files.add(path)
            pending.extend(_imports(path, name))


def _imports(path: Path, module: str) -> Iterator[str]:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # a compiled module, or an error that the run will report
        return
    parents = module.split(".") + (["__init__"] if path.stem == "__init__" else [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*(parents[: -node.level] if node.level else []), *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)


_distributions = cache(packages_distributions)


def method_identity(method: Method) -> str:
    return digest([method.recipe(), str(method.folder), method.pickled and method.pickled.digest])


def own_code_digest(method: Method) -> str:
    """Of a user's files and the other packages that they import, as they are on disk now."""
    files, versions = own_sources(method)
    return digest([files_digest(files), versions, method.pickled and method.pickled.digest])


def source_texts(method: Method, more: Iterable[str] | None = None) -> dict[str, str]:
    """Of the user's own Python files, or of `more` of them; and of a script's or notebook's class."""
    texts = (
        {f"class {method.name}": method.pickled.source} if method.pickled and method.pickled.source else {}
    )
    for path in sorted(own_sources(method)[0] if more is None else (method.folder / name for name in more)):
        if path.suffix == ".py" and is_users_file(str(path)):
            texts[relative_path(path, method.folder)] = path.read_text(encoding="utf-8", errors="replace")
    return texts

"""Print the timings as Markdown tables."""

import itertools
import os
import platform
import warnings
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks import coding, commands, estimators, large, peers, readers, rivals
from benchmarks.problems import PROTOCOLS, cases
from benchmarks.timing import Row, print_table
from euler_bench import RSR, SRC, EulerSRC

_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "spams-bin", "celer", "skglm", "pyriemann")
_SWEPT = ("coil20", "yaleb")
_ALPHAS = ({"alpha_factor": 0.1}, {"alpha_factor": 10})

# name: title, measure, protocols, and the settings to try
_TABLES: dict[str, tuple[str, Callable[..., Row], tuple[str, ...], tuple[dict, ...]]] = {
    "src": ("SRC codes, a signal", coding.src, PROTOCOLS, ({},)),
    "euler": ("Euler SRC codes, a signal", coding.euler, PROTOCOLS, ({},)),
    "rsr": ("RSR codes, a signal", coding.rsr, PROTOCOLS, ({},)),
    "stein": ("Stein kernel of region covariances, a pair of 7×7 matrices", coding.stein, PROTOCOLS, ({},)),
    "src-sweep": ("SRC at other α", coding.src, _SWEPT, _ALPHAS),
    "euler-sweep": (
        "Euler SRC at other α and γ",
        coding.euler,
        _SWEPT,
        (*_ALPHAS, {"gamma": 0.1}, {"gamma": 0.7}),
    ),
    "rsr-sweep": ("RSR at other α", coding.rsr, _SWEPT, _ALPHAS),
    "one-image": ("`predict` on one image", estimators.one_image, _SWEPT, ({},)),
    "agreement": (
        "Predictions that differ from those at a gap of 1e-8",
        estimators.agreement,
        PROTOCOLS,
        ({},),
    ),
}
_PARTS = (*_TABLES, "scaling", "large", "robust", "learning", "readers", "commands")


def _rows(data_dir: Path, measure: Callable[..., Row], protocols: tuple, settings: tuple) -> Iterator[Row]:
    for case in cases(data_dir, protocols):
        for setting in settings:
            name = ", ".join([str(case), *(f"{key} {value}" for key, value in setting.items())])
            click.echo(f"{measure.__name__}: {name}", err=True)
            yield {"problem": name.replace("alpha_factor", "α ×").replace("gamma", "γ")} | measure(
                case, **setting
            )


def _compile() -> None:
    """Ours and skglm's, so that no timing includes it."""
    images = np.random.default_rng(0).random((9, 8, 8))
    for kind, solver in itertools.product((SRC, RSR, EulerSRC), ("active-set", "admm")):
        kind(solver=solver).fit(images, np.arange(9) % 3).predict(images)
    peers.skglm_model(0.01, 1e-3).fit(np.asfortranarray(np.eye(4)), np.ones(4))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--data-dir", type=Path, envvar="EULER_BENCH_DATA", default="datasets", show_default=True)
@click.option("--baseline", type=Path, help="A checkout of another commit, whose tables are timed too.")
def main(parts: tuple[str, ...], data_dir: Path, baseline: Path | None) -> None:
    """Time the named PARTS, or all. Everything but `commands` runs on one thread."""
    if not (present := list(cases(data_dir, _SWEPT))):
        raise click.ClickException(f"{data_dir} lacks the data. Run `euler-bench data fetch coil20`.")
    blas = {library.get("architecture") for library in threadpool_info() if library["user_api"] == "blas"}
    print(f"{platform.machine()}, {os.cpu_count()} cores, BLAS {blas}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in _LIBRARIES))
    warnings.simplefilter("ignore")
    _compile()
    parts, measured = parts or _PARTS, {}
    with threadpool_limits(1):
        for part in filter(parts.__contains__, _TABLES):
            title, *what = _TABLES[part]
            measured[part] = print_table(title, _rows(data_dir, *what))
        if "scaling" in parts:
            case = next(cases(data_dir, ("ar-exp1",)), present[0])
            print_table(f"Ten times the signals or the atoms: {case}", estimators.scaling(case))
        if "large" in parts and (faces := next(cases(data_dir, ("lfwcrop",)), None)):
            print_table(f"{large.ATOMS:,} atoms", large.large(faces))
        if "robust" in parts:
            print_table("Robust coders, an image", rivals.robust(data_dir))
        if "learning" in parts:
            print_table("Dictionary learning, a fit", rivals.learning(data_dir))
    if "readers" in parts:
        print_table("Reading 48×48 images", readers.readers())
    if "commands" in parts:
        print_table("Commands, on all cores", commands.commands(data_dir.resolve(), measured, baseline))


main()

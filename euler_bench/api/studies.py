"""The figures and the report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits

import euler_bench.numerics.threads  # noqa: F401  (loads the libraries whose threads are to be limited)
from euler_bench.api.naming import method_words
from euler_bench.api.options import Options
from euler_bench.api.plans import cells_of, paper_plans
from euler_bench.api.saving import save
from euler_bench.errors import UserError
from euler_bench.experiments.progress import tell
from euler_bench.experiments.runs import Experiment, without
from euler_bench.protocols.documents import suggestion
from euler_bench.protocols.paper import EULER_PAPER
from euler_bench.reporting import plots
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.figures import FIGURES
from euler_bench.studies.report.contents import Request, build_report
from euler_bench.studies.report.rendering import report_files
from euler_bench.studies.study_figure import StudyFigure

_LONGER_TABLES = ("tuned", "extended", "rivals")


@contextmanager
def gathering(options: Options, full: bool) -> Iterator[Evidence]:
    with threadpool_limits(options.jobs):
        yield Evidence(options.workspace, full, options.repeats, options.seed)


def draw_figures(names: Sequence[str], evidence: Evidence, options: Options) -> Iterator[StudyFigure]:
    if unknown := [name for name in names if name.lower() not in FIGURES]:
        raise UserError(f"There is no figure '{unknown[0]}'. {suggestion(unknown[0], FIGURES)}")
    for name in dict.fromkeys(map(str.lower, names)):
        if not (figure := FIGURES[name](evidence)):
            tell(f"Figure {name} is left out: there are no results to draw.")
            continue
        yield figure
        data = evidence.fingerprints(figure.protocols)
        words = [f"figure-{name}", *_variant(options, full=evidence.full and name == "readings")]
        words += without(each for each in data if data[each] is None)
        results = [result for result in figure.results if not result.missing]
        save(
            Experiment(words, options.command, results, data),
            _out(options),
            partial(plots.files, figure.draw()),
        )


def write_report(evidence: Evidence, options: Options, faces: bool) -> list[Path]:
    """Write it, and return the paths of the page and of the Markdown."""
    plans = paper_plans([EULER_PAPER, "baselines", *(_LONGER_TABLES if evidence.full else ())], options)
    groups = cells_of(
        plans, options.model_copy(update={"repeats": None})
    )  # the evidence applies it, as a limit
    tables = {plan.name: cells for plan, cells in zip(plans, groups, strict=True)}
    document = build_report(
        evidence, Request(tables, faces, _shareable_command(options, evidence.full, faces))
    )
    added = method_words(list(chain(*groups)), [method for plan in plans for method in plan.methods], options)
    words = ["report", *added, *_variant(options, full=evidence.full, faces=faces)]
    run = save(
        Experiment(words, options.command, evidence.results), _out(options), partial(report_files, document)
    )
    return [_out(options) / file for file in run.files][:2]


def _out(options: Options) -> Path:
    assert options.workspace.out is not None
    return options.workspace.out


def _variant(options: Options, **flags: bool) -> list[str]:
    words = [word for word, given in flags.items() if given]
    return words + [f"{key}_{value}" for key, value in options.settings.items() if value]


def _shareable_command(options: Options, full: bool, faces: bool) -> str:
    """Return the report's command, without the options that hold a path or an address."""
    words = [flag for flag, given in (("--full", full), ("--faces", faces)) if given]
    words += [f"--{key} {value}" for key, value in options.settings.items()]
    return " ".join(["euler-bench report", *words, *("--add-method …" for _ in options.add_methods)])

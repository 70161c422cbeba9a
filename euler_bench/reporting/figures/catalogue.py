"""Every figure, by the name that `euler-bench figure` takes."""

from collections.abc import Callable
from functools import partial

from euler_bench.audit.evidence import Evidence
from euler_bench.reporting import robustness
from euler_bench.reporting.figures.agreement import agreement
from euler_bench.reporting.figures.convergence import convergence
from euler_bench.reporting.figures.exhibit import Exhibit
from euler_bench.reporting.figures.gamma import gamma
from euler_bench.reporting.figures.margins import margins
from euler_bench.reporting.figures.readings import readings
from euler_bench.reporting.figures.recovery import recovery
from euler_bench.reporting.figures.samples import samples
from euler_bench.reporting.table import lay_out


def corruption(evidence: Evidence) -> Exhibit | None:
    results = evidence.run_cells(robustness.robustness_cells())
    if not any(result.records for result in results):
        return None
    table = lay_out(robustness.robustness_table(results))
    draw = partial(robustness.robustness_figure, results)
    notes = dict.fromkeys(filter(None, (result.cell.method.note for result in results)))
    caption = " ".join([robustness.robustness_caption(), *notes])
    return Exhibit(robustness.study().title, caption, draw, robustness.study().protocols, [table])


# Each gives None if it has no data at all.
FIGURES: dict[str, Callable[[Evidence], Exhibit | None]] = {
    "1": margins,
    "2": partial(samples, 2, "ar-exp1"),
    "3": partial(samples, 3, "coil20"),
    "4": partial(samples, 4, "pie"),
    "5": partial(samples, 5, "lfwcrop"),
    "6": gamma,
    "7": convergence,
    "8": partial(recovery, 8, "euler-src"),
    "9": partial(recovery, 9, "src"),
    "agreement": agreement,
    "readings": readings,
    "robustness": corruption,
}

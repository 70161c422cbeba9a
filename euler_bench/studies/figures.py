"""Every figure, by the name that `euler-bench figure` takes."""

from collections.abc import Callable
from functools import partial

from euler_bench.studies import (
    agreement,
    convergence,
    curves,
    margins,
    readings,
    recovery,
    samples,
)
from euler_bench.studies.evidence import Evidence
from euler_bench.studies.study_figure import StudyFigure

# Each gives None if it has no data at all.
FIGURES: dict[str, Callable[[Evidence], StudyFigure | None]] = {
    "1": margins.figure,
    "2": partial(samples.figure, 2, "ar-exp1"),
    "3": partial(samples.figure, 3, "coil20"),
    "4": partial(samples.figure, 4, "pie"),
    "5": partial(samples.figure, 5, "lfwcrop"),
    "6": partial(curves.figure, "gamma"),
    "7": convergence.figure,
    "8": partial(recovery.figure, 8, "euler-src"),
    "9": partial(recovery.figure, 9, "src"),
    "agreement": agreement.figure,
    "readings": readings.figure,
    "robustness": partial(curves.figure, "robustness"),
    "noise": partial(curves.figure, "noise"),
}

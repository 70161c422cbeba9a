"""The paper's claims, each with a rule, and the verdict that the rule gives on the evidence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

import numpy as np

from euler_bench.experiments.runner import Result
from euler_bench.protocols.method import built_in_method
from euler_bench.reporting.statistics import Estimate, compare, holm
from euler_bench.studies import convergence, gamma, margins, readings, recovery
from euler_bench.studies.convergence import NEAR, STEPS, Convergence, spelt_steps, steps_to_converge
from euler_bench.studies.evidence import Evidence, set_title
from euler_bench.studies.gamma import Curves
from euler_bench.studies.margins import GAMMA, Margins
from euler_bench.studies.readings import Place, Sensitivity
from euler_bench.studies.recovery import OCCLUSIONS, ON_PIXELS, Recovery, psnr_gain
from euler_bench.studies.verdicts import TOLERANCE, is_comparable, mean_accuracy

LEVEL = 0.05
FEW_STEPS = 20
REGIONS = "rsr-grid-4"


class Support(StrEnum):
    SUPPORTED = "supported"
    PARTLY = "partly supported"
    INCONCLUSIVE = "inconclusive"
    NOT_SUPPORTED = "not supported"
    NOT_TESTED = "not tested"


@dataclass(frozen=True)
class Claim:
    statement: str
    verdict: Support
    finding: str
    rule: str


def all_claims(evidence: Evidence) -> list[Claim]:
    return [
        beats(evidence.paper, "src"),
        beats(evidence.paper, "rsr", _on_regions(readings.measured(evidence))),
        gamma_is_best(gamma.measured(evidence)),
        gamma_matters_little(gamma.measured(evidence)),
        objective_falls(convergence.measured(evidence)),
        converges_quickly(convergence.measured(evidence)),
        margin_widens(margins.measured(evidence)),
        occlusions_are_removed(recovery.measured(evidence)),
    ]


def _on_regions(study: Sensitivity) -> list[str]:
    if REGIONS not in study.readings:
        return []
    ahead, rows = study.leads(REGIONS, "rsr")
    return [
        f"The descriptor decides this: on region covariances (the reading {REGIONS}), RSR's mean is at or "
        f"above Euler SRC's in {rows - ahead} of {rows} rows."
    ]


def beats(results: Sequence[Result], rival: str, remarks: Sequence[str] = ()) -> Claim:
    estimates = _leads([result for result in results if is_comparable(result)], rival)
    signs, method = _significant_signs(estimates), built_in_method(rival)
    ahead, behind = signs.count(1), signs.count(-1)
    if ahead > behind:
        verdict = Support.SUPPORTED if not behind and 2 * ahead > len(signs) else Support.PARTLY
    else:
        verdict = Support.NOT_SUPPORTED if behind else Support.INCONCLUSIVE
    findings = [
        f"Of {len(signs)} comparable rows, Euler SRC has the higher mean in "
        f"{sum(each.value > 0 for each in estimates)}; it is significantly ahead in {ahead} and behind in "
        f"{behind}."
    ]
    if others := _leads([r for r in results if r.records and not is_comparable(r)], rival):
        higher = sum(each.value > 0 for each in others)
        findings.append(f"Of {len(others)} rows on other data, it has the higher mean in {higher}.")
    findings += filter(None, [method.note, *remarks])
    rule = (
        f"Paired tests at {LEVEL:.0%}, Holm-adjusted over the rows of Tables 3–6 with comparable data. "
        "Supported if ahead in most rows and behind in none; partly if ahead in more rows than behind; "
        "inconclusive if no difference is significant."
    )
    return _claim(f"Euler SRC beats {method.label}", verdict if signs else None, findings, rule)


def _leads(results: Sequence[Result], rival: str) -> list[Estimate]:
    """Euler SRC's accuracy minus the rival's, in each row."""
    cells = {Place.of(result): result for result in results}
    return [
        compare(result, cells[other])
        for place, result in cells.items()
        if place.method == "euler-src" and (other := place._replace(method=rival)) in cells
    ]


def gamma_is_best(curves: Curves) -> Claim:
    tops, beaten, findings = [], [], []
    for preprocess, curve in curves.items():
        if GAMMA in curve:
            means = {g: mean_accuracy(result) for g, result in curve.items()}
            best = max(means, key=lambda g: (means[g], g == GAMMA))
            signs = _significant_signs([compare(curve[g], curve[GAMMA]) for g in curve if g != GAMMA])
            tops.append(best == GAMMA)
            beaten.append(1 in signs)
            findings.append(
                f"With {preprocess}, the highest mean is {means[best]:.2f} at γ = {best:g}"
                + ("." if best == GAMMA else f", against {means[GAMMA]:.2f} at {GAMMA}; ")
                + ("" if best == GAMMA else f"{signs.count(1)} value(s) are significantly above {GAMMA}.")
            )
    verdict = _share(tops)
    if verdict == Support.NOT_SUPPORTED and not any(beaten):
        verdict = Support.INCONCLUSIVE
    rule = (
        f"On COIL-20 (Figure 6). Supported if γ = {GAMMA} has the highest mean with both preprocessings; "
        "partly if with one. Otherwise not supported if another γ is significantly above it (paired, "
        f"{LEVEL:.0%}, Holm-adjusted), and inconclusive if none is."
    )
    return _claim(f"γ = {GAMMA} is best", verdict, findings, rule)


def gamma_matters_little(curves: Curves) -> Claim:
    means = {name: [mean_accuracy(result) for result in curve.values()] for name, curve in curves.items()}
    findings = [f"With {name}, the mean runs from {min(m):.2f} to {max(m):.2f}." for name, m in means.items()]
    rule = (
        f"On COIL-20 (Figure 6). Supported if the means over γ span at most {TOLERANCE} points with both "
        "preprocessings; partly if with one."
    )
    verdict = _share(max(each) - min(each) <= TOLERANCE for each in means.values())
    return _claim("γ matters little", verdict, findings, rule)


def objective_falls(sets: Mapping[str, Convergence]) -> Claim:
    traces = [trace for each in sets.values() for trace in each.traces]
    steps = sum(len(trace.objectives) - 1 for trace in traces)
    finding = f"It rose in {sum(trace.rises for trace in traces)} of {steps:,} steps on {len(traces)} images."
    rule = f"Supported if none of the first {STEPS} steps (Figure 7) raises it by more than rounding."
    verdict = _share([not any(trace.rises for trace in traces)] if traces else [])
    return _claim("Algorithm 1's objective falls monotonically", verdict, [finding], rule)


def converges_quickly(sets: Mapping[str, Convergence]) -> Claim:
    steps = {name: steps_to_converge(each) for name, each in sets.items()}
    traces = [trace for each in sets.values() for trace in each.traces]
    counts = ", ".join(f"{spelt_steps(count)} on {set_title(name)}" for name, count in steps.items())
    findings = [
        f"Steps to within {NEAR:.0%} of the minimum: {counts}.",
        f"Its own stopping rule was met within {STEPS} steps on {sum(t.stopped for t in traces)} of "
        f"{len(traces)} images.",
    ]
    rule = (
        f"Supported if the median image is within {NEAR:.0%} of the certified minimum after {FEW_STEPS} "
        "steps on every data set; partly if on some."
    )
    verdict = _share(count <= FEW_STEPS for count in steps.values())
    return _claim("Algorithm 1 converges in a few steps", verdict, findings, rule)


def margin_widens(sets: Mapping[str, Margins]) -> Claim:
    wider = {
        name: each.cosine.relative > each.euclidean.relative
        and each.cosine.positive > each.euclidean.positive
        for name, each in sets.items()
    }
    shares = ", ".join(
        f"{each.cosine.positive:.1f} against {each.euclidean.positive:.1f} on {set_title(name)}"
        for name, each in sets.items()
    )
    findings = [
        f"Both measures are higher on {sum(wider.values())} of {len(wider)} data sets.",
        f"Images with a positive margin, in %, cosine against Euclidean: {shares}.",
    ]
    rule = (
        "The two distances have different units, so raw margins cannot be compared. Supported if the cosine "
        "distance gives both a higher relative margin and more images with a positive margin on every data "
        "set (Figure 1); partly if on some."
    )
    return _claim("The cosine distance widens the margin", _share(wider.values()), findings, rule)


def occlusions_are_removed(protocols: Mapping[str, Recovery]) -> Claim:
    outcomes, findings = [], []
    for name, found in protocols.items():
        euler, src, on_pixels = (found.recovered["paper"][key] for key in ("euler-src", "src", ON_PIXELS))
        gains = [psnr_gain(found, euler, other) for other in (src, found.occluded)]
        outcomes.append(_significant_signs(gains) == [1, 1])
        findings.append(
            f"With {OCCLUSIONS[name]}, PSNR is {fmean(euler):.2f} dB for Euler SRC, {fmean(src):.2f} for SRC "
            f"and {fmean(found.occluded):.2f} for the occluded image. Euler SRC's code applied to the "
            f"training pixels, which the rule does not use, gives {fmean(on_pixels):.2f}."
        )
    rule = (
        "With the paper's training images (Figures 8 and 9). Supported if Euler SRC's recovery is "
        "significantly nearer the clean face than both SRC's and the occluded image are, with sunglasses and "
        "with scarves; partly if with one."
    )
    return _claim("Euler SRC removes occlusions, and better than SRC", _share(outcomes), findings, rule)


def _significant_signs(estimates: Sequence[Estimate]) -> list[int]:
    """1, −1, or 0 where the difference is not significant or cannot be tested."""
    adjusted = holm([1.0 if each.p is None else each.p for each in estimates])
    return [int(np.sign(each.value)) * (p < LEVEL) for each, p in zip(estimates, adjusted, strict=True)]


def _share(outcomes: Iterable[bool]) -> Support | None:
    outcomes = list(outcomes)
    if not outcomes:
        return None
    return Support.SUPPORTED if all(outcomes) else Support.PARTLY if any(outcomes) else Support.NOT_SUPPORTED


def _claim(statement: str, verdict: Support | None, findings: list[str], rule: str) -> Claim:
    if verdict is None:
        return Claim(statement, Support.NOT_TESTED, "There are no results on the data that it needs.", rule)
    return Claim(statement, verdict, " ".join(findings), rule)

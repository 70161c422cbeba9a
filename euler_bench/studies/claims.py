"""The paper's claims, each with a rule, and the verdict that the rule gives on the evidence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean

import numpy as np

from euler_bench.experiments.runner import Result
from euler_bench.protocols.method import built_in_method
from euler_bench.reporting.comparisons import compared_summaries
from euler_bench.reporting.main_table import LEVEL
from euler_bench.reporting.scores import TOLERANCE
from euler_bench.reporting.statistics import Estimate, are_paired, compare, holm
from euler_bench.reporting.summary import Measured
from euler_bench.reporting.wording import CORRUPTIONS
from euler_bench.studies import convergence, curves, margins, readings, recovery
from euler_bench.studies.convergence import NEAR, STEPS, Convergence, steps_text, steps_to_converge
from euler_bench.studies.curves import GammaCurves
from euler_bench.studies.evidence import Evidence, set_title
from euler_bench.studies.margins import GAMMA, Margins
from euler_bench.studies.readings import Sensitivity
from euler_bench.studies.recovery import OCCLUSIONS, ON_PIXELS, Recovery, psnr_gain
from euler_bench.studies.verdicts import mean_accuracy

_BY_SIGNS = (
    "Supported if ahead in most and behind in none; partly if ahead in more than behind; inconclusive if no "
    "difference is significant."
)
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
    corrupted = curves.measured("robustness", evidence)
    gammas, traces = curves.gamma_curves(evidence), convergence.measured(evidence)
    return [
        beats(evidence.paper, "src"),
        beats(evidence.paper, "rsr", _on_regions(readings.measured(evidence))),
        robust_to_outliers(corrupted),
        robust_to_lighting(corrupted),
        gamma_is_best(gammas),
        gamma_matters_little(gammas),
        objective_falls(traces),
        converges_quickly(traces),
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
    cells = compared_summaries([Measured.of(result) for result in results if not result.missing])
    euler = [cell for cell in cells if cell.method == "euler-src" and cell.paper_mean is not None]
    leads, others = (
        [
            each
            for cell in euler
            if cell.comparable == wanted
            for each in cell.comparisons
            if each.against == rival
        ]
        for wanted in (True, False)
    )
    signs = [_sign(each.difference, each.p_holm) for each in leads]
    tested = f"it is significantly ahead in {signs.count(1)} and behind in {signs.count(-1)}"
    findings = [
        f"Of {len(leads)} comparable rows, Euler SRC has the higher mean in "
        f"{sum(each.difference > 0 for each in leads)}; "
        f"{tested if any(each.low is not None for each in leads) else 'no difference could be tested'}."
    ]
    if others:
        higher = sum(each.difference > 0 for each in others)
        findings.append(f"Of {len(others)} rows on other data, it has the higher mean in {higher}.")
    rule = (
        f"The paired tests under Tables 3–6, at {LEVEL:.0%} after Holm's adjustment among the paper's three "
        f"methods, in rows with comparable data. {_BY_SIGNS}"
    )
    return _claim(
        f"Euler SRC beats {built_in_method(rival).label}", _by_signs(signs), [*findings, *remarks], rule
    )


def robust_to_outliers(results: Sequence[Result]) -> Claim:
    outliers = [result for result in results if result.cell.protocol.corruption not in (None, "lighting")]
    return _more_robust("outliers", outliers)


def robust_to_lighting(results: Sequence[Result]) -> Claim:
    lighting = [result for result in results if result.cell.protocol.corruption in (None, "lighting")]
    return _more_robust("lighting", lighting)


def _more_robust(to: str, results: Sequence[Result]) -> Claim:
    leads = leads_over_src(results)
    figures = "; ".join(f"{lead.value:+.1f} on {setting}" for setting, (lead, _) in leads.items())
    signs = [sign for _, sign in leads.values()]
    findings = [
        f"It is significantly ahead in {signs.count(1)} of {len(signs)} settings and behind in "
        f"{signs.count(-1)}.",
        f"Its accuracy minus SRC's, averaged over the levels: {figures}.",
    ]
    rule = (
        "A paired test in each setting of the robustness study, with people resampled, Holm-adjusted. "
        f"{_BY_SIGNS}"
    )
    verdict = _by_signs(signs)
    return _claim(f"Euler SRC is more robust to {to} than SRC", verdict, findings, rule)


def leads_over_src(results: Sequence[Result]) -> dict[str, tuple[Estimate, int]]:
    """Return Euler SRC's lead in each setting, over its levels above 0, with its sign if significant."""
    pooled: dict[str, dict[str, Result]] = {}
    for result in (result for result in results if result.cell.protocol.level != 0):
        protocol, name = result.cell.protocol, result.cell.method.name
        kind = f": {CORRUPTIONS[protocol.corruption][0]}" if protocol.corruption else ""
        row = pooled.setdefault(protocol.label + kind, {})
        row[name] = replace(result, records=row[name].records + result.records) if name in row else result
    rows = {label: row for label, row in pooled.items() if {"src", "euler-src"} <= row.keys()}
    leads = {
        label: compare(row["euler-src"], row["src"])
        for label, row in rows.items()
        if are_paired(row["euler-src"], row["src"])
    }
    return dict(
        zip(leads, zip(leads.values(), _significant_signs(list(leads.values())), strict=True), strict=True)
    )


def _by_signs(signs: Sequence[int]) -> Support | None:
    ahead, behind = signs.count(1), signs.count(-1)
    if not signs:
        return None
    if ahead > behind:
        return Support.SUPPORTED if not behind and 2 * ahead > len(signs) else Support.PARTLY
    return Support.NOT_SUPPORTED if behind else Support.INCONCLUSIVE


def _sign(difference: float, p: float | None) -> int:
    return int(np.sign(difference)) if p is not None and p < LEVEL else 0


def gamma_is_best(gammas: GammaCurves) -> Claim:
    tops, beaten, findings = [], [], []
    for preprocess, curve in gammas.items():
        if GAMMA in curve:
            means = {g: mean_accuracy(result) for g, result in curve.items()}
            best = max(means, key=lambda g: (means[g], g == GAMMA))
            signs = _significant_signs([compare(curve[g], curve[GAMMA]) for g in curve if g != GAMMA])
            tops.append(best == GAMMA)
            beaten.append(1 in signs)
            findings.append(
                f"With {preprocess}, the highest mean is {means[best]:.2f} at γ = {best:g}"
                + ("" if best == GAMMA else f", against {means[GAMMA]:.2f} at {GAMMA}")
                + (f"; {signs.count(1)} value(s) are significantly above {GAMMA}." if 1 in signs else ".")
            )
    verdict = _share(tops)
    if verdict == Support.NOT_SUPPORTED and not any(beaten):
        verdict = Support.INCONCLUSIVE
    rule = (
        f"On COIL-20 (Figure 6). Supported if γ = {GAMMA} has the highest mean on every curve; "
        "partly if on some. Otherwise not supported if another γ is significantly above it (paired, "
        f"{LEVEL:.0%}, Holm-adjusted), and inconclusive if none is."
    )
    return _claim(f"γ = {GAMMA} is best", verdict, findings, rule)


def gamma_matters_little(gammas: GammaCurves) -> Claim:
    means = {name: [mean_accuracy(result) for result in curve.values()] for name, curve in gammas.items()}
    findings = [f"With {name}, the mean runs from {min(m):.2f} to {max(m):.2f}." for name, m in means.items()]
    rule = (
        f"On COIL-20 (Figure 6). Supported if the means over γ span at most {TOLERANCE} points on every "
        "curve; partly if on some."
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
    counts = ", ".join(f"{steps_text(count)} on {set_title(name)}" for name, count in steps.items())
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
    wider = {name: each.cosine.positive > each.euclidean.positive for name, each in sets.items()}
    shares = ", ".join(
        f"{each.cosine.positive:.1f} against {each.euclidean.positive:.1f} on {set_title(name)}"
        for name, each in sets.items()
    )
    findings = [
        f"The cosine distance gives more images a positive margin on {sum(wider.values())} of {len(wider)} "
        "data sets.",
        f"In %, cosine against Euclidean: {shares}.",
    ]
    rule = (
        "The two distances have different units, and only the cosine one is bounded, so neither margins nor "
        "their ratios can be compared. Supported if it gives more images a positive margin on every data set "
        "(Figure 1); partly if on some."
    )
    return _claim("The cosine distance widens the margin", _share(wider.values()), findings, rule)


def occlusions_are_removed(protocols: Mapping[str, Recovery]) -> Claim:
    outcomes, findings = [], []
    for name, found in protocols.items():
        euler, src = found.best("euler-src", ON_PIXELS), found.best("src")
        gains = [psnr_gain(found, euler, other) for other in (src, found.occluded)]
        outcomes.append(_significant_signs(gains) == [1, 1])
        findings.append(
            f"With {OCCLUSIONS[name]}, PSNR is {fmean(euler):.2f} dB for Euler SRC, {fmean(src):.2f} for SRC "
            f"and {fmean(found.occluded):.2f} for the occluded image."
        )
    rule = (
        "With the paper's training images (Figures 8 and 9), and each method at its best: with PCA or not, "
        "and for Euler SRC by inverting the map or on the training pixels. Supported if Euler SRC's recovery "
        "is significantly nearer the clean face than both SRC's and the occluded image are, with sunglasses "
        "and with scarves; partly if with one."
    )
    return _claim("Euler SRC removes occlusions, and better than SRC", _share(outcomes), findings, rule)


def _significant_signs(estimates: Sequence[Estimate]) -> list[int]:
    """Return each difference's sign, or 0 where it is not significant or cannot be tested."""
    adjusted = holm([1.0 if each.p is None else each.p for each in estimates])
    return [_sign(each.value, p) for each, p in zip(estimates, adjusted, strict=True)]


def _share(outcomes: Iterable[bool]) -> Support | None:
    outcomes = list(outcomes)
    if not outcomes:
        return None
    return Support.SUPPORTED if all(outcomes) else Support.PARTLY if any(outcomes) else Support.NOT_SUPPORTED


def _claim(statement: str, verdict: Support | None, findings: list[str], rule: str) -> Claim:
    if verdict is None:
        return Claim(statement, Support.NOT_TESTED, "There are no results on the data that it needs.", rule)
    return Claim(statement, verdict, " ".join(findings), rule)

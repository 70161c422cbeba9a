"""Every verdict must be able to come out either way, so each rule meets results built for each outcome."""

from dataclasses import replace

import numpy as np
import pytest

from euler_bench.data.dataset import Catalogue
from euler_bench.experiments.record import Record
from euler_bench.experiments.runner import Result
from euler_bench.protocols.splits import split_summary
from euler_bench.reporting.layout import Footnotes
from euler_bench.studies import claims
from euler_bench.studies.cells import paper_cells, reading_cells, table_cells
from euler_bench.studies.convergence import Convergence, Trace
from euler_bench.studies.margins import Margins, Neighbours, Separation
from euler_bench.studies.readings import Place, sensitivity
from euler_bench.studies.recovery import ON_PIXELS, Recovery
from euler_bench.studies.report.cell_tables import differing_cells, scarf_breakdown, verdict_table
from euler_bench.studies.verdicts import cell_verdict, judge, paper_mean

LABELS = np.repeat(np.arange(40), 26)
SHOTS = np.tile(np.arange(1, 27), 40)
CATALOGUE = Catalogue("f", (8, 8), tuple(map(str, range(40))), LABELS, SHOTS, np.arange(len(LABELS)))


def scored(cell, corrects, comparable=True):
    """A result whose repeats get these samples right."""
    records = tuple(
        Record.model_construct(
            fingerprint="f",
            train=list(range(5000)),
            test=list(range(len(LABELS))),
            truth=LABELS.tolist(),
            predictions=np.where(correct, LABELS, -1).tolist(),
            abstained=[],
            key="",
            unconverged=[],
            max_gap=None,
            seconds=0,
            quota=split_summary(cell.protocol, CATALOGUE),
        )
        for correct in corrects
    )
    return Result(cell, replace(CATALOGUE, comparable=comparable), records)


def result(cell, accuracies, seed=0, comparable=True):
    rng = np.random.default_rng(seed)
    counts = [round(accuracy / 100 * len(LABELS)) for accuracy in accuracies]
    return scored(cell, [rng.permutation(len(LABELS)) < count for count in counts], comparable)


def noisy(cell, accuracy, seed=0, **options):
    return result(
        cell, accuracy + np.random.default_rng(seed).permutation([-1, 0, 1, 0.5, -0.5]), seed, **options
    )


@pytest.mark.parametrize(
    ("difference", "verdict"),
    [(0, "reproduced"), (2.004, "reproduced"), (-2, "reproduced"), (2.01, "above"), (-2.01, "below")],
)
def test_the_tolerance_applies_to_the_printed_difference(difference, verdict):
    assert judge(difference) == verdict


def test_each_cell_gets_its_verdict_and_rsr_says_whose_descriptor_it_has():
    src, rsr, euler = paper_cells()[:3]  # published: 80.00, 81.26, 82.98
    results = [result(src, [81]), result(rsr, [90]), result(euler, [70])]
    assert list(map(cell_verdict, results)) == ["reproduced", "above", "below"]
    assert cell_verdict(result(src, [80], comparable=False)) == "not comparable"
    assert cell_verdict(Result(src, missing="get it")) == "not run"
    table = verdict_table(results, Footnotes())
    assert table.groups[0][0][2].text == "above (+8.74)"
    assert "descriptor" in table.footnotes[table.header[2].marks[0] - 1]


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [
        ([10] * 12, "supported"),
        ([10] * 7 + [0] * 5, "supported"),
        ([10] * 6 + [0] * 6, "partly supported"),
        ([10] * 11 + [-10], "partly supported"),
        ([0.1] * 12, "inconclusive"),
        ([10] * 6 + [-10] * 6, "not supported"),
    ],
)
def test_beating_a_rival(leads, verdict):
    results = [
        noisy(cell, 70 + leads[n // 3] * (cell.method.name == "euler-src"), seed=n)
        for n, cell in enumerate(paper_cells())
    ]
    assert claims.beats(results, "src").verdict == claims.beats(results, "rsr").verdict == verdict


@pytest.mark.parametrize(
    ("leads", "outliers", "lighting"),
    [
        (
            {"pixels": 20, "salt-and-pepper": 20, "block": 20, "lighting": -20, None: -20},
            "supported",
            "not supported",
        ),
        (
            {"pixels": 20, "salt-and-pepper": -20, "block": 20, "lighting": 0, None: 0},
            "partly supported",
            "inconclusive",
        ),
        (
            {"pixels": -20, "salt-and-pepper": -20, "block": 0, "lighting": 20, None: 20},
            "not supported",
            "supported",
        ),
    ],
)
def test_the_claims_on_robustness(leads, outliers, lighting):
    results = [
        result(cell, [60 + leads[cell.protocol.corruption] * (cell.method.name == "euler-src")], seed=n)
        for n, cell in enumerate(table_cells("robustness"))
    ]
    assert claims.robust_to_outliers(results).verdict == outliers
    assert claims.robust_to_lighting(results).verdict == lighting


def test_other_data_decides_no_claim():
    results = [noisy(cell, 70 + 5 * n, n, comparable=False) for n, cell in enumerate(paper_cells()[:3])]
    assert claims.beats(results, "src").verdict == "not tested"


@pytest.mark.parametrize(
    ("pca", "downsample", "best", "little"),
    [
        ((89, 90), (89, 90), "supported", "supported"),
        ((80, 90), (90.2, 90), "partly supported", "partly supported"),
        ((90.2, 90), (90.2, 90), "inconclusive", "supported"),
        ((90, 80), (90, 80), "not supported", "not supported"),
    ],
)
def test_the_claims_on_gamma(pca, downsample, best, little):
    curves = {
        cell.preprocess: {
            g: noisy(cell, mean, seed) for seed, (g, mean) in enumerate(zip((1, 1.9), means, strict=True))
        }
        for cell, means in zip(table_cells("gamma")[:20:10], (pca, downsample), strict=True)
    }
    assert claims.gamma_is_best(curves).verdict == best
    assert claims.gamma_matters_little(curves).verdict == little


def test_the_claims_on_convergence():
    def traced(objectives):
        return Convergence(traces=[Trace(objectives=objectives, stopped=False, minimum=1)])

    quick, slow, bumpy = traced([3, 2, 1.001]), traced(list(np.linspace(2, 1, 100))), traced([3, 1.5, 1.6, 1])
    assert claims.objective_falls({"pie": quick, "coil20": slow}).verdict == "supported"
    assert claims.objective_falls({"pie": quick, "coil20": bumpy}).verdict == "not supported"
    assert claims.converges_quickly({"pie": quick}).verdict == "supported"
    assert claims.converges_quickly({"pie": quick, "coil20": slow}).verdict == "partly supported"
    never = claims.converges_quickly({"pie": traced([3, 2])})
    assert never.verdict == "not supported"
    assert "over 100 on PIE" in never.finding


@pytest.mark.parametrize(
    ("relative", "positive", "verdict"),
    [(11, 51, "supported"), (11, 49, "not supported"), (9, 51, "supported")],
)
def test_a_margin_is_not_wider_for_being_in_larger_units(relative, positive, verdict):
    nobody = Neighbours(indices=[], distances=[])
    euclidean = Separation(same=nobody, other=nobody, margin=1, relative=10, positive=50)
    cosine = Separation(same=nobody, other=nobody, margin=40, relative=relative, positive=positive)
    assert (
        claims.margin_widens({"pie": Margins(example=0, euclidean=euclidean, cosine=cosine)}).verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("euler", "src", "verdict"), [(20, 15, "supported"), (15, 20, "not supported"), (9, 5, "not supported")]
)
def test_removing_an_occlusion_means_beating_both_src_and_the_occluded_image(euler, src, verdict):
    rng = np.random.default_rng(0)
    occluded, *scores = (rng.normal(mean, 1, 60).tolist() for mean in (12, euler, src, 3))
    ways = dict(zip((ON_PIXELS, "src", "euler-src"), scores, strict=True))
    recovered = {"paper": dict.fromkeys(ways, scores[-1]), "no-pca": ways}
    recovery = Recovery(people=[n // 3 for n in range(60)], occluded=occluded, recovered=recovered)
    assert claims.occlusions_are_removed({"ar-exp1": recovery}).verdict == verdict


@pytest.mark.parametrize(
    "claim",
    [
        claims.robust_to_outliers,
        claims.gamma_is_best,
        claims.gamma_matters_little,
        claims.objective_falls,
        claims.converges_quickly,
        claims.margin_widens,
        claims.occlusions_are_removed,
    ],
)
def test_without_data_a_claim_is_not_tested(claim):
    assert claim({}).verdict == "not tested"


def test_a_reading_is_compared_with_the_default_on_the_same_splits_only():
    paper = [result(cell, [40, 10, 10]) for cell in paper_cells()]
    read = [
        result(cell, [35 if cell.protocol.name == "pie" else 45]) for cell in reading_cells("gamma-1", False)
    ]
    study = sensitivity(paper, {"gamma-1": read})
    assert study.readings["gamma-1"][Place("ar-exp1", "pca", "euler-src")].change == pytest.approx(5)
    assert study.more_accurate("gamma-1") == study.nearer_the_paper("gamma-1") == (3, 4)
    assert study.leads("gamma-1", "src") == (10, 12)
    assert study.leads(None, "src") == (0, 12)
    first_row = [entry.text for entry in differing_cells(paper, study).groups[0][0]]
    assert first_row[2:] == [f"{20 - paper_mean(paper[2]):.1f}", "0 of 1", "gamma-1", "-58.0"]


def test_experiment_2_is_scored_by_the_kind_of_image():
    cell = next(cell for cell in paper_cells() if cell.protocol.name == "ar-exp2")
    (row,) = scarf_breakdown([scored(cell, [SHOTS <= 20, SHOTS <= 13])]).groups[0]
    assert [row[n].text for n in (2, 3, 4, 6)] == ["50.0", "100.0", "0.0", "87.5"]

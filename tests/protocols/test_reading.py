from dataclasses import replace

import pytest

from euler_bench.errors import UserError
from euler_bench.experiments.published import published_figure
from euler_bench.experiments.readings import apply_reading
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import grid
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import PAPER_METHODS, built_in_protocol
from euler_bench.protocols.reading import READINGS, Reading, find_reading

CELLS = grid(
    map(built_in_protocol, ["coil20", "ar-exp1"]), ["pca", "downsample"], map(built_in_method, PAPER_METHODS)
)
QUICK = ("run", "digits", "--repeats", 1, "--jobs", 1, "--method", "nn", "--method", "crc")


def read(**fields):
    return apply_reading(CELLS, Reading(name="mine", **fields))


def changed(cells):
    return [str(before) for cell, before in zip(cells, CELLS, strict=True) if cell != before]


@pytest.mark.parametrize("name", READINGS.names())
def test_each_built_in_reading_changes_something(name):
    assert changed(apply_reading(CELLS, find_reading(name)))


def test_only_the_cells_that_it_bears_on_change():
    assert changed(read(set={"euler-src.gamma": 1.9, "crc.alpha": 1})) == []
    assert changed(read(set={"centre": True}, protocols="coil20")) == list(map(str, CELLS[:3]))
    assert changed(read(methods={"rsr": {"takes": "images"}})) == list(map(str, CELLS[1::3]))


def test_a_reading_on_regions_replaces_the_papers_rsr_and_varies_rsr_regions():
    regions = built_in_method("rsr-regions")
    rsr, varied = apply_reading([CELLS[1], replace(CELLS[1], method=regions)], find_reading("rsr-grid-2"))
    assert rsr.method.recipe() == varied.method.recipe() == regions.fixed_at({"grid": 2}).recipe()
    assert (rsr.method.label, rsr.method.note) == ("RSR", regions.note)
    assert published_figure(rsr) == published_figure(CELLS[1])


def test_a_misspelt_method_or_protocol_is_refused():
    with pytest.raises(UserError, match=r"no method 'euler-scr' here\. Did you mean 'euler-src'"):
        read(set={"euler-scr.gamma": 1, "src.alpha": 0.1})
    with pytest.raises(UserError, match="no protocol 'digit' here"):
        read(set={"centre": True}, protocols="digit")


def test_a_variant_leaves_the_plain_tables_files_alone(bench):
    bench(*QUICK)
    tables = bench.folder / "results" / "tables"
    (path,) = tables.glob("*.tex")
    plain = path.read_bytes()
    assert (
        "altered by further settings" in bench(*QUICK, "--reading", "centred", "--set", "dimensions=9").stdout
    )
    assert path.read_bytes() == plain
    assert len(list(tables.glob("digits-cent*.tex"))) == 1


def test_the_papers_figure_stays_while_the_data_and_split_are_the_papers():
    figures = list(map(published_figure, CELLS))
    cells = read(set={"centre": True, "gamma": 1}, methods={"src": {"takes": "images"}})
    assert list(map(published_figure, cells)) == figures
    assert list(map(published_figure, apply_settings(cells, {"corruption": "block", "level": 0}))) == figures
    for settings in ({"alpha": 0.3}, {"corruption": "block", "level": 0.1}):
        assert not any(map(published_figure, apply_settings(cells, settings)))
    resplit = read(set={"train-per-class": 36}, protocols=["coil20"])
    assert list(map(published_figure, resplit)) == [None] * 6 + figures[6:]


def test_a_run_under_a_reading_says_so_and_reuses_the_other_records(bench):
    bench.write("sub/step.py", "from sklearn.preprocessing import Binarizer as Step")
    entry = "description: Black and white\nset: {gamma: 1, rsr.sigma: 2}\n"
    bench.write("sub/mine.yaml", entry + "methods: {nn: {before: [{estimator: 'step:Step'}]}}")
    plain, under = bench.cells(*QUICK), bench.cells(*QUICK, "--reading", "sub/mine.yaml")
    assert [cell["reading"] for cell in under] == ["mine", None] * 2
    assert [a["records"] == b["records"] for a, b in zip(plain, under, strict=True)] == [False, True] * 2
    assert plain[0]["mean"] != under[0]["mean"]
    text = bench(*QUICK, "--reading", "sub/mine.yaml").stdout
    assert "(reading: mine)" in text
    assert "Reading mine: Black and white." in " ".join(text.split())
    assert "changes none of these cells" in " ".join(bench(*QUICK, "--reading", "gamma-1").stdout.split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sett: {gamma: 1}", "Did you mean 'set'"),
        ("set: {gama: 1}", "Did you mean 'gamma'"),
        ("set: {crc.alfa: 1}", "Did you mean 'crc.alpha'"),
        ("methods: {eulersrc: {takes: images}}", "Did you mean 'euler-src'"),
        ("methods: {nn: {take: images}}", "Did you mean 'takes'"),
    ],
)
def test_a_mistake_in_a_reading_is_named(bench, text, words):
    bench.write("mine.yaml", text)
    message = bench.error(*QUICK, "--reading", "mine.yaml")
    assert "mine" in message
    assert words in message


def test_readings_are_listed_on_any_console_and_refused_with_stored_reference_results(bench):
    bench.env["PYTHONIOENCODING"] = "ascii"
    listed = bench("list").stdout
    assert all(name in listed for name in READINGS.names())
    assert "no option that changes" in bench.error("table", 3, "--reference", "--reading", "centred")
    assert "Did you mean 'centred'" in bench.error(*QUICK, "--reading", "centered")

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from generated_sets import labelled_images
from sklearn.neighbors import NearestCentroid

import euler_bench as eb

SOURCE = "from sklearn.neighbors import KNeighborsClassifier\ndef make(): return KNeighborsClassifier({})\n"
RUN = ("run", "--data", "set.npz", "--method", "crc", "--method", "Mine=mine.py:make", "--repeats", 2)
RUN += ("--preprocess", "pca", "--set", "alpha=0.1", "--jobs", 1)
DIFFERS = 5


@pytest.fixture
def name(bench):
    images, labels = labelled_images(4, 10, (8, 8))
    np.savez(bench.folder / "set.npz", X=images, y=np.random.default_rng(0).permutation(labels))
    bench.write("mine.py", SOURCE.format(1))
    bench(*RUN)
    return eb.list_runs(bench.folder / "results")["name"][0]


def edit(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content), encoding="utf-8")


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_opens_without_its_data_or_its_method(bench, name):
    table = (bench.folder / f"results/tables/{name}.txt").read_text(encoding="utf-8")
    for file in ("set.npz", "mine.py"):
        (bench.folder / file).unlink()
    command = " ".join(["euler-bench", *map(str, RUN)])
    assert command in bench("results", "list").stdout
    shown = bench("results", "show", name).stdout
    assert shown.startswith(table)
    assert command in shown
    assert SOURCE.format(1) in shown
    assert shown == eb.show_run(name, bench.folder / "results")
    latex = (bench.folder / f"results/tables/{name}.tex").read_text(encoding="utf-8")
    assert bench("results", "show", name, "--format", "latex").stdout == latex
    assert "Paired differences" in bench("results", "show", name, "--stats").stdout
    assert f"Did you mean '{name}'" in bench.error("results", "show", name[:-1])


def test_a_sound_run_is_verified_wherever_the_project_lies(bench, name, tmp_path_factory):
    moved = shutil.copytree(bench.folder, tmp_path_factory.mktemp("moved") / "project")
    (bench.folder / "set.npz").unlink()
    before = everything(moved / "results")
    assert "verified" in bench("results", "verify", name, "--out", moved / "results").stdout
    assert eb.verify_run(name, moved / "results", jobs=1) == []
    assert everything(moved / "results") == before


def test_every_edit_is_reported_and_left_and_force_names_what_it_repairs(bench, name):
    first, second, third, _ = bench.record_files()
    edit(first, lambda record: record.update(predictions=record["truth"]))
    edit(second, lambda record: record.update(truth=record["predictions"]))
    third.unlink()
    edit(bench.folder / f"results/tables/{name}.json", lambda cells: cells[0].update(mean=99))
    bench.write(f"results/tables/{name}.tex", "99")
    before = everything(bench.folder / "results")
    report = bench("results", "verify", name, status=DIFFERS).stdout
    for words in [
        "predictions differ (100.00% stored",
        "truth field differs",
        third.name,
        "mean 99.00% stored",
        ".tex has changed",
        "6 difference(s)",
    ]:
        assert words in report
    assert everything(bench.folder / "results") == before
    assert bench(*RUN, "--force").stderr.count("Replaced the record") == 2
    assert "Replaced" not in bench(*RUN, "--force").stderr
    bench("results", "verify", name)


def test_a_changed_method_and_changed_data_are_differences(bench, name):
    bench.write("mine.py", SOURCE.format(5))
    report = bench("results", "verify", name, status=DIFFERS).stdout
    assert "mine.py, has changed" in report
    assert "Mine on set.npz (pca), repeat 1: " in report
    assert "CRC" not in report
    np.savez(bench.folder / "set.npz", **dict(zip("Xy", labelled_images(4, 10, (8, 8)), strict=True)))
    assert (
        "CRC on set.npz (pca), repeat 1: its fingerprint"
        in bench("results", "verify", name, status=DIFFERS).stdout
    )


def test_what_cannot_be_recomputed_is_never_called_verified(tmp_path):
    eb.run("digits", methods=NearestCentroid(), repeats=1, out=tmp_path, jobs=1)
    with pytest.raises(eb.UserError, match="force=True"):
        eb.verify_run(eb.list_runs(tmp_path)["name"][0], tmp_path)


def test_clean_lists_then_deletes_only_what_nothing_uses(bench, name):
    assert "in use" in bench("results", "clean").stdout
    bench("errors", "digits", "--method", "nn", "--repeats", 1)
    bench.write("mine.py", SOURCE.format(3))
    bench.write("results/records/notes.json", "{}")
    old = {key for key, record in bench.records().items() if "mine" in record.get("method", "")}
    bench(*RUN)
    everyone = set(bench.records())
    assert "2 unused record(s)" in bench("results", "clean").stdout
    assert set(eb.clean_records(bench.folder / "results")["record"]) == old
    assert set(bench.records()) == everyone
    bench("results", "clean", "--delete")
    assert set(bench.records()) == everyone - old
    assert "Computing" not in bench(*RUN).stderr


def test_a_damaged_table_stops_clean(bench, name):
    bench.write(f"results/tables/{name}.json", "[{")
    assert "damaged" in bench.error("results", "clean", "--delete")
    assert len(bench.record_files()) == 4


def test_results_of_format_1_are_listed_shown_and_kept(bench):
    shutil.copytree(
        next(Path(__file__).parents[1].glob("release/format_1/**/tables")).parent, bench.folder / "results"
    )
    name = eb.list_runs(bench.folder / "results")["name"][0]
    assert "±" in bench("results", "show", name).stdout
    assert "in use" in bench("results", "clean").stdout
    assert "Run its command again" in bench.error("results", "verify", name)


def test_an_edited_method_leaves_no_view_stale(bench, name):
    bench.write("mine.py", SOURCE.format(5))
    bench(*RUN, "--transpose")
    assert len(eb.list_runs(bench.folder / "results")) == 2
    assert eb.verify_run(name, bench.folder / "results", jobs=1) == []

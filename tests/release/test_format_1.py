"""Every release must open the stores in format_1*/, whole. Never regenerate or edit them."""

import json
import shutil
from pathlib import Path

import pytest

import euler_bench as eb
from euler_bench.errors import UserError
from euler_bench.experiments.store import read_records, read_table

STORE = Path(__file__).with_name("format_1")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_field_of_every_record_is_read():
    records = read_records(STORE)
    assert len(records) == 4
    for key, record in records.items():
        written = json.loads((STORE / "records" / f"{key}.json").read_bytes())
        assert written["format"] == 1
        assert record.model_dump(mode="json", include=set(written)) == written


def test_the_table_opens_and_its_records_give_its_figures():
    cells = read_table(STORE, "digits")
    assert [cell["method"] for cell in cells] == ["nn", "euler-src"]
    for cell in cells:
        assert [record.accuracy for record in cell["records"]] == cell["accuracies"]
        assert len(cell["accuracies"]) == 2


def test_a_new_run_in_the_same_folder_keeps_the_old_records_and_tables(bench):
    out = shutil.copytree(STORE, bench.folder / "results")
    messages = bench("run", "digits", "--jobs", 1).stderr
    assert "damaged" not in messages
    assert "digits is another experiment's" in messages
    assert contents(STORE).items() < contents(out).items()


def test_what_cannot_be_opened_is_named(tmp_path):
    out = shutil.copytree(STORE, tmp_path / "results")
    path = next((out / "records").iterdir())
    for text, cause in [('{"format": 2}', "has format 2"), ("{", "is truncated")]:
        path.write_text(text, encoding="utf-8")
        for read in (lambda: read_records(out), lambda: read_table(out, "digits")):
            with pytest.raises(UserError, match=f"{path.name} {cause}"):
                read()
    with pytest.raises(UserError, match=r"There is no .*table-3\.json"):
        read_table(out, "table-3")
    with pytest.raises(UserError, match="There is no"):
        read_records(tmp_path)


def test_it_opens_as_a_data_frame_that_gives_its_table_again():
    frame, cells = eb.read_results(STORE), read_table(STORE, "digits")
    again = {cell["method"]: cell["accuracies"] for cell in json.loads(eb.table(frame, "json"))}
    assert again == {cell["method"]: cell["accuracies"] for cell in cells}
    assert frame.fit_seconds.isna().all()
    assert list(eb.compare(frame).test) == ["two-way"]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_stored_run_opens_and_verifies_whatever_device_it_names(tmp_path, device):
    out = shutil.copytree(STORE.with_name("format_1_with_runs"), tmp_path / "results")
    for path in (*out.glob("records/*.json"), *out.glob("runs/*.json")):
        path.write_bytes(path.read_bytes().replace(b'"cpu"', f'"{device}"'.encode()))
    assert [record.device for record in read_records(out).values()] == [device] * 5
    (name,) = eb.list_runs(out).name
    assert "Euler SRC" in eb.show_run(name, out)
    assert eb.verify_run(name, out) == []

import pytest
from small_papers import changed_tables

from euler_bench.experiments.executors.local import LocalExecutor
from euler_bench.experiments.runner import Workspace, compute
from euler_bench.studies import curves
from euler_bench.studies.cells import table_cells
from euler_bench.studies.evidence import Evidence

KINDS = ["pixels", "salt-and-pepper", "block", "lighting"]


def test_no_method_gets_downsampled_images_and_every_level_runs_to_90_percent():
    cells = table_cells("robustness")
    assert {cell.preprocess for cell in cells} == {"pca"}
    assert (
        len({(c.protocol.name, c.method.name, c.corruption.kind) for c in cells if c.protocol.level == 0.9})
        == 2 * 6 * 4
    )


@pytest.fixture
def evidence(tmp_path):
    small = {
        "protocols": ["yaleb", "digits"],
        "methods": ["crc", "nn"],
        "vary": {"corruption": KINDS, "level": [0, 0.5, 0.9]},
    }
    noise = {"protocols": ["digits"], "vary": {"corruption": KINDS[:2], "level": 0.5, "gamma": [1, 1.5, 1.9]}}
    with changed_tables(tmp_path / "papers", {"robustness": small, "noise": noise}):
        yield Evidence(Workspace(tmp_path, tmp_path, executor=LocalExecutor(1)), repeats=1)


def test_the_curves_and_the_table_show_the_results_and_pass_over_missing_data(evidence):
    figure, results = curves.figure("robustness", evidence), curves.measured("robustness", evidence)
    lines = [container.lines[0] for axes in figure.draw().axes for container in axes.containers]
    expected = [
        [
            [r.cell.protocol.level, r.records[0].accuracy]
            for r in results
            if (r.cell.protocol.corruption, r.cell.method.name) == (kind, name)
        ]
        for kind in KINDS
        for name in ("crc", "nn")
    ]
    assert [line.get_xydata().tolist() for line in lines] == expected
    assert all(line.get_ydata()[-1] < line.get_ydata()[0] for line in lines)
    assert [entry.text for line in figure.tables[0].lines for entry in line[1:]] == [
        f"{result.records[0].accuracy:.2f}" for result in results
    ]
    (axes,) = curves.figure("noise", evidence).draw().axes
    assert [list(container.lines[0].get_xdata()) for container in axes.containers] == [[1, 1.5, 1.9]] * 2


def test_a_fit_that_several_levels_share_predicts_as_one_made_for_each(evidence):
    for result in curves.measured("robustness", evidence)[4:8]:
        (alone,) = compute(
            [result.cell], Workspace(evidence.workspace.data_dir, None, executor=LocalExecutor(1))
        )
        assert alone.records[0].predictions == result.records[0].predictions
        assert alone.records[0].key == result.records[0].key

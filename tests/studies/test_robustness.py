from euler_bench.experiments.executors.local import LocalExecutor
from euler_bench.experiments.runner import Workspace, compute
from euler_bench.reporting.main_table import lay_out
from euler_bench.studies import robustness


def test_the_study_has_every_method_at_every_level_of_each_corruption():
    cells = robustness.robustness_cells()
    assert len({(cell.protocol.name, cell.method.name, cell.corruption) for cell in cells}) == 2 * 5 * (
        1 + 3 * 3
    )
    assert {cell.method.name for cell in cells if cell.preprocess == "none"} == {"orientation-src"}


def test_the_curves_and_the_table_show_the_results_and_pass_over_missing_data(tmp_path, monkeypatch):
    small = {"protocols": ("yaleb", "digits"), "methods": ("crc", "nn"), "full_size": ("nn",)}
    study = robustness.study().model_copy(update=small)
    monkeypatch.setattr(robustness, "study", lambda: study)
    results = compute(robustness.robustness_cells(), Workspace(tmp_path, tmp_path, executor=LocalExecutor(1)))
    assert len(list(tmp_path.glob("records/*.json"))) == 2 * (1 + 3 * 3)

    figure = robustness.robustness_figure(results)
    lines = [container.lines[0] for axes in figure.axes for container in axes.containers]
    present = [result for result in results if not result.missing]
    for number, line in enumerate(lines):
        panel, method = divmod(number, 2)
        expected = present[8 * panel + method : 8 * panel + 8 : 2]
        assert line.get_xydata().tolist() == [
            [r.cell.protocol.level, r.records[0].accuracy] for r in expected
        ]
        assert line.get_ydata()[-1] < line.get_ydata()[0]
    assert len(lines) == 6

    layout = lay_out(robustness.robustness_table(results))
    assert [entry.text for (line,) in layout.groups for entry in line[1:]] == [
        f"{result.records[0].accuracy:.2f}" for result in present
    ]
    assert "NN takes them at full size" in " ".join(layout.notes)

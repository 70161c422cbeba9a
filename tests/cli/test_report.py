"""`report` and `figure`, on small generated data sets in the paper's four layouts."""

import getpass
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from click.testing import CliRunner
from generated_sets import write_generated_sets
from small_papers import changed_tables

from euler_bench.cli import main
from euler_bench.experiments.runner import Workspace
from euler_bench.protocols import protocol
from euler_bench.reporting import plots
from euler_bench.reporting.summary import summarise
from euler_bench.studies import cells as plan
from euler_bench.studies import convergence, figures, readings
from euler_bench.studies.evidence import Evidence

HOSTILE = "<script>alert(1)</script>"
SMALL_TABLES = {
    "gamma": {"vary": {"gamma": [1.0, 1.9]}},
    "robustness": {
        "protocols": ["ar-clean"],
        "methods": ["src", "euler-src"],
        "vary": {"corruption": ["pixels", "salt-and-pepper", "block", "lighting"], "level": [0, 0.5]},
    },
    "noise": {"protocols": ["ar-clean"], "vary": {"corruption": "pixels", "level": 0.7, "gamma": [1, 1.9]}},
    "baselines": {
        "protocols": ["coil20"],
        "vary": {"dimensions": [5, 9]},
        "methods": ["lrc"],
        "published": {},
        "also": {},
    },
    **{
        name: {"title": f"The {name} one", "protocols": ["coil20"], "methods": ["nn"], "vary": []}
        for name in ("tuned", "extended", "rivals")
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The built-in protocols take the generated sets, and the audit is cut down."""
    folder = tmp_path_factory.mktemp("report")
    counts = write_generated_sets(folder / "datasets")
    for path in shutil.copytree(protocol.PROTOCOLS.folder, folder / "protocols").iterdir():
        text = path.read_text(encoding="utf-8")
        for name, values in counts.items():
            lines = "".join(f"  {key}: {value}\n" for key, value in values.items())
            text = text.replace(f"  name: {name}\n", f"  name: {name}\n{lines}")
        path.write_text(text, encoding="utf-8")
    kept = {name: plan.study_plan().readings[name] for name in ("coil20-half", "pca-first", "rsr-grid-4")}
    short = plan.study_plan().model_copy(update={"readings": kept})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(protocol.PROTOCOLS, "folder", folder / "protocols")
        patch.setattr(plan, "study_plan", lambda: short)
        patch.chdir(folder)
        patch.setenv("EULER_BENCH_DATA", str(folder / "datasets"))
        with changed_tables(folder / "papers", SMALL_TABLES):
            yield folder


def command(*args, status=0):
    result = CliRunner().invoke(
        main, [*map(str, args), "--repeats", "2", "--jobs", "1"], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.folder = [], "", path.parent
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    @property
    def pictures(self):
        return [attrs["alt"] for tag, attrs in self.tags if tag == "img"]


def report(folder, *args, status=0):
    result = command("report", *args, status=status)
    return Page(folder / result.stdout.splitlines()[0]), result


def test_the_page_stands_alone_shows_no_face_and_agrees_with_table(folder):
    page, _ = report(folder)
    links = [attrs[key] for _, attrs in page.tags for key in ("src", "href") if key in attrs]
    assert all(link.startswith(("#", "data:image/png")) for link in links)
    assert [title[:8] for title in page.pictures if title.startswith("Figure")] == ["Figure 6", "Figure 7"]
    assert page.text.count("Recovery of occluded faces") == page.text.count("Table 1:") == 1
    assert page.text.count("Rule:") == 10
    assert "incomplete" not in page.text
    assert (
        page.text.count("The paper names no descriptor for RSR. Here")
        == page.text.count("This copy of AR has")
        == 1
    )
    opening = page.text[: page.text.index("This report sets")]
    assert re.search(r"highest mean in \d+ of 12 rows.*with 36\.", opening)
    assert "Yin and Wu" in page.text
    assert "Number of splits: 1 on AR Exp. 1" in page.text
    assert "36 not comparable" in page.text  # four classes are not the paper's data
    assert "monotonically: supported" in page.text

    table = command("table", "--all", "--format", "json")
    assert "Computing" not in table.stderr
    for cell in json.loads(table.stdout):
        assert f"{cell['mean']:.2f} ± {cell['std']:.2f}" in page.text

    markdown = (page.folder / "report.md").read_text(encoding="utf-8")
    files = re.findall(r"!\[.*?\]\((.*?)\)", markdown)
    assert len(files) == len(page.pictures)
    assert all((page.folder / name).is_file() for name in files)


def test_an_added_method_changes_no_verdict(folder):
    def claims(*args):
        text = report(folder, *args)[0].text
        return text[text.index("Euler SRC beats SRC") : text.index("Euler SRC is more robust")]

    added = [word for name in ("nn", "crc", "lrc", "nrc") for word in ("--add-method", name)]
    assert claims(*added) == claims()


@pytest.mark.slow
def test_faces_come_only_when_asked_and_a_second_report_computes_nothing(folder):
    page, _ = report(folder, "--faces")
    assert sum(title.startswith("Figure") for title in page.pictures) == 9
    assert (page.folder / "figure-8.png").exists()
    plain, again = report(folder)
    assert (plain.folder.name, page.folder.name) == ("report-repeats_2", "report-faces-repeats_2")
    assert not re.search("Computing|Measuring", again.stderr)
    assert not (plain.folder / "figure-8.png").exists()


@pytest.mark.slow
def test_the_longer_audit_runs_every_split_and_adds_our_tables(folder):
    page, _ = report(folder, "--full")
    assert "Number of splits: 2 on AR Exp. 1" in page.text
    assert "The tuned one" in page.text
    assert "The extended one" in page.text


def test_with_data_missing_the_report_says_so_and_leaks_nothing_of_the_users(folder):
    shutil.copytree(folder / "datasets/coil20", folder / "some/coil20")
    (folder / "mine.py").write_text(
        "class Mine:\n    def fit(self, X, y):\n        raise OSError(__file__)\n", encoding="utf-8"
    )
    page, result = report(folder, "--data-dir", folder / "some", status=3)
    assert "Missing data: AR, PIE (pose C05), LFWCrop" in page.text
    assert "30 not run" in page.text
    assert "better than SRC: not tested" in page.text
    assert result.stderr.count("data fetch lfwcrop") == 1

    added = f"{HOSTILE}={folder / 'mine.py'}:Mine"
    page, _ = report(folder, "--data-dir", folder / "some", "--add-method", added, status=4)
    markdown = (page.folder / "report.md").read_text(encoding="utf-8")
    assert f"{HOSTILE} failed: OSError" in page.text
    assert "script" not in {tag for tag, _ in page.tags}
    assert HOSTILE not in markdown
    for text in (page.text, markdown):
        assert folder.name not in text
        assert not re.search(rf"[/\\]{re.escape(getpass.getuser())}\b", text)


def test_with_no_data_at_all_there_is_still_a_report_which_replaces_no_other(folder):
    full = report(folder)[0].folder
    before = {path: path.read_bytes() for path in full.iterdir()}
    page, _ = report(folder, "--data-dir", "nowhere", "--skip-missing")
    assert page.folder.name.startswith("report-repeats_2-without-ar-")
    assert {path: path.read_bytes() for path in full.iterdir()} == before
    assert "36 not run" in page.text
    assert page.text.count("not tested") == 10
    assert "Figure 7 is left out" in command("figure", 7, "--data-dir", "nowhere", status=3).stderr


@pytest.mark.slow
def test_every_figure_is_saved_as_it_is_drawn_and_draws_its_own_numbers(folder):
    assert "Table 2: distances" in command("figure", "--all").stdout
    evidence = Evidence(Workspace(folder / "datasets", folder / "results"), repeats=2)
    made = {name: make(evidence) for name, make in figures.FIGURES.items()}
    drawn = {name: each.draw() for name, each in made.items()}
    for name, figure in drawn.items():
        saved = folder / f"results/figures/figure-{name}-repeats_2.png"
        assert saved.read_bytes() == plots.render(figure)
        assert saved.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert all(axes.has_data() for axes in figure.axes)
        if made[name].shows_data:
            tiles = [image.get_array() for axes in figure.axes for image in axes.images]
            assert len({tile.tobytes() for tile in tiles if tile.std() > 0.02}) >= 6

    def plotted(name, axis):
        lines = [line for axes in drawn[name].axes for line in axes.lines if line.get_marker() != "None"]
        return {round(float(value), 6) for line in lines for value in line.get_xydata()[:, axis]}

    for name in ("6", "robustness", "noise"):
        assert {round(summarise(result).mean, 6) for result in made[name].results} <= plotted(name, 1)
    assert {round(summarise(r).difference, 6) for r in made["agreement"].results} == plotted("agreement", 0)
    traces = [each.traces for each in convergence.measured(evidence).values()]
    assert {round(np.median([t.objectives[0] for t in each]), 6) for each in traces} <= plotted("7", 1)
    changes = [
        shift.change for each in readings.measured(evidence).readings.values() for shift in each.values()
    ]
    cells = np.concatenate([axes.images[0].get_array().compressed() for axes in drawn["readings"].axes])
    assert sorted(cells) == pytest.approx(sorted(changes))


def test_a_damaged_measurement_is_taken_again_and_a_newer_one_is_left_alone(folder):
    first = command("figure", 1, "--out", "other").stdout
    path = next((folder / "other/measurements").iterdir())
    path.write_text('{"format": 1, "exa', encoding="utf-8")
    again = command("figure", 1, "--out", "other")
    assert (again.stdout, again.stderr.count("Measuring")) == (first, 1)
    path.write_text('{"format": 2}', encoding="utf-8")
    assert "Upgrade" in command("figure", 1, "--out", "other", "--force", status=1).stderr
    assert path.read_text(encoding="utf-8") == '{"format": 2}'


def test_a_mistake_is_named(bench):
    assert "Did you mean 'readings'" in bench.error("figure", "reading")
    assert "--all" in bench("figure", status=2).stderr

"""A paper of the user's own, as one YAML file."""

import json

import pytest

import euler_bench as eb

REVIEW = """\
cite: Submission 123
tables:
  - name: blocks
    title: Digits under a block
    protocols: [digits]
    preprocess: [none]
    set: {corruption: block, repeats: 2}
    vary: {level: [0.1, 0.3, 0.5]}
    methods: [crc, nn]
    published:
      crc: [90.4, [74.0, 1.5], null]
      Theirs: [99.9, 99.0, 95.2]
"""
SECOND = """\
  - {name: sizes, protocols: digits, preprocess: pca, vary: {seed: [3, 5]}, published: {nn: [80, 85]}}
"""


@pytest.fixture
def bench(bench, monkeypatch):
    bench.write("review.yaml", REVIEW)
    monkeypatch.chdir(bench.folder)
    return bench


def test_its_figures_stand_beside_a_runs_and_a_claim_is_never_tested_or_best(bench):
    cells = bench.cells("table", "review.yaml", "--add-method", "Ours=lrc")
    by_method = {name: [c for c in cells if c["method_label"] == name] for name in ("CRC", "Ours", "Theirs")}
    assert [(c["paper_mean"], c["paper_std"]) for c in by_method["CRC"]] == [
        (90.4, None),
        (74, 1.5),
        (None, None),
    ]
    assert [(c["source"], c["mean"], c["paper_mean"]) for c in by_method["Theirs"]][2] == (
        "claimed",
        None,
        95.2,
    )
    assert {each["against"] for cell in cells for each in cell["comparisons"]} == {"crc", "nn", "lrc"}
    settings = ("--set", "corruption=block", "--set", "level=0.3", "--repeats", 2, "--preprocess", "none")
    assert (
        bench.cells("run", "digits", "--method", "lrc", *settings)[0]["records"]
        == by_method["Ours"][1]["records"]
    )
    text = bench("table", "review.yaml").stdout
    assert "Theirs (claimed)" in text
    assert "99.90*" not in text
    assert text == eb.table("review.yaml")
    assert text in bench("results", "show", "table-review-blocks").stdout
    assert "verified" in bench("results", "verify", "table-review-blocks").stdout
    assert (bench.folder / "results/figures/table-review-blocks.pdf").exists()


def test_a_method_that_is_added_under_a_claims_name_gets_its_figures(bench):
    cells = [
        c
        for c in bench.cells("table", "review.yaml", "--add-method", "Theirs=lrc")
        if c["method_label"] == "Theirs"
    ]
    assert [(c["source"], c["paper_mean"]) for c in cells] == [("run", 99.9), ("run", 99), ("run", 95.2)]


def test_a_figure_goes_when_an_option_changes_its_experiment(bench):
    def figures(*options):
        return [
            (c["method"], c["paper_mean"])
            for c in bench.cells("table", "review.yaml", *options)
            if c["paper_mean"]
        ]

    assert figures("--set", "level=0.3") == [("crc", 74), ("Theirs", 99)]
    assert figures("--set", "level=0.3", "--set", "alpha=5") == [("Theirs", 99)]
    assert figures("--train-per-class", 5) == figures("--set", "corruption=pixels") == []


def test_an_option_wins_over_what_the_file_varies(bench):
    def cells(vary, *options):
        bench.write(
            "p.yaml", f"tables: {{protocols: digits, preprocess: pca, methods: crc, vary: {{{vary}}}}}"
        )
        return bench.cells("table", "p.yaml", "--repeats", 1, *options)

    (cell,) = cells("train_per_class: [5, 10]", "--train-fraction", 0.5)
    assert cell["n_train"] > 890
    assert {cell["settings"]["alpha"] for cell in cells("alpha: [1, 2]", "--set", "crc.alpha=100")} == {100}
    assert [cell["method"] for cell in cells("alpha: [1, 2]", "--method", "nn")] == ["nn"]


def test_the_plot_dashes_what_was_published_and_has_words_on_its_axis(bench):
    figure = eb.plot("review.yaml")
    assert figure.get_supxlabel() == "share of the image under a block"
    dashed = [line.get_ydata()[0] for line in figure.axes[0].lines if line.is_dashed()]
    assert dashed == [90.4, 99.9]
    bench.write("review.yaml", REVIEW + SECOND)
    with pytest.raises(eb.UserError, match="2 plots"):
        eb.plot("review.yaml")


def test_a_caption_and_a_label_reach_latex_and_several_tables_keep_theirs_apart(bench):
    options = ("--format", "latex", "--caption", "50% ≈ half", "--label", "tab:mine")
    latex = bench("table", "review.yaml", *options).stdout
    assert "\\caption{50\\% $\\approx$ half}\n\\label{tab:mine}" in latex
    assert latex == (bench.folder / "results/tables/table-review-blocks.tex").read_text(encoding="utf-8")
    bench.write("review.yaml", REVIEW + SECOND)
    latex = bench("table", "review.yaml", *options).stdout
    assert r"\label{tab:mine-review-blocks}" in latex
    assert r"\label{tab:mine-review-sizes}" in latex
    bench.write("review.yaml", REVIEW.replace("a block", "10%") + SECOND)
    assert r"\caption{$x$ (Digits under 10\%)}" in eb.table("review.yaml", "latex", caption="latex:$x$")
    assert r"\label{tab:all}" in eb.table("papers", "latex", reference=True, label="tab:all")


def test_a_tuned_method_makes_one_tabular(bench):
    options = ("--method", "crc-tuned", "--repeats", 1, "--preprocess", "pca", "--format", "tabular")
    assert bench("run", "digits", *options).stdout.count(r"\begin{tabular}") == 1


def test_paths_start_from_the_papers_folder(bench):
    bench.write("sub/own.yaml", "data: {name: digits}\nrepeats: 1\n")
    bench.write("sub/mine.py", "from sklearn.naive_bayes import GaussianNB as Mine")
    bench.write(
        "sub/p.yaml",
        "tables: {protocols: own.yaml, preprocess: pca, methods: 'mine:Mine', published: {Mine: 80}}",
    )
    (cell,) = json.loads(eb.table("sub/p.yaml", "json"))
    assert cell["difference"] == pytest.approx(cell["mean"] - 80)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("99.0, 95.2", "99.0", "Theirs has 2 figure(s), but the table has 3"),
        ("99.9,", "0.999,", "may be a fraction"),
        ("Theirs:", "CRC:", "differ only in their case"),
        ("99.9,", "199.9,", "no accuracy in %"),
        ("vary:", "vray:", "Did you mean 'vary'"),
        ("[crc, nn]", "[crc, mn]", "no method 'mn'"),
        ("repeats: 2", "level: 0.2", "both `set` and `vary`"),
        ("repeats: 2", "gamma: 2", "set: gamma: none of the methods has it"),
        ("[digits]", "[digit]", "Did you mean 'digits'"),
    ],
)
def test_a_mistake_is_named_before_any_work(bench, old, new, words):
    bench.write("review.yaml", REVIEW.replace(old, new))
    assert words in bench.error("table", "review.yaml")
    assert not bench.record_files()

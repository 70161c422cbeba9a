import pytest

from euler_bench.errors import UserError
from euler_bench.experiments.published import published_figure
from euler_bench.experiments.settings import apply_settings, parse_setting
from euler_bench.protocols.cell import Cell, grid
from euler_bench.protocols.method import built_in_method, distinct_methods, find_method
from euler_bench.protocols.protocol import PROTOCOLS, built_in_protocol, find_protocol

DATA = "data: {name: digits}\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
    return find_protocol(str(tmp_path / "mine.yaml"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DATA + "repeets: 3", "repeets: unknown key. Did you mean 'repeats'"),
        (DATA + "split: {train_per_clas: 3}", "split.train_per_clas: .*'train_per_class'"),
        (DATA + "split: {shots: [{train: 1, tset: 2}]}", "split.shots.0.tset: .*'test'"),
        ("data: {nmae: ar}", "data.nmae: .*'name'"),
        ("data: {name: coil-20}", "data.name: .*'coil20'"),
        ("dta: {name: ar}", "dta: .*'data'"),
        (DATA + "preprocess: downsampel", "Did you mean 'downsample'"),
        (DATA + "methods: [euler_src]", "Did you mean 'euler-src'"),
        (DATA + "methods: [{estimator: 'a:B', paramters: {}}]", "paramters: .*'parameters'"),
        (DATA + "methods: [{estimator: sklearn.svm.SVC}]", "module:Class"),
        (DATA + "repeats: 0", "repeats: must be greater than or equal to 1, not 0"),
        (DATA + "repeats: 1\nrepeats: 2", "line 3: found duplicate key"),
        (DATA + "split: {train_per_class: 3, train_fraction: 0.5}", "cannot be used together"),
        (DATA + "split: {shots: [{train: 1-3, test: 3-5}]}", "image 3 is in both"),
        ("data:\n\tname: ar", "line 2: .*not tabs"),
        ("data: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        ("repeats: 3", "data: this key is required"),
        ("", "holds no"),
        pytest.param(LAUGHS, "expands to over", id="aliases"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cure(tmp_path, text, words):
    with pytest.raises(UserError, match=rf"mine\.yaml.*{words}"):
        read(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    text = "label: Größe\r\ndata: {path: faces}\r\nmethods: [{estimator: 'a:B', parameters: {lambda: 1e-3}}]"
    protocol = read(tmp_path, text, encoding)
    assert protocol.label == "Größe"
    assert protocol.data.path == tmp_path / "faces"
    assert protocol.methods[0].parameters == {"lambda": 0.001}


def test_empty_keys_and_pasted_spaces_change_nothing(tmp_path):
    assert read(tmp_path, "data:\n\xa0\xa0name:\xa0digits\nnote:\nsplit:\nmethods:") == read(tmp_path, DATA)


def test_a_copied_protocol_has_the_papers_figure_until_it_is_edited(tmp_path):
    text = (PROTOCOLS.folder / "coil20.yaml").read_text(encoding="utf-8")

    def figure(text):
        return published_figure(Cell(read(tmp_path, text), "pca", built_in_method("euler-src")))

    assert figure(text)[:2] == (99.28, 0.5)
    assert figure(text.replace("train_per_class: 10", "train_per_class: 11") + "name: coil20") is None


def changed(*settings):
    methods = map(built_in_method, ["src", "euler-src"])
    cells = grid([built_in_protocol("pie")], ["pca", "downsample"], methods)
    return apply_settings(cells, dict(map(parse_setting, settings)))


@pytest.mark.parametrize(
    ("setting", "still_the_papers"),
    [
        ("alpha=0.01", [False, False, False, False]),
        ("alpha=5e-3", [True, False, True, False]),
        ("gamma=1", [True, False, True, False]),
        ("src.solver=algorithm1", [False, True, False, True]),
        ("dimensions=54", [False, False, True, True]),
        ("pixels=100", [True, True, False, False]),
        ("train-per-class=8", [False, False, False, False]),
        ("train_per_class=7", [True, True, True, True]),
    ],
)
def test_only_the_cells_that_a_setting_changes_lose_the_papers_figure(setting, still_the_papers):
    cells = changed(setting)
    assert [published_figure(cell) is not None for cell in cells] == still_the_papers
    assert [not cell.changes for cell in cells] == still_the_papers


def test_a_setting_for_one_method_wins_over_one_for_all():
    assert [cell.method.parameters["alpha"] for cell in changed("src.alpha=2", "alpha=3")] == [2, 3, 2, 3]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("gama=1", "Did you mean 'gamma'"),
        ("euler.gamma=1", "Did you mean 'euler-src.gamma'"),
        ("dimensions=0", "must be greater than 0"),
        ("dimensions=null", "needs a value"),
        ("alpha", "NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_refused(setting, words):
    with pytest.raises(UserError, match=words):
        changed(setting)


def test_a_users_method_cannot_pass_for_another():
    assert len(distinct_methods(map(find_method, ["src", "SRC"]))) == 1
    with pytest.raises(UserError, match="label 'SRC'"):
        distinct_methods(map(find_method, ["src", "mine:SRC"]))

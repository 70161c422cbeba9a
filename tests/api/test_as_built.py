"""A method scores here what it scores when it is called directly, however it is named."""

import functools
import json
import sys
import threading
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline

import euler_bench as eb

# In the order, and with the class numbers, that a method gets, so that ties fall alike.
DATA = eb.load((load_digits().images[:500] / 16, load_digits().target[:500]))
IMAGES, LABELS = DATA.images[DATA.catalogue.order], pd.factorize(DATA.labels[DATA.catalogue.order])[0]
ROWS = IMAGES.reshape(-1, 64)
PAIR = (IMAGES[:200], LABELS[:200], IMAGES[200:], LABELS[200:])


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("mine", None)


def run(methods, **options):
    return eb.run(PAIR, methods=methods, **{"preprocess": "none", "out": None} | options)


def direct(model, samples=ROWS):
    samples = samples.astype(float)
    model.fit(samples[:200], LABELS[:200])
    return pytest.approx(100 * np.mean(model.predict(samples[200:]) == LABELS[200:]))


def notes(frame, **options):
    return " ".join(eb.table(frame, **options).split())


class Plain:
    """It has no get_params."""

    def __init__(self, k=1):
        self.k = k

    def fit(self, X, y):
        self.model = KNeighborsClassifier(self.k() if callable(self.k) else int(np.sum(self.k))).fit(X, y)

    def predict(self, X):
        return self.model.predict(X)


class WithKeywords(BaseEstimator):
    neighbours = 1

    def __init__(self, **options):
        self.options = options

    def fit(self, X, y):
        self.model_ = KNeighborsClassifier(self.options.get("k", self.neighbours)).fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


@pytest.mark.parametrize("preprocess", ["pca", "downsample", "random"])
def test_every_way_of_naming_a_class_gives_one_result(preprocess):
    Path("entry.yaml").write_text("estimator: euler_bench:EulerSRC", encoding="utf-8")
    ways = ["euler-src", "euler_bench:EulerSRC", "entry.yaml", eb.EulerSRC, {"base": "euler-src"}]
    frame = run(dict(enumerate(ways)), preprocess=preprocess, set={"dimensions": 16, "pixels": 16})
    assert (frame.accuracy.nunique(), set(frame.dimensions_used)) == (1, {16})


def test_an_object_keeps_its_pca_and_a_class_named_without_one_gets_the_protocols():
    class Subclass(eb.EulerSRC):
        pass

    methods = {
        "Default": eb.SRC(),
        "Stated": eb.SRC(n_components=200),
        "Entry": {"estimator": "euler_bench:SRC", "parameters": {"n_components": 200}},
        "Search": GridSearchCV(eb.EulerSRC(), {"gamma": [1]}, cv=2),
        "Class": eb.SRC,
        "Subclass": Subclass,
        "Named": "euler-src",
    }
    frame = run(methods, preprocess="pca", set={"dimensions": 5})
    assert list(frame.accuracy) == [
        *[direct(eb.SRC())] * 3,
        direct(eb.EulerSRC(gamma=1)),
        direct(eb.SRC(n_components=5)),
        *[direct(eb.EulerSRC(n_components=5))] * 2,
    ]
    assert "PCA keeps 5 axes" in notes(frame)
    assert "Stated does the PCA that it was built with" in notes(frame)
    assert "fewer axes" not in notes(frame)


def test_a_users_n_components_is_theirs_unless_the_class_declares_a_pca():
    class Subspaces(Plain):
        takes = "images"

        def __init__(self, n_components=51):
            self.n_components = self.n_components_ = self.k = n_components

        def fit(self, X, y):
            super().fit(X.reshape(len(X), -1), y)

        def predict(self, X):
            return super().predict(X.reshape(len(X), -1))

    class Declared(Subspaces):
        own_pca = True

    frame = run(
        {"A": Subspaces, "B": Subspaces(), "C": Declared(), "D": Declared},
        preprocess="pca",
        set={"dimensions": 3},
    )
    assert list(frame.accuracy) == [direct(Plain(51))] * 3 + [direct(Plain(3))]
    assert "PCA keeps" not in notes(frame[:2])
    assert "this method takes its input whole" in notes(frame[:2])


def test_keywords_and_attributes_set_later_are_kept():
    changed = WithKeywords()
    changed.neighbours = 51
    Path("mine.py").write_text(
        "from sklearn.neighbors import KNeighborsClassifier as KNN\n"
        "class Mine(KNN):\n    def fit(self, X, y):\n        self.n_neighbors = getattr(self, 'k', 1)\n"
        "        return super().fit(X, y)\nmodel = Mine()\nmodel.k = 51",
        encoding="utf-8",
    )
    methods = {"A": WithKeywords(k=51), "B": changed, "C": make_pipeline(changed), "D": "mine:model"}
    assert list(run(methods).accuracy) == [direct(Plain(51))] * 4
    assert direct(Plain(51)) != direct(Plain(1)).expected


def test_an_earlier_fit_is_undone_where_nothing_else_is_lost_and_otherwise_refused():
    forest = RandomForestClassifier(5, warm_start=True, random_state=0)
    expected = direct(RandomForestClassifier(5, random_state=0))
    pipeline = make_pipeline(forest).fit(ROWS, LABELS)
    methods = {"A": pipeline, "B": WithKeywords().fit(ROWS, LABELS)}
    assert list(run(methods).accuracy) == [expected, direct(Plain())]
    assert forest.score(ROWS, LABELS) > 0.95, "the user's own object is left as it was"
    with pytest.raises(eb.UserError, match="fitted already, and its 'options'"):
        run([WithKeywords(k=51).fit(ROWS, LABELS)])


def test_an_annotation_need_not_be_resolvable(bench):
    bench.write(
        "mine.py", "from euler_bench import NN\ndef make(k: OnlyForCheckers = 1): return NN(n_neighbors=k)"
    )
    (cell,) = bench.cells("run", "digits", "--method", "mine:make", "--set", "k=3", "--preprocess", "pca")
    assert cell["mean"] > 90


def test_predict_is_called_unless_classify_is_declared():
    class OneAtATime(Plain):
        def classify(self, sample):
            return self.model.predict([sample])[0]

        def predict(self, X):
            return [self.classify(sample) for sample in X]

    class Shifting(Pipeline):
        def predict(self, X):
            return (super().predict(X) + 1) % 10

    class ShiftingSRC(eb.SRC):
        def predict(self, X):
            return (super().predict(X) + 1) % 10

    class Stateless:
        def fit(self, X, y=None):
            return self

        def transform(self, X):
            return X[:, :30]

    methods = {
        "A": OneAtATime(),
        "B": Shifting([("last", eb.SRC())]),
        "C": ShiftingSRC(),
        "D": Pipeline([("first", Stateless()), ("none", "passthrough"), ("last", eb.SRC())]),
        "E": {"before": [Stateless()], "estimator": eb.SRC()},
    }
    frame = run(methods)
    assert frame.accuracy[0] == direct(Plain())
    assert frame.accuracy[1:3].max() < 5
    assert list(frame.accuracy[3:]) == [direct(eb.SRC(), ROWS[:, :30])] * 2
    assert list(frame.max_gap.notna()) == [False, False, False, True, True]


@functools.cache
def triangle(number):
    return number and number + triangle(number - 1)


def test_cached_helpers_and_properties_travel():
    class Cached(Plain):
        @functools.cached_property
        def count(self):
            return triangle(9) + 6

        def fit(self, X, y):
            self.k = self.count
            super().fit(X, y)

    assert run([Cached()]).accuracy[0] == direct(Plain(51))


def test_a_module_is_used_as_the_script_left_it_or_refused():
    Path("mine.py").write_text("K = 1", encoding="utf-8")
    import mine

    class Late(Plain):
        def fit(self, X, y):
            import mine

            self.k = mine.K
            super().fit(X, y)

    mine.K = 51
    assert run([Late()]).accuracy[0] == direct(Plain(51))
    mine.lock = threading.Lock()
    for method in (Late(), Plain(lambda: mine.K)):
        with pytest.raises(eb.UserError, match="cannot be copied"):
            run([method])


def test_a_change_to_a_file_that_the_method_opens_recomputes_it_and_a_log_does_not():
    class Reads(Plain):
        def fit(self, X, y):
            self.k = np.load(Path("weights") / f"{'k'}.npy")
            with Path("log.txt").open("a", encoding="utf-8") as log:
                print("fitted", file=log)
            super().fit(X, y)

    class ReadsInC(Plain):
        def fit(self, X, y):
            with h5py.File("weights.h5") as file:
                self.k = file["k"][()]
            super().fit(X, y)

    Path("weights").mkdir()
    for k, fits in [(1, 1), (51, 2), (51, 2), (1, 2)]:
        np.save("weights/k.npy", k)
        with h5py.File("weights.h5", "w") as file:
            file["k"] = k
        assert list(run([Reads(), ReadsInC()], out="results").accuracy) == [direct(Plain(k))] * 2
        assert len(Path("log.txt").read_text(encoding="utf-8").split()) == fits


@pytest.mark.parametrize("make", [int, np.ones, lambda k: lambda: k], ids=["number", "array", "lambda"])
def test_objects_that_differ_in_a_parameter_keep_their_own_tables_and_records(make):
    for k in (1, 9, 1):
        run([Plain(make(k))], out="results")
    assert len(eb.list_runs()) == 2
    assert eb.clean_records(delete=True).empty
    assert sorted(eb.read_results().accuracy) == [direct(Plain(9)), direct(Plain(1))]


def test_a_class_declares_its_label_and_its_candidates(bench):
    bench.write(
        "mine.py",
        """from sklearn.neighbors import KNeighborsClassifier
class Mine(KNeighborsClassifier):
    label, candidates = "My method", {"n_neighbors": [150, 1]}
class Child(Mine): pass
""",
    )
    options = ("run", "digits", "--preprocess", "pca", "--repeats", 1)
    cells = bench.cells(*options, *(f"--method=mine:{name}" for name in ("Mine", "Mine-tuned", "Child")))
    assert [cell["method_label"] for cell in cells] == ["My method", "My method, tuned", "Child"]
    assert [cell["chosen"] for cell in cells] == [[], [{"n_neighbors": 1}], []]
    assert "no `candidates`" in bench.error(*options, "--method", "sklearn.svm:SVC-tuned")
    bench.write("copy.yaml", bench("list", "crc-tuned").stdout)
    copy, ours = bench.cells(*options, "--method", "Copy=copy.yaml", "--method", "crc-tuned")
    assert copy["records"] == ours["records"]


def test_times_on_different_numbers_of_threads_are_not_ranked():
    run(["nn"], out="results", jobs=1)
    frame = run(["nn", "crc"], out="results", jobs=2)
    if frame.threads.nunique() == 1:
        pytest.skip("there is one core")
    assert "different numbers of threads" in notes(frame, show="time")
    assert "*" not in notes(frame, show="time")
    assert [cell["threads"] for cell in json.loads(eb.table(frame, "json"))] == [[1], [2]]
    assert "* marks the best" in notes(run(["nn", "crc"], out="results", force=True), show="time")

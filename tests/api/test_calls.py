"""The Python calls, in this process."""

import io
import json
import threading

import numpy as np
import pandas as pd
import pytest
from generated_sets import labelled_images, write_images
from sklearn.datasets import load_digits, load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import euler_bench as eb

QUICK = {"preprocess": "pca", "repeats": 3, "jobs": 1}
IMAGES, LABELS = load_digits().images[:400] / 16, load_digits().target[:400]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def frame(out):
    methods = {"Near": "nn", "Mine": KNeighborsClassifier(15), "CRC": "crc"}
    return eb.run("digits", methods=methods, train_per_class=np.array([3, 5]), out=out, **QUICK)


def test_a_row_for_each_split_with_the_figures_that_the_command_gives(frame, out, bench):
    assert len(frame) == 3 * 2 * 3
    assert list(frame.method.unique()) == ["Near", "Mine", "CRC"]
    assert set(zip(frame.train_per_class, frame.n_train, frame.n_test, strict=True)) == {
        (3, 30, 1767),
        (5, 50, 1747),
    }
    assert (frame[["fit_seconds", "predict_seconds"]] > 0).all(axis=None)
    options = (
        "--method",
        "nn",
        "--preprocess",
        "pca",
        "--train-per-class",
        5,
        "--out",
        out,
        "--format",
        "json",
    )
    result = bench("run", "digits", "--repeats", 3, *options)
    assert "Computing" not in result.stderr
    ours = frame.query("method == 'Near' and train_per_class == 5")
    assert json.loads(result.stdout)[0]["accuracies"] == list(ours.accuracy)


def test_a_table_follows_filters_joins_renaming_and_a_csv_file(frame):
    def means(frame):
        return {(c["method_label"], c["n_train"]): c["mean"] for c in json.loads(eb.table(frame, "json"))}

    whole = means(frame)
    assert whole["Mine", 50] == pytest.approx(
        frame.query("method == 'Mine' and n_train == 50").accuracy.mean()
    )
    assert means(pd.concat([frame[frame.repeat == 3], frame])) == whole
    assert means(frame[frame.repeat == 2])["Near", 30] == frame.accuracy[1]
    assert means(frame.replace({"method": {"Mine": "Ours"}}))["Ours", 50] == whole["Mine", 50]
    reread = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
    assert list(means(reread).values()) == pytest.approx(list(whole.values()))
    with pytest.raises(eb.UserError, match="lost their records"):
        eb.compare(reread)


def test_compare_has_each_pair_once(frame):
    pairs = eb.compare(frame).query("train_per_class == 3")
    assert list(zip(pairs.method, pairs.against, strict=True)) == [
        ("Mine", "Near"),
        ("CRC", "Near"),
        ("CRC", "Mine"),
    ]
    means = frame.query("train_per_class == 3").groupby("method").accuracy.mean()
    first = pairs.iloc[0]
    assert first.difference == pytest.approx(means["Mine"] - means["Near"])
    assert first.low < first.difference < first.high < 0 < first.p <= first.p_holm < 0.05
    assert eb.compare(frame[frame.method == "CRC"]).empty


def test_stored_results_read_back_and_two_experiments_are_never_averaged(frame, out):
    stored = eb.read_results(out).set_index("record").loc[list(frame.record)]
    assert list(stored.accuracy) == list(frame.accuracy)
    (name,) = (path.stem for path in out.glob("runs/*Mine*"))
    assert eb.table(eb.read_results(out, name), stats=True) == eb.table(frame, stats=True)
    other = eb.run("digits", method={"CRC": "crc"}, train_per_class=3, seed=1, out=None, **QUICK)
    with pytest.raises(eb.UserError, match="different experiments"):
        eb.table(pd.concat([frame, other]))


def test_arrays_give_what_their_file_gives_and_none_stores_nothing(tmp_path):
    names = np.array(list("abcdefghij"))[LABELS]
    found = eb.run((IMAGES, pd.Series(names)), methods="nn", out=None, **QUICK)
    assert not list(tmp_path.iterdir())
    np.savez("set.npz", X=IMAGES, y=LABELS)
    for same in ("set.npz", eb.load("set.npz")):
        assert list(eb.run(same, methods="nn", out=None, **QUICK).accuracy) == list(found.accuracy)


def test_a_changed_array_gets_no_old_record():
    images, data = IMAGES.copy(), eb.load((IMAGES, LABELS))
    for given, array in (((images, LABELS), images), (data, data.images)):
        before = eb.run(given, methods="nn", **QUICK)
        assert list(eb.run(given, methods="nn", **QUICK).created) == list(before.created)
        array[0, 0, 0] = 0.5
        assert not set(eb.run(given, methods="nn", **QUICK).record) & set(before.record)


def test_flat_rows_are_vectors_and_four_arrays_are_a_fixed_pair():
    rows, labels = load_iris(return_X_y=True, as_frame=True)
    model = make_pipeline(Normalizer(), KNeighborsClassifier(3))
    found = eb.run((rows[::2], labels[::2], rows[1::2], labels[1::2]), methods=[model], out=None)
    assert (list(found.preprocess), list(found.n_test)) == (["pca"], [75])
    assert found.accuracy[0] == pytest.approx(
        100 * model.fit(rows[::2], labels[::2]).score(rows[1::2], labels[1::2])
    )


def test_our_classes_equal_our_methods_by_name():
    objects = {"a": eb.SRC, "b": eb.VectorRSR, "c": eb.EulerSRC, "d": eb.RSR()}
    options = {"train_per_class": 5, "repeats": 1, "out": None}
    by_name = eb.run("digits", methods=["src", "rsr", "euler-src", "rsr-regions"], **options)
    assert list(eb.run("digits", methods=objects, **options).accuracy) == list(by_name.accuracy)


def test_an_object_can_be_tuned_and_set_and_what_it_learnt_before_plays_no_part():
    forest = RandomForestClassifier(5, warm_start=True).fit(IMAGES.reshape(-1, 64), LABELS)
    tuned = {"estimator": KNeighborsClassifier(), "candidates": {"n_neighbors": range(1, 60, 50)}}
    methods = {
        "Used": forest,
        "New": RandomForestClassifier(5),
        "Tuned": tuned,
        "Set": KNeighborsClassifier(),
    }
    found = eb.run((IMAGES, LABELS), methods=methods, set={"Set.n_neighbors": 1}, out=None, **QUICK)
    used, new, tuned, fixed = found.accuracy.to_numpy().reshape(4, 3).tolist()
    assert used == new != tuned == fixed


def test_a_failure_is_an_error_that_keeps_the_other_results():
    class Broken(KNeighborsClassifier):
        def fit(self, X, y):
            raise RuntimeError("no luck")

    with pytest.raises(eb.MethodError, match="Broken failed: RuntimeError: no luck") as caught:
        eb.run("digits", methods=["nn", Broken()], **QUICK)
    assert list(caught.value.frame.method) == ["nn"] * 3
    assert "in fit" in caught.value.__notes__[0]


def test_load_gives_images_labels_and_names(tmp_path):
    images, labels = labelled_images(2, 3, (12, 10))
    write_images(tmp_path / "faces", {f"s{labels[n]}/{n}.png": image for n, image in enumerate(images)})
    data = eb.load("faces")
    np.testing.assert_allclose(data.images, images / 255, atol=1e-6)
    assert [f"{data.classes[label]}/{n}.png" for n, label in enumerate(data.labels)] == list(data.names)
    assert eb.load(tmp_path / "faces", size="6x5").images.shape == (6, 6, 5)


def test_a_sweep_and_a_named_table(tmp_path):
    found = eb.sweep("digits", {"alpha": np.array([0.01, 10])}, methods="crc", **QUICK)
    assert found.groupby("alpha").accuracy.mean().is_monotonic_decreasing
    assert list(tmp_path.glob("results/figures/sweep-digits-alpha*.pdf"))
    assert "98.71 ± 0.77" in eb.table(5, reference=True)


class Locked(KNeighborsClassifier):
    def __init__(self):
        self.lock = threading.Lock()


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("digit", {}, "Did you mean 'digits'"),
        ("digits", {"repeat": 2}, "Did you mean 'repeats'"),
        ("digits", {"preprocess": "PCA200"}, "Did you mean 'pca'"),
        ("digits", {"train_per_class": [3, 0]}, "greater than 0"),
        ("digits", {"train_per_class": [3, 4], "train_fraction": 0.5}, "sizes once"),
        ("digits", {"methods": [Normalizer()]}, "no classifier"),
        ("digits", {"methods": [Locked()]}, "inside fit"),
        ("digits", {"methods": [KNeighborsClassifier(1), KNeighborsClassifier(2)]}, "Two methods"),
        (IMAGES, {}, r"as \(X, y\)"),
        ((IMAGES, LABELS[1:]), {}, "for each label"),
        ((IMAGES, IMAGES, LABELS, LABELS), {}, "X_train"),
        (([IMAGES[0], IMAGES[1, :4]], [0, 1]), {}, "of one size"),
        ((IMAGES * np.nan, LABELS), {}, "NaN"),
        ((IMAGES[:3], ["a", None, "b"]), {}, "sample 2"),
    ],
)
def test_a_mistake_is_named(data, options, words):
    with pytest.raises(eb.UserError, match=words):
        eb.run(data, **options)


def test_methods_on_other_splits_are_said_to_be_uncompared(frame):
    first = frame["method"][0]
    uneven = frame[(frame["repeat"] > 1) | (frame["method"] != first)]
    assert "Not compared" in " ".join(eb.table(uneven).split())
    assert "compared" not in eb.table(frame)
    with pytest.warns(UserWarning, match="splits differ"):
        eb.compare(uneven)


def test_a_run_with_no_table_reads_back_too(tmp_path):
    options = {
        "preprocess": "pca",
        "repeats": 2,
        "out": tmp_path,
        "set": {"corruption": "block", "level": 0.1},
    }
    eb.run("digits", method="crc", **options)
    mistakes = eb.analyse_errors("digits", method="nn", **options)
    frame = eb.read_results(tmp_path, next(tmp_path.glob("errors/*")).name)
    assert list(frame.accuracy) == pytest.approx(100 * mistakes.predictions.groupby("repeat").correct.mean())
    assert set(zip(frame.corruption, frame.level, strict=True)) == {("block", 0.1)}

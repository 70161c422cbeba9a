"""`export`, and predictions that come back."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from generated_sets import labelled_images
from sklearn.neighbors import KNeighborsClassifier

import euler_bench as eb

FEW = ("--repeats", 2, "--train-per-class", "3,5")


def nearest(X_train, y_train, X_test):
    return np.ravel(y_train)[np.linalg.norm(X_test[:, None] - X_train, axis=2).argmin(axis=1)]


def read_splits(path):
    if path.suffix == ".mat":
        return list(np.atleast_1d(scipy.io.loadmat(path, simplify_cells=True)["splits"]))
    with np.load(path) as file:
        fields = ("train", "test", "X_train", "y_train", "X_test", "y_test")
        return [{"id": each, **{name: file[f"{each}.{name}"] for name in fields}} for each in file["ids"]]


def answers(path):
    return {s["id"]: nearest(s["X_train"], s["y_train"], s["X_test"]) for s in read_splits(path)}


@pytest.mark.parametrize(("exported", "saved"), [("mat", "mat"), ("npz", "npz"), ("mat", "npz")])
def test_a_method_that_ran_elsewhere_equals_the_same_method_here(bench, exported, saved):
    bench("export", "digits", "--to", f"digits.{exported}", *FEW)
    given = answers(bench.folder / f"digits.{exported}")
    assert len(given) == 8
    if saved == "mat":
        scipy.io.savemat(bench.folder / "p.mat", {"predictions": given})
    else:
        np.savez(bench.folder / "p.npz", **given)
    here = "sklearn.neighbors:NearestCentroid"
    bench.write("one.yaml", "estimator: sklearn.neighbors:KNeighborsClassifier\nparameters: {n_neighbors: 1}")
    cells = bench.cells(
        "run", "digits", "--method", "one.yaml", "--method", f"Theirs=p.{saved}", "--method", here, *FEW
    )
    for ours, theirs, _ in zip(cells[::3], cells[1::3], cells[2::3], strict=True):
        assert theirs["accuracies"] == pytest.approx(ours["accuracies"], abs=0.2)  # ties
        assert theirs["comparisons"][1]["p"] == pytest.approx(ours["comparisons"][1]["p"], abs=0.05)
        assert (theirs["method_label"], theirs["fit_seconds"]) == ("Theirs", None)


@pytest.mark.parametrize(("suffix", "first"), [("mat", 1), ("npz", 0)])
def test_indices_labels_and_images_are_those_of_the_run(tmp_path, suffix, first):
    images, labels = labelled_images(3, 6, (12, 10))
    options = {"preprocess": "none", "repeats": 1, "train_per_class": 2}
    eb.export((images, labels), path := tmp_path / f"set.{suffix}", **options)
    record = eb.run((images, labels), methods="nn", out=None, jobs=1, **options)["record"][0].record
    (split,) = read_splits(path)
    assert (list(split["train"] - first), list(split["test"] - first)) == (record.train, record.test)
    assert list(split["y_test"] - first) == record.truth
    samples = np.moveaxis(scipy.io.loadmat(path)["samples"], 2, 0) if first else np.load(path)["samples"]
    np.testing.assert_allclose(samples, images / 255, atol=1e-6)
    np.testing.assert_allclose(split["X_test"], samples[record.test].reshape(12, -1))


def test_ids_stay_as_users_files_have_them(tmp_path):
    eb.export("digits", tmp_path / "d.npz", repeats=1, preprocess="pca")
    assert list(answers(tmp_path / "d.npz")) == ["npz_d8ab7b8e_cc5aa0d1_de5e6c"]


def test_a_corrupted_protocol_exports_no_clean_test_image(tmp_path):
    options = {"repeats": 1, "preprocess": "none", "set": {"corruption": "pixels", "level": 0.5}}
    eb.export("digits", tmp_path / "d.npz", **options)
    assert "samples" not in np.load(tmp_path / "d.npz")
    np.savez(tmp_path / "p.npz", **answers(tmp_path / "d.npz"))
    frame = eb.run(
        "digits", methods=[tmp_path / "p.npz", KNeighborsClassifier(1)], out=None, jobs=1, **options
    )
    assert frame["accuracy"][0] == frame["accuracy"][1] < 80


def test_other_predictions_are_refused_with_the_cause_and_an_edit_is_seen(tmp_path):
    options = {"repeats": 2, "preprocess": "pca"}
    eb.export("digits", tmp_path / "d.npz", **options)
    given = answers(tmp_path / "d.npz")

    def run(predictions, data="digits", **changes):
        np.savez(tmp_path / "p.npz", **predictions)
        return eb.run(data, methods=tmp_path / "p.npz", out=tmp_path, **options | changes)["accuracy"].mean()

    def changed(edit):
        return {name: edit(labels) for name, labels in given.items()}

    assert run(given) > 90 > 15 > run(changed(np.zeros_like))
    for words, predictions, changes in [
        ("other splits", given, {"seed": 1}),
        ("other splits", given, {"repeats": 3}),
        ("another preprocessing", given, {"set": {"dimensions": 9}}),
        ("other data", given, {"data": labelled_images(3, 6, (8, 8))}),
        ("1496 labels, but", changed(lambda labels: labels[1:]), {}),
        ("holds 10, which is no label", changed(lambda labels: labels + 1), {}),
        ("holds nan", changed(lambda labels: labels * np.nan), {}),
        ("not a vector", changed(lambda labels: np.eye(10)[labels]), {}),
        ("no predictions under the id", {"predictions": next(iter(given.values()))}, {}),
    ]:
        with pytest.raises(eb.UserError, match=words):
            run(predictions, **changes)


def test_an_export_replaces_no_other_file(bench):
    images, labels = labelled_images(3, 6, (8, 8))
    np.savez(bench.folder / "mine.npz", X=images, y=labels)
    export = ("export", "--data", "mine.npz", "--repeats", 1, "--to")
    assert "the data itself" in bench.error(*export, "mine.npz", "--force")
    for _ in range(2):
        bench(*export, "out.mat")
    assert "--force" in bench.error(*export, "out.mat", "--seed", 1)
    bench(*export, "out.mat", "--seed", 1, "--force")
    assert ".mat or .npz" in bench.error(*export, "out.csv")


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_the_example_script_in_octave_predicts_as_crc_does(bench):
    bench("export", "digits", "--to", "orl.mat", *FEW)
    script = shutil.copy(Path(__file__).parents[2] / "examples/crc_in_matlab.m", bench.folder)
    subprocess.run(["octave-cli", "--norc", script], cwd=bench.folder, check=True, capture_output=True)
    cells = bench.cells("run", "digits", "--method", "crc", "--add-method", "Theirs=predictions.mat", *FEW)
    assert [cell["accuracies"] for cell in cells[::2]] == [cell["accuracies"] for cell in cells[1::2]]


def test_of_a_whole_workspace_only_the_predictions_count(tmp_path):
    options = {"repeats": 1, "preprocess": "pca"}
    eb.export("digits", tmp_path / "d.mat", **options)
    given = answers(tmp_path / "d.mat")
    truth = {split["id"]: split["y_test"] for split in np.atleast_1d(read_splits(tmp_path / "d.mat"))}
    scipy.io.savemat(tmp_path / "p.mat", {"predictions": given, "truth": truth})
    assert 90 < eb.run("digits", methods=tmp_path / "p.mat", out=None, **options)["accuracy"][0] < 100
    scipy.io.savemat(tmp_path / "p.mat", {"mine": given, "truth": truth})
    with pytest.raises(eb.UserError, match="two entries for one split"):
        eb.run("digits", methods=tmp_path / "p.mat", out=None, **options)

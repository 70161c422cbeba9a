import csv
from collections import Counter

import numpy as np
import pytest
from generated_sets import ar_files, class_images, write_images
from PIL import Image
from sklearn.metrics import confusion_matrix

import euler_bench as eb
from euler_bench.api import error_analysis


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def faces_with_an_impostor():
    """The last picture of `=ann` is one of bob."""
    files = {
        f"{part}/{who}/{n}.png": image
        for label, who in enumerate(["=ann", "bob", "cy"])
        for n, image in enumerate(class_images(label, 6, (24, 20)))
        for part in ["train" if n < 4 else "test"]
    }
    return files | {"test/=ann/5.png": class_images(1, 7, (24, 20))[6]}


def test_a_planted_error_is_found_in_every_table_and_shown_beside_the_class_chosen(bench, monkeypatch):
    files = faces_with_an_impostor()
    write_images(bench.folder / "faces", files)
    text = bench("errors", "--data", "faces", "--method", "nn", "--preprocess", "none").stdout
    assert [line.split()[2:] for line in text.splitlines() if line.startswith("nn, none")] == [
        ["1", "6", "83.33"],
        ["=ann", "1", "of", "2", "50.00", "bob", "(1)"],
    ]
    (folder,) = (bench.folder / "results/errors").iterdir()
    (wrong,) = [row for row in rows(folder / "predictions.csv") if row["correct"] == "False"]
    assert (wrong["label"], wrong["prediction"]) == ("'=ann", "bob")
    assert wrong["file"].endswith("test/=ann/5.png")
    matrix = [list(row.values()) for row in rows(folder / "confusion-nn-none.csv")]
    assert matrix == [["'=ann", "1", "1", "0"], ["bob", "0", "2", "0"], ["cy", "0", "0", "2"]]
    assert Image.open(folder / "misclassified-nn-none.png").width > 1000

    sheets, draw = [], error_analysis.draw_mistakes
    monkeypatch.setattr(
        error_analysis, "draw_mistakes", lambda *args: sheets.append(draw(*args)) or sheets[0]
    )
    eb.analyse_errors(bench.folder / "faces", methods="nn", preprocess="none", out=bench.folder / "results")
    above, below = (sheets[0].axes[place] for place in (0, 8))
    assert (above.get_xlabel(), below.get_xlabel()) == ("=ann", "bob")
    pixels = [np.round(255 * axes.images[0].get_array()) for axes in (above, below)]
    assert np.array_equal(pixels[0], files["test/=ann/5.png"])
    assert any(np.array_equal(pixels[1], files[f"train/bob/{n}.png"]) for n in range(4))


def test_the_tables_agree_with_the_run_and_with_scikit_learn(tmp_path):
    options = {"methods": ["nn", "crc"], "preprocess": "pca", "repeats": 2, "out": tmp_path, "jobs": 1}
    errors, frame = eb.analyse_errors("digits", **options), eb.run("digits", **options)
    assert errors.conditions.empty
    for method, splits in frame.groupby("method"):
        own = errors.predictions[errors.predictions["method"] == method]
        assert 100 * own["correct"].mean() == pytest.approx(splits["accuracy"].mean())
        expected = confusion_matrix(own["label"], own["prediction"])
        assert np.array_equal(errors.confusion.xs(method, level="method"), expected)
        classes = errors.classes[errors.classes["method"] == method]
        assert list(classes["accuracy"]) == pytest.approx(sorted(100 * expected.diagonal() / expected.sum(1)))
        worst = classes.iloc[0]
        answers = Counter(own["prediction"][(own["label"] == worst["label"]) & ~own["correct"]])
        assert answers[worst["taken_for"]] == worst["times"] == max(answers.values())


def test_accuracy_by_condition_finds_the_one_that_is_ruined(bench):
    files = ar_files()
    for shot in (24, 25, 26):  # scarves, second sitting
        files[f"AR/AR001-{shot}.tif"] = files[f"AR/AR002-{shot}.tif"] // 2 * 2
    write_images(bench.folder / "datasets/ar", files)
    data = "data: {name: ar, classes: 4, per_class: 26}\n"
    bench.write("mine.yaml", data + "split: {shots: [{train: 1-7, test: 8-26}]}\npreprocess: none")
    text = bench("errors", "mine.yaml", "--method", "nn").stdout.splitlines()
    assert text[2].split()[3:] == ["plain", "scarf", "sunglasses", "sitting", "1", "sitting", "2"]
    assert text[4].split()[5:] == ["100.00", "87.50", "100.00", "100.00", "94.23"]


def test_vectors_have_no_sheet_and_an_empty_code_is_no_class(tmp_path):
    X, y = np.eye(6).repeat(4, 0) + 0.01, np.arange(6).repeat(4)
    errors = eb.analyse_errors((X, y), methods="src", set={"alpha": 9}, repeats=1, out=tmp_path, jobs=1)
    assert set(errors.predictions["prediction"]) == {"(none)"}
    assert list(errors.confusion["(none)"]) == [2] * 6
    assert not list(tmp_path.glob("errors/*/misclassified*"))


def test_a_mistake_is_named(bench):
    assert "one training size" in bench.error("errors", "digits", "--train-per-class", "3,4")
    assert "fetch" in bench("errors", "orl", status=3).stderr

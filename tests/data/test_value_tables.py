"""CSV files of pixels or features."""

import gzip

import numpy as np
import pandas as pd
import pytest
from generated_sets import labelled_images, write_images
from sklearn.datasets import load_digits, load_iris

import euler_bench as eb

IMAGES, LABELS = labelled_images(3, 6, (16, 16))
PIXELS = pd.DataFrame(IMAGES.reshape(18, -1))
NAMED = PIXELS.add_prefix("pixel")
WORDS = np.array(["ant", "big bee", "cow"])[LABELS - 1]
BARE = {"header": False, "index": False}


def first(frame, labels, name="label"):
    return pd.concat([pd.Series(labels, name=name), frame], axis=1)


TABLES = {
    "first": first(PIXELS, LABELS).to_csv(**BARE),
    "last": PIXELS.assign(y=LABELS).to_csv(**BARE),
    "words": first(PIXELS, WORDS).to_csv(**BARE),
    "bare index": PIXELS.assign(y=LABELS).to_csv(header=False),
    "kaggle": first(NAMED, LABELS).to_csv(index=False),
    "pandas": PIXELS.assign(who=WORDS).to_csv(),
    "numbered": pd.DataFrame(np.c_[PIXELS, LABELS]).to_csv(index=False),
    "floats": pd.DataFrame(np.c_[LABELS, PIXELS / 255]).to_csv(**BARE, float_format="%.18e"),
    "spreadsheet": "\ufeffMy faces;;\r\n"
    + (NAMED / 255).assign(Class=WORDS).to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    + ";;\r\n",
    "tabs": first(PIXELS, LABELS).to_csv(**BARE, sep="\t") + "\n",
    "trailing": first(PIXELS, LABELS).to_csv(**BARE, lineterminator=",\n"),
    "packed": pd.DataFrame(
        {"emotion": LABELS, "pixels": [" ".join(map(str, row)) for row in PIXELS.to_numpy()]}
    ).to_csv(index=False),
}


def read(tmp_path, text, **options):
    (tmp_path / "set.csv").write_bytes(text.encode())
    return eb.load(tmp_path / "set.csv", **options)


@pytest.mark.parametrize("form", TABLES)
def test_every_form_gives_the_images_and_their_labels(tmp_path, form):
    dataset = read(tmp_path, TABLES[form])
    np.testing.assert_allclose(dataset.images, IMAGES / 255, atol=1e-7)
    assert (dataset.labels + 1).tolist() == LABELS.tolist()


def test_real_tables_compressed_split_or_without_labels(tmp_path):
    X, y = load_digits(return_X_y=True)
    (tmp_path / "digits.csv.gz").write_bytes(gzip.compress(pd.DataFrame(np.c_[X, y]).to_csv(**BARE).encode()))
    assert eb.load(tmp_path / "digits.csv.gz").labels.tolist() == y.tolist()
    iris = load_iris(as_frame=True)
    frame = iris.data.assign(species=iris.target_names[iris.target], Usage=["Training", "PublicTest"] * 75)
    dataset = read(tmp_path, frame.to_csv(index_label="Id"), vectors=True)
    assert np.array_equal(dataset.samples, iris.data)
    assert dataset.catalogue.fixed_train.tolist() == [True, False] * 75
    assert (read(tmp_path, PIXELS.to_csv(**BARE), per_class=6).labels + 1).tolist() == LABELS.tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TABLES["kaggle"].replace("\n2,", "\n2,x", 1), "line 8: column 2 holds 'x"),
        (TABLES["first"] + "3,1,2\n", "line 19: column 4 is empty"),
        (TABLES["first"] * 2 + TABLES["first"].replace("\n", ",7\n"), "line 37"),
        (TABLES["words"].replace("cow", "", 1), "sample 13"),
        ((PIXELS / 255).to_csv(**BARE), "neither its first column nor its last"),
        (pd.DataFrame(np.c_[LABELS, PIXELS[[0, 1]], LABELS % 2]).to_csv(**BARE), "column 1, 4"),
    ],
    ids=range(6),
)
def test_faults_are_named(tmp_path, text, words):
    with pytest.raises(eb.UserError, match=words):
        read(tmp_path, text)


@pytest.mark.parametrize(("heading", "kind"), [("isTest", int), ("is_train", bool), ("test", float)])
def test_a_column_of_yes_and_no_makes_a_pair(tmp_path, heading, kind):
    train = np.arange(18) % 3 > 0
    flags = {heading: (train if "train" in heading else ~train).astype(kind)}
    write_images(tmp_path, {f"{n}.png": image for n, image in enumerate(IMAGES)})
    for frame in (NAMED, pd.DataFrame({"file": [f"{n}.png" for n in range(18)]})):
        frame.assign(label=LABELS, **flags).to_csv(tmp_path / "set.csv", index=False)
        data = eb.load(tmp_path / "set.csv")
        assert (data.images.shape, data.catalogue.fixed_train.tolist()) == (IMAGES.shape, train.tolist())


def test_smooth_histograms_of_a_grid_are_not_taken_for_images(tmp_path):
    NAMED.div(NAMED.sum(axis=1), axis=0).assign(label=LABELS).to_csv(tmp_path / "set.csv", index=False)
    with pytest.raises(eb.UserError, match="--vectors"):
        eb.load(tmp_path / "set.csv")

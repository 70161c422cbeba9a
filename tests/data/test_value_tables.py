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
    "trailing": first(PIXELS, LABELS).to_csv(**BARE, lineterminator="\n").replace("\n", ",\n"),
    "R's write.table": NAMED.assign(kind=LABELS)
    .set_axis(range(1, 19))
    .to_csv(index_label=False, sep=" ", quoting=2),
    "R's X": NAMED.assign(label=LABELS).set_axis(np.arange(18) * 7 % 50).to_csv(index_label="X"),
    "a shuffled index": PIXELS.assign(y=LABELS).set_axis(np.arange(18) * 7 % 18).to_csv(header=False),
    "a repeated index": NAMED.assign(label=LABELS).set_axis(np.arange(18) % 9).to_csv(),
    "saved twice": first(first(NAMED, LABELS), range(18), "Unnamed: 0").to_csv(),
    "a word, then numbers": first(PIXELS.rename(columns=lambda n: n + 1), WORDS, "Letter").to_csv(
        index=False
    ),
    "wavelengths": first(PIXELS.rename(columns=lambda n: 400 + 2.5 * n), WORDS, "kind").to_csv(index=False),
    "spaces": "".join(
        f"{c:3} " + " ".join(f"{x:4}" for x in row) + " \n"
        for c, row in zip(LABELS, PIXELS.to_numpy(), strict=True)
    ),
    "labels that look alike": NAMED.assign(label=np.array(["1.1", "1.10", "1.100"])[LABELS - 1]).to_csv(),
    "labels that look missing": NAMED.assign(label=np.array(["NA", "None", "other"])[LABELS - 1]).to_csv(),
    "a second column of labels": NAMED.assign(target=LABELS + 4, label=WORDS).to_csv(),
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
        (TABLES["kaggle"].replace("\n2,", "\n2,x", 1), "line 8: column pixel0 holds 'x"),
        (TABLES["first"] + "3,1,2\n", "line 19: column 4 is empty"),
        (TABLES["first"] * 2 + TABLES["first"].replace("\n", ",7\n"), "line 37"),
        (TABLES["words"].replace("cow", "", 1), "line 13 has no label"),
        ((PIXELS / 255).to_csv(**BARE), "neither its first column nor its last"),
        (
            pd.DataFrame(np.c_[LABELS, PIXELS[[0, 1]], LABELS % 2]).to_csv(**BARE),
            "column 1 .*3 different values: 1, 2, 3.*column 4 .*2 different",
        ),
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


@pytest.mark.parametrize(
    "name", ["set.txt", "set.data", "set.tes", "set", "folder/set.data", "folder.zip/set.txt"]
)
def test_text_is_read_whatever_its_suffix(tmp_path, name):
    folder, _, file = name.rpartition("/")
    files = {
        file: TABLES["last"].encode(),
        "Index": b"Index of set\n02 Dec 1996 105 Index\n",
        "set.names": b"A set",
    }
    write_images(tmp_path / folder, files)
    assert (eb.load(tmp_path / (folder or file)).labels + 1).tolist() == LABELS.tolist()


@pytest.mark.parametrize(
    "content", [b"1 1:0.5 3:1 4:2\n2 2:1 3:4\n", b"% x\n@RELATION a\n@data\n1,2\n", b"PAR1\xff\0"]
)
def test_other_formats_are_pointed_to_python(tmp_path, refusal, content):
    (tmp_path / "set.txt").write_bytes(content)
    assert "euler_bench.run((X, y))" in refusal("set.txt")


def test_a_number_that_is_a_heading_and_a_place_is_asked_about(tmp_path):
    text = pd.DataFrame(np.c_[LABELS, LABELS % 2, PIXELS]).to_csv(index=False)
    with pytest.raises(eb.UserError, match=r"column 1st .* 3 different.*column 2nd .* 2 different"):
        read(tmp_path, text, label_column=1, vectors=True)
    for name, classes in [("1st", 3), ("2nd", 2), (0, 3)]:
        assert len(read(tmp_path, text, label_column=name, vectors=True).classes) == classes


def test_a_first_column_of_distinct_whole_numbers_is_asked_about(tmp_path):
    X, y = load_iris(return_X_y=True)
    text = pd.DataFrame(X).set_axis(np.arange(150) ** 2).assign(y=y).to_csv(header=False)
    with pytest.raises(eb.UserError, match=r"--skip-columns 1 .*--skip-columns none"):
        read(tmp_path, text, vectors=True)
    np.testing.assert_array_equal(read(tmp_path, text, vectors=True, skip_columns="1").samples, X)
    assert read(tmp_path, text, vectors=True, skip_columns="none").samples.shape == (150, 5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n" + "0.5,1.5,x\n0.7,2.5,y\n" * 3, "one heading fewer"),
        ("0,1,2\n" + "5,3,1\n7,4,2\n" * 3, "a header or a sample"),
        ("a,label\n" + "0.5,1\n0.7,2\n" * 3 + "0.1,NA\n", "line 8 has no label"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, words):
    with pytest.raises(eb.UserError, match=words):
        read(tmp_path, text, vectors=True)


def test_one_feature_will_do(tmp_path):
    values = np.linspace(1, 2, 18)[:, None]
    np.savez(tmp_path / "set", X=values, y=LABELS)
    table = read(tmp_path, pd.DataFrame({"a": values[:, 0], "b": WORDS}).to_csv(**BARE), vectors=True)
    for data in (table, eb.load(tmp_path / "set.npz", vectors=True), eb.load((values, LABELS))):
        np.testing.assert_allclose(data.samples, values)


DIGITS = pd.DataFrame(load_digits().data[:300].astype(int)).add_prefix("p")
CLASSES = load_digits().target[:300]


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (DIGITS, "it may hold no labels"),
        (DIGITS.join(pd.get_dummies(CLASSES % 3, prefix="is", dtype=int)), "it may hold no labels"),
        (first(DIGITS, ["f", "m"] * 150, "sex").assign(digit=CLASSES), "column sex .*column digit"),
        (DIGITS.assign(y=CLASSES * 2, label=CLASSES), "column y has one value for each class"),
    ],
    ids=["no labels", "one-hot", "a feature in words", "a code"],
)
def test_a_column_that_only_might_hold_the_labels_is_asked_about(tmp_path, frame, words):
    with pytest.raises(eb.UserError, match=words):
        read(tmp_path, frame.to_csv(index=False), vectors=True)


def test_labels_that_were_not_declared_are_named_and_ids_are_no_features(tmp_path):
    frame = DIGITS.assign(subject_id=np.arange(300) // 3, digit=CLASSES)
    data = read(tmp_path, frame.to_csv(index=False), vectors=True, label_column="digit")
    assert (data.samples.shape, data.catalogue.notes) == ((300, 64), ("Not used: column subject_id.",))
    data = read(tmp_path, DIGITS.assign(y=CLASSES).to_csv(**BARE), vectors=True)
    assert data.catalogue.notes == ("The labels are column 65.",)


def test_a_negative_place_counts_from_the_end(tmp_path):
    text = pd.DataFrame(np.c_[DIGITS, CLASSES]).to_csv(index=False)
    assert read(tmp_path, text, vectors=True, label_column=-1).labels.tolist() == CLASSES.tolist()

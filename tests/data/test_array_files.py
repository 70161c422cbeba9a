""".mat and .npz files."""

import json

import h5py
import numpy as np
import pytest
import scipy.sparse
from generated_sets import column_major, labelled_images, write_images, write_mat

from euler_bench.data import limits
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec

IMAGES, LABELS = labelled_images(3, 5, (16, 16))
ROWS, COLUMNS = IMAGES.reshape(15, -1), column_major(IMAGES)
WORDS = np.array(["ant", "beetle", "cow"])[LABELS - 1]
ONE_HOT = np.eye(3)[LABELS - 1]


def write_v73(path, **variables):
    """As MATLAB writes it: a header block, axes reversed, text as UTF-16 codes, cells as references."""

    def store(name, value):
        if value.dtype == object:
            cells = [store(f"#refs#/{name}{n}", np.asarray(cell)).ref for n, cell in enumerate(value)]
            node, kind = file.create_dataset(name, data=[cells], dtype=h5py.ref_dtype), "cell"
        elif value.dtype.kind == "U":
            codes = [[ord(letter) for letter in str(text).ljust(6)] for text in np.atleast_1d(value)]
            node, kind = file.create_dataset(name, data=np.array(codes, np.uint16).T), "char"
        else:
            node, kind = file.create_dataset(name, data=np.atleast_2d(value).T), "double"
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            store(name, value)


def write(folder, form, variables):
    path = folder / ("set.npz" if form == "npz" else "set.mat")
    {"npz": np.savez, "v5": write_mat, "v7.3": write_v73}[form](path, **variables)
    return path


def cells(items):
    array = np.empty(len(items), object)
    array[:] = list(items)
    return array


def read(path, **options):
    return load(DataSpec(path=path, **options), path)


MATLAB_FORMS = [
    ({"fea": COLUMNS, "gnd": LABELS[:, None]}, {}),
    ({"X": COLUMNS.T / 255, "Y": LABELS - 1.0, "k": np.array(3)}, {}),
    ({"faces": IMAGES.transpose(1, 2, 0).astype(float), "id": WORDS}, {}),
    ({"Y": COLUMNS.T, "H": ONE_HOT.T}, {}),
    ({"data": cells(IMAGES), "label": cells(WORDS)}, {}),
    ({"fea": ROWS, "gnd": LABELS, "isTest": LABELS % 2}, {"pixel_order": "row"}),
    (
        {"a": COLUMNS, "b": ROWS, "c": LABELS, "d": LABELS % 2},
        {"samples_variable": "a", "labels_variable": "c"},
    ),
]
OTHER_FORMS = [
    ("v5", {"set": {"X": COLUMNS, "y": LABELS}}, {}),
    ("v5", {"fea": scipy.sparse.csc_matrix(COLUMNS / 255), "gnd": LABELS}, {}),
    ("npz", {"X": ROWS, "y": WORDS, "classes": np.unique(WORDS)}, {}),
    ("npz", {"arr_0": (IMAGES / 255).astype("f4"), "arr_1": ONE_HOT}, {}),
    ("npz", {"images": IMAGES[..., None].astype("u2") * 257, "labels": WORDS.astype("S")}, {}),
    ("npz", {"x": np.stack([IMAGES] * 3, axis=3), "y": LABELS}, {}),
    ("npz", {"x": np.stack([IMAGES] * 3, axis=1) / 255, "y": LABELS}, {}),
    ("npz", {"x": IMAGES / 127.5 - 1, "y": LABELS}, {"pixel_range": (-1, 1)}),
]


@pytest.mark.parametrize(
    ("form", "variables", "options"),
    [(form, *case) for form in ("v5", "v7.3") for case in MATLAB_FORMS] + OTHER_FORMS,
)
def test_every_form_has_the_fingerprint_of_the_image_files(tmp_path, form, variables, options):
    files = write_images(tmp_path / "files", {f"{WORDS[n]}/{n}.png": IMAGES[n] for n in range(15)})
    dataset = read(write(tmp_path, form, variables), **options)
    np.testing.assert_allclose(dataset.samples, IMAGES / 255, atol=1e-7)
    assert dataset.catalogue.fingerprint == read(files).catalogue.fingerprint


@pytest.mark.parametrize("seed", range(5))
def test_order_ignores_row_order_scale_and_transposition(tmp_path, seed):
    images, labels = labelled_images(3, 9, (22, 18), seed)
    shuffle = np.random.default_rng(seed).permutation(len(labels))
    first = read(write(tmp_path, "npz", {"x": images, "y": labels}), size=(9, 9))
    turned = {"x": images[shuffle].transpose(0, 2, 1) / 255, "y": 9 - labels[shuffle]}
    second = read(write(tmp_path, "v5", turned), size=(9, 9))
    assert shuffle[second.catalogue.order].tolist() == first.catalogue.order.tolist()


def test_the_same_images_in_two_forms_give_the_same_table(tmp_path, command):
    images = np.clip(IMAGES + np.random.default_rng(0).normal(0, 150, IMAGES.shape), 0, 255).astype(np.uint8)
    folder = write_images(tmp_path / "files", {f"{WORDS[n]}/{n}.png": images[n] for n in range(15)})
    array = write(tmp_path, "v5", {"X": images[::-1].reshape(15, -1) / 255, "Y": 7 - LABELS[::-1]})
    tables = []
    for path in (folder, array):
        result = command(
            "run", "--data", path, "--train-per-class", 2, "--method", "nn", "--format", "json", "--jobs", 1
        )
        tables.append([cell["accuracies"] for cell in json.loads(result.stdout)])
    assert tables[0] == tables[1]
    assert len(set(tables[0][0])) > 1, "the splits must matter"


@pytest.mark.parametrize(
    "names",
    [
        ("X_train", "y_train", "X_test", "y_test"),
        ("NewTrain_DAT", "trainlabels", "NewTest_DAT", "testlabels"),
        ("Xtr", "Ytr", "Xte", "Yte"),
        ("tr_dat", "trls", "tt_dat", "ttls"),
        ("a", "b", "c", "d"),
    ],
)
def test_a_pair_of_variables_is_a_fixed_split(tmp_path, names):
    test = np.arange(15) % 5 == 0
    values = (COLUMNS[~test], LABELS[~test], COLUMNS[test], LABELS[test])
    keys = ("samples_variable", "labels_variable", "test_samples_variable", "test_labels_variable")
    options = dict(zip(keys, names, strict=True)) if names[0] == "a" else {}
    dataset = read(write(tmp_path, "v5", dict(zip(names, values, strict=True))), **options)
    np.testing.assert_allclose(dataset.samples[~dataset.catalogue.fixed_train], IMAGES[test] / 255, atol=1e-7)
    assert dataset.catalogue.labels[~dataset.catalogue.fixed_train].tolist() == [0, 1, 2]


@pytest.mark.parametrize("shape", [(30, 20), (36, 25)])  # 36 × 25 is also 30 × 30
@pytest.mark.parametrize("flatten", [column_major, lambda images: images.reshape(len(images), -1)])
def test_oblong_images_need_their_shape_and_then_come_out_upright(tmp_path, refusal, shape, flatten):
    images, labels = labelled_images(3, 4, shape)
    path = write(tmp_path, "v5", {"X": flatten(images), "Y": labels})
    message = refusal(path)
    assert "--image-shape" in message and "--vectors" in message and "{}x{}".format(*shape) in message
    np.testing.assert_allclose(read(path, image_shape=shape).samples, images / 255, atol=1e-7)
    assert "makes 100" in refusal(path, "--image-shape", "10x10")


def test_vectors_keep_their_values(tmp_path, command):
    features = np.random.default_rng(0).normal(0, 1e3, (15, 7))
    path = write(tmp_path, "npz", {"X": features, "y": LABELS})
    np.testing.assert_array_equal(read(path, vectors=True).samples, features)
    assert "7 features" in command("data", "check", path, "--vectors").stdout


def test_sample_axis_settles_a_square_matrix(tmp_path, refusal):
    features = np.arange(225.0).reshape(15, 15)
    path = write(tmp_path, "npz", {"X": features, "y": LABELS})
    assert "--sample-axis" in refusal(path, "--vectors")
    np.testing.assert_array_equal(read(path, vectors=True, sample_axis="last").samples, features.T)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"a": ROWS, "b": ROWS, "y": LABELS}, ["a or b", "--samples-variable"]),
        ({"X": ROWS, "p": LABELS, "q": LABELS}, ["p or q", "--labels-variable"]),
        ({"X": ROWS}, ["no labels", "X (15×256)"]),
        ({"X": ROWS, "y": LABELS[1:], "age": LABELS}, ["y (14)", "one label for each"]),
        ({"X": ROWS, "y": WORDS.astype(object)}, ["y is pickled", "astype"]),
        ({"X": ROWS, "y": np.where(np.arange(15) == 4, np.nan, LABELS)}, ["y", "NaN", "sample 5"]),
        ({"X": np.where(np.arange(15)[:, None] == 2, np.inf, ROWS), "y": LABELS}, ["infinity", "sample 3"]),
        ({"X": ROWS - 128.0, "y": LABELS}, ["--pixel-range", "--vectors"]),
        ({"X": ROWS / ROWS.max() * 1.04, "y": LABELS}, ["1.04", "--pixel-range"]),
        ({"X": ROWS, "y": LABELS * 0}, ["at least two"]),
    ],
)
def test_faults_are_named(tmp_path, refusal, variables, words):
    message = refusal(write(tmp_path, "npz", variables))
    assert all(word in message for word in ["set.npz", *words]), message


@pytest.mark.parametrize("form", ["npz", "v5", "v7.3"])
def test_oversized_misnamed_and_cut_files_are_refused(tmp_path, refusal, monkeypatch, form):
    path = write(tmp_path, form, {"X": ROWS, "y": LABELS})
    assert "no variable Z" in refusal(path, "--samples-variable", "Z")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_VALUES", 1000)
        assert "values is over the limit" in refusal(path)
    path.write_bytes(path.read_bytes()[:2000])
    assert f"{path.name} cannot be read" in refusal(path)

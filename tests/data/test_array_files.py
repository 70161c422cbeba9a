""".mat and .npz files."""

import gzip
import io
import json
import re
import struct

import h5py
import numpy as np
import pytest
import scipy.sparse
from generated_sets import column_major, labelled_images, write_images, write_mat
from sklearn.datasets import load_digits, load_iris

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
        if scipy.sparse.issparse(value):
            node, kind = file.create_group(name), "double"
            node.update(data=value.data, ir=value.indices.astype("u8"), jc=value.indptr.astype("u8"))
            node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
        elif value.dtype.names:  # a struct array: each field holds references, and has no class
            node, kind = file.create_group(name), "struct"
            for field in value.dtype.names:
                del store(f"{name}/{field}", value[field]).attrs["MATLAB_class"]
        elif value.dtype == object:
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
    for place, item in enumerate(items):
        array[place] = item
    return array


def read(path, **options):
    return load(DataSpec(path=path, **options), path)


def structs(**fields):
    array = np.empty(15, [(name, object) for name in fields])
    for name, items in fields.items():
        array[name] = cells(items)
    return array


MATLAB_FORMS = [
    ({"fea": scipy.sparse.csc_matrix(COLUMNS / 255), "gnd": LABELS}, {}),
    ({"people": structs(image=IMAGES, label=WORDS)}, {}),
    ({"X": cells([ROWS / 9, COLUMNS, ROWS / 3]), "y": LABELS}, {"samples_variable": "X{2}"}),
    ({"data": np.c_[COLUMNS, LABELS]}, {"label_column": 257}),
    ({"data": np.c_[LABELS, COLUMNS].T}, {"label_column": 1, "sample_axis": "last"}),
    ({"Y": COLUMNS.T, "Y_range": np.array([0, 5, 10, 15])}, {}),
    ({"faces": COLUMNS.T}, {"per_class": 5}),
    ({"fea": COLUMNS, "gnd": LABELS[:, None]}, {}),
    ({"X": COLUMNS.T / 255, "Y": LABELS - 1.0, "k": np.array(3)}, {}),
    ({"faces": IMAGES.transpose(1, 2, 0).astype(float), "id": WORDS}, {}),
    ({"Y": COLUMNS.T, "H": ONE_HOT.T}, {}),
    ({"data": cells(IMAGES), "label": cells(WORDS)}, {}),
    ({"fea": ROWS, "gnd": LABELS}, {"pixel_order": "row"}),
    (
        {"a": COLUMNS, "b": ROWS, "c": LABELS, "d": LABELS % 2},
        {"samples_variable": "a", "labels_variable": "c"},
    ),
]
OTHER_FORMS = [
    ("v5", {"set": {"X": COLUMNS, "y": LABELS}}, {}),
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
            "run",
            "--data",
            path,
            *(["--image-shape", 16] if path == array else []),
            "--train-per-class",
            2,
            "--method",
            "nn",
            "--format",
            "json",
            "--jobs",
            1,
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
        ("x_train", "y_train", "x_valid", "y_valid"),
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


def is_the_set(dataset, order=slice(None)):
    np.testing.assert_allclose(dataset.samples, IMAGES[order] / 255, atol=1e-7)
    return (dataset.labels + 1).tolist() == LABELS[order].tolist()


@pytest.mark.parametrize(("name", "means_test"), [("isTest", True), ("is_train", False), ("test_mask", True)])
def test_a_variable_that_marks_the_halves_is_followed(tmp_path, name, means_test):
    test = np.arange(15) % 5 == 0
    dataset = read(write(tmp_path, "v5", {"fea": COLUMNS, "id": LABELS, name: test == means_test}))
    assert is_the_set(dataset)
    assert dataset.catalogue.fixed_train.tolist() == (~test).tolist()


def test_a_split_that_is_not_followed_is_named(tmp_path):
    dataset = read(write(tmp_path, "v5", {"fea": COLUMNS, "gnd": LABELS, "trainIdx": np.arange(1, 9)}))
    assert dataset.catalogue.notes == ("Not used: the variable trainIdx.",)


def test_two_halves_may_share_their_labels(tmp_path):
    train, test = np.r_[0, 1, 5, 6, 10, 11], np.r_[2, 3, 7, 8, 12, 13]
    variables = {"YaleTrain": COLUMNS[train].T, "YaleTest": COLUMNS[test].T, "class": LABELS[train]}
    assert is_the_set(read(write(tmp_path, "v5", variables)), np.r_[train, test])


@pytest.mark.parametrize(
    "stated", [{"height": 30, "width": 20}, {"nRow": 30, "nCol": 20}, {"imsize": [30, 20]}]
)
def test_a_stored_height_and_width_are_used(tmp_path, stated):
    images, labels = labelled_images(3, 4, (30, 20))
    dataset = read(write(tmp_path, "v5", {"X": column_major(images), "y": labels, **stated}))
    np.testing.assert_allclose(dataset.samples, images / 255, atol=1e-7)


def idx(array, kind=8):
    return struct.pack(f">HBB{array.ndim}I", 0, kind, array.ndim, *array.shape) + array.tobytes()


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize("target", ["set", "set.zip", "set.tar.gz"])
def test_files_of_one_array_each_make_a_set(tmp_path, target):
    test = np.arange(15) % 5 == 0
    mnist = {
        "raw/train-images-idx3-ubyte.gz": gzip.compress(idx(IMAGES[~test])),
        "raw/train-images-idx3-ubyte": idx(IMAGES[~test]),
        "raw/train-labels.idx1-ubyte": idx(LABELS[~test].astype("u1")),
        "raw/t10k-images-idx3-ubyte": idx(IMAGES[test]),
        "raw/t10k-labels-idx1-int": idx(LABELS[test].astype(">i4"), 12),
    }
    dataset = read(write_images(tmp_path / "a" / target, mnist))
    assert is_the_set(dataset, np.argsort(test, kind="stable"))
    assert dataset.catalogue.fixed_train.sum() == 12
    pair = {"olivetti_faces.npy": npy(IMAGES), "olivetti_faces_target.npy": npy(LABELS)}
    assert is_the_set(read(write_images(tmp_path / "b" / target, pair)))


def test_a_cut_idx_file_is_refused(tmp_path, refusal):
    files = {"images-idx3-ubyte": idx(IMAGES)[:-1], "labels-idx1-ubyte": idx(LABELS.astype("u1"))}
    assert "images-idx3-ubyte cannot be read" in refusal(write_images(tmp_path / "set", files))


def test_real_images_show_their_lines_and_real_features_do_not(tmp_path, refusal):
    digits = load_digits()
    assert read(write(tmp_path, "npz", {"X": digits.data / 16, "y": digits.target})).samples.shape[1:] == (
        8,
        8,
    )
    quarters = digits.images.reshape(-1, 2, 4, 2, 4).swapaxes(2, 3).reshape(-1, 4, 16).astype(int)
    histograms = np.eye(17)[quarters].sum(axis=2)[..., :16].reshape(-1, 64)
    for features, labels in [(histograms, digits.target), load_iris(return_X_y=True)]:
        assert "give --vectors" in refusal(write(tmp_path, "npz", {"X": features, "y": labels}))


@pytest.mark.parametrize("form", ["v5", "v7.3"])
@pytest.mark.parametrize(
    "arrange", [lambda x: x.transpose(1, 2, 0).squeeze(), column_major, lambda x: column_major(x).T]
)
def test_a_cell_for_each_person_may_hold_any_number_of_images(tmp_path, form, arrange):
    kept = np.r_[:5, 5:8, 10]
    people = cells([arrange(IMAGES[kept][LABELS[kept] == label]) for label in (1, 2, 3)])
    assert is_the_set(read(write(tmp_path, form, {"facedat": people})), kept)


def test_plain_hdf5_keeps_its_axes_its_text_and_its_halves(tmp_path):
    test = np.arange(15) % 5 == 0
    with h5py.File(tmp_path / "set.h5", "w") as file:
        for name, half in (("train", ~test), ("test", test)):
            file[f"{name}/data"], file[f"{name}/target"] = IMAGES[half], WORDS[half].tolist()
    dataset = read(tmp_path / "set.h5")
    assert is_the_set(dataset, np.argsort(test, kind="stable"))
    assert (dataset.classes, dataset.catalogue.fixed_train.sum()) == (("ant", "beetle", "cow"), 12)


def matlab_object(name):
    """A categorical variable, as MATLAB stores it in a v5 file."""

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content.ljust(-(-len(content) // 8) * 8, b"\0")

    def flags(kind):
        return element(6, struct.pack("<II", kind, 0))

    numbers = flags(13) + element(5, struct.pack("<ii", 1, 1)) + element(1, b"") + element(6, b"\0" * 4)
    words = b"".join(element(1, word) for word in (name.encode(), b"MCOS", b"categorical"))
    return element(14, flags(17) + words + element(14, numbers))


@pytest.mark.parametrize("form", ["v5", "v7.3"])
@pytest.mark.parametrize(("name", "words"), [("Y", "Y is a MATLAB object"), ("who", "could be .*who")])
def test_labels_in_a_matlab_object_are_not_passed_over(tmp_path, refusal, form, name, words):
    path = write(tmp_path, form, {"X": COLUMNS, "session": np.arange(15) % 2})
    if form == "v5":
        path.write_bytes(path.read_bytes() + matlab_object(name))
    else:
        with h5py.File(path, "a") as file:
            file.create_dataset(name, data=np.zeros((1, 6), "u4")).attrs["MATLAB_object_decode"] = 3
    assert re.search(words, refusal(path))
    assert len(read(path, labels_variable="session").classes) == 2


def test_a_compressed_array_with_a_wrong_checksum_is_refused(tmp_path, refusal):
    damaged = bytearray(gzip.compress(npy(IMAGES), compresslevel=0))
    damaged[500] ^= 1
    assert "CRC" in refusal(
        write_images(tmp_path / "set", {"x.npy.gz": bytes(damaged), "y.npy": npy(LABELS)})
    )


def test_16_bit_colour_keeps_its_precision(tmp_path):
    grey = IMAGES.astype(np.uint16) * 3 + 256
    dataset = read(write(tmp_path, "npz", {"x": np.stack([grey] * 3, axis=3), "y": LABELS}))
    np.testing.assert_allclose(dataset.samples, grey / 65535, atol=1e-7)

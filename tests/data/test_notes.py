"""What could silently flatter or distort a result on own data is footnoted."""

import re
import warnings

import numpy as np
import pytest
from generated_sets import encode, labelled_images, write_images
from PIL import Image
from sklearn.datasets import load_digits

from euler_bench import SRC
from euler_bench.data.loading import load, source_digest
from euler_bench.data.spec import DataSpec

DIGITS = load_digits()


def notes(tmp_path, **spec):
    return " ".join(load(DataSpec(**spec), tmp_path).catalogue.notes)


def test_copies_are_counted(tmp_path):
    for name, rows in {"train": np.r_[:40], "test": np.r_[35:60], "twice": np.r_[:40, :3]}.items():
        np.savez(tmp_path / name, X=DIGITS.images[rows] / 16, y=DIGITS.target[rows])
    assert not notes(tmp_path, path=tmp_path / "train.npz")
    assert "3 sample(s) are exact copies" in notes(tmp_path, path=tmp_path / "twice.npz")
    assert "5 of the 25 test" in notes(tmp_path, path=tmp_path / "train.npz", test_path=tmp_path / "test.npz")


def test_copies_with_another_label_and_blank_images_are_told_apart(tmp_path, command):
    images, labels = DIGITS.images[np.r_[:40, :3]] / 16, DIGITS.target[np.r_[:40, 1:4]]
    images[39] = 0
    np.savez(tmp_path / "set", X=images, y=labels, isTest=np.arange(43) >= 30)
    result = command("run", "--data", "set.npz", "--method", "src", "--preprocess", "none")
    text = " ".join(result.output.split())
    assert "3 sample(s) are exact copies that carry another label, which lowers accuracy" in text
    assert "blank: set.npz: X #40" in text
    assert "A blank image has no code" in text
    assert not re.search("alpha|copies of training", text)


def test_one_image_a_class_draws_no_warning(tmp_path, command):
    images, labels = labelled_images(30, 2, (8, 8))
    np.savez(tmp_path / "set", X=images, y=labels)
    result = command("run", "--data", "set.npz", "--method", "src", "--method", "nn", "--repeats", 1)
    assert (result.exit_code, "warn" in result.stderr) == (0, False)
    with warnings.catch_warnings(action="error"):
        assert SRC().fit(images[::2], labels[::2]).score(images[1::2], labels[1::2]) > 0.9


@pytest.mark.parametrize("out", ["results", "."])
def test_our_own_output_is_never_data(tmp_path, command, out):
    images, labels = labelled_images(3, 4, (8, 8))
    write_images(tmp_path, {f"s{label}/{n}.png": images[n] for n, label in enumerate(labels)})
    options = ("--data", ".", "--method", "src", "--repeats", 1, "--out", out)
    assert (
        command("sweep", "alpha=0.01,0.1", *options).exit_code == command("errors", *options).exit_code == 0
    )
    assert list(tmp_path.rglob("figures/*.png"))
    catalogue = load(DataSpec(path=tmp_path), tmp_path).catalogue
    assert (catalogue.classes, catalogue.notes) == (("s1", "s2", "s3"), ())


def test_a_third_part_and_ruined_shots_are_named(tmp_path):
    images, labels = labelled_images(2, 3, (8, 8))
    files = {f"{part}/{labels[n]}/{n}.png": images[n] for n, part in enumerate(["train", "val", "test"] * 2)}
    write_images(tmp_path, files | {"train/1/9.pgm.bad": encode("a.pgm", images[0]), "more.zip": b""})
    assert notes(tmp_path, path=tmp_path) == "Not used: val/, more.zip, train/1/9.pgm.bad."


def test_a_class_of_unknown_files_does_not_vanish_silently(tmp_path):
    for n in range(6):
        (tmp_path / str(n % 3)).mkdir(exist_ok=True)
        Image.fromarray(DIGITS.images[n].astype(np.uint8)).save(tmp_path / str(n % 3) / f"{n}.png")
    for stray in ("README", "Thumbs.db", "notes.txt"):
        (tmp_path / "0" / stray).write_bytes(b"x")
    assert not notes(tmp_path, path=tmp_path)
    before = source_digest(DataSpec(path=tmp_path), tmp_path)
    (tmp_path / "carol").mkdir()
    (tmp_path / "carol" / "1.CR2").write_bytes(b"x")
    assert "carol/1.CR2" in notes(tmp_path, path=tmp_path)
    assert source_digest(DataSpec(path=tmp_path), tmp_path) != before

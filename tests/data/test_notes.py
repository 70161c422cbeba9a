"""What could silently flatter or distort a result on own data is footnoted."""

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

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


def test_rows_that_are_square_by_chance_are_pointed_out(tmp_path):
    path = tmp_path / "features.npz"
    np.savez(path, X=np.random.default_rng(0).random((30, 256)), y=np.arange(30) % 3)
    assert "read as 16×16 images" in notes(tmp_path, path=path)
    assert not notes(tmp_path, path=path, vectors=True)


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

"""What `data check` prints and draws."""

import numpy as np
from generated_sets import labelled_images, write_images
from PIL import Image

IMAGES, LABELS = labelled_images(2, 3, (56, 28))
FILES = {f"s{LABELS[n]}/{n}.png": image for n, image in enumerate(IMAGES)}


def test_a_flawed_set_is_described_and_then_refused(tmp_path, command):
    write_images(tmp_path / "faces", FILES | {"s2/copy.png": IMAGES[0], "s1/bad.png": b"junk"})
    result = command("data", "check", "faces")
    facts = " ".join(result.stdout.split())
    assert "images 7 classes 2: s1, s2 per class 3 (s1) to 4 (s2) size 56×28" in facts
    assert f"range {IMAGES.min() / 255:.4g} to {IMAGES.max() / 255:.4g}" in facts
    assert "duplicates 1 s1/0.png, s2/copy.png (in different classes) unreadable 1" in facts
    assert result.exit_code == 1 and "bad.png" in result.stdout and "bad.png" in result.stderr


def test_the_contact_sheet_has_an_upright_row_for_each_class(tmp_path, command):
    write_images(tmp_path, FILES)
    first = command("data", "check", ".")
    sheet = np.asarray(Image.open(next((tmp_path / "results").glob("contact-sheet-*.png"))))
    tiles = np.lib.stride_tricks.sliding_window_view(sheet, IMAGES.shape[1:])
    tops = [np.argwhere((tiles == image).all(axis=(2, 3)))[0, 0] for image in IMAGES]
    assert tops[0] == tops[1] == tops[2] < tops[3] == tops[4] == tops[5]
    assert command("data", "check", ".").stdout == first.stdout, "the sheet must not become a sample"


def test_a_protocol_file_is_checked_with_its_own_settings(tmp_path, command, refusal):
    write_images(tmp_path / "study/faces", FILES)
    (tmp_path / "study/mine.yaml").write_text("data: {path: faces, size: 14x7}")
    assert "14×7" in command("data", "check", "study/mine.yaml").stdout
    (tmp_path / "study/mine.yaml").write_text("data: {path: faces, per_class: 4}")
    assert "s1 has 3" in refusal("study/mine.yaml")


def test_known_sets_by_name(command, refusal):
    assert "1797" in command("data", "check", "digits").stdout
    assert "data fetch orl" in refusal("orl")
    assert "ohio-state" in refusal("ar")

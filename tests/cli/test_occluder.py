"""A photograph as the block."""

import numpy as np
import pytest
from PIL import Image

from euler_bench.features.corruption import corrupt

RUN = ("run", "digits", "--method", "nn", "--preprocess", "none", "--repeats", 1, "--set", "level=0.4")
BLOCK = (*RUN, "--set", "corruption=block")


def test_the_picture_fills_the_block_where_the_texture_would_be():
    images, picture = np.full((3, 20, 20), -1.0), np.repeat([[0.25] * 9, [0.75] * 9], 5, axis=0).astype("f4")
    shown = corrupt(images, "block", 0.25, 0, picture)
    assert np.array_equal(shown >= 0, corrupt(images, "block", 0.25, 0) >= 0)
    assert shown[1][shown[1] >= 0].tolist() == [0.25] * 50 + [0.75] * 50


def test_records_follow_the_pictures_content_and_not_its_name(bench):
    def run(name, grey):
        Image.new("L", (9, 7), grey).save(bench.folder / name)
        (cell,) = bench.cells(*BLOCK, "--set", f"occluder={name}")
        return cell["records"], cell["mean"]

    white, texture = run("a.png", 255), bench.cells(*BLOCK)[0]
    assert run("b.bmp", 255) == white != (texture["records"], texture["mean"])
    assert (
        "verified"
        in bench(
            "results", "verify", "digits-none-nn-corruption_block-level_0_4-occluder_b_bmp-repeats_1"
        ).stdout
    )
    black = run("a.png", 0)
    assert black[0] != white[0]
    assert black[1] != white[1]


def test_in_a_paper_its_path_starts_from_the_files_folder(bench):
    table = (
        "{protocols: digits, preprocess: none, methods: nn, vary: {occluder: [a.png, null]}, "
        "set: {corruption: block, level: 0.4, repeats: 1}}"
    )
    Image.new("L", (9, 7), 255).save(bench.write("sub/p.yaml", f"tables: {table}").with_name("a.png"))
    pictured, textured = bench.cells("table", "sub/p.yaml")
    assert pictured["records"] != textured["records"] == bench.cells(*BLOCK)[0]["records"]


@pytest.mark.parametrize(
    ("kind", "name", "words"),
    [
        ("block", "none.png", "no file none.png"),
        ("block", "text.png", "cannot be read"),
        ("pixels", "text.png", "corruption=block"),
    ],
)
def test_a_mistake_is_named(bench, kind, name, words):
    bench.write("text.png", "no picture")
    assert words in bench.error(*RUN, "--set", f"corruption={kind}", "--set", f"occluder={name}")

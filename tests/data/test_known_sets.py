"""The published sets, in each form that users hold."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from generated_sets import (
    COUNTS,
    ar_files,
    class_images,
    column_major,
    labelled_images,
    lfw_files,
    write_generated_sets,
    write_images,
    write_mat,
)

from euler_bench.data.known.sets import KNOWN_SETS, PIE_STAND_IN, expected_counts
from euler_bench.data.loading import is_present, load, source_digest
from euler_bench.data.spec import DataSpec
from euler_bench.errors import MissingDataError, UserError
from euler_bench.protocols.protocol import PROTOCOLS, built_in_protocol

REAL = Path(os.environ.get("EULER_BENCH_DATA", "no real data")).resolve()


def read(name, root):
    return load(DataSpec(name=name, **COUNTS[name]), root)


def flat(classes, per_class, pixels):
    labels = np.repeat(np.arange(1, classes + 1), per_class)
    return {"fea": np.full((len(labels), pixels), 9, np.uint8), "gnd": labels}


def test_generated_sets_load_but_never_pass_for_the_real_ones(tmp_path):
    for name in write_generated_sets(tmp_path):
        catalogue = read(name, tmp_path).catalogue
        assert catalogue.shape == KNOWN_SETS[name].size
        assert catalogue.order.tolist() == list(range(len(catalogue.labels)))
        assert not catalogue.comparable and "4 classes" in catalogue.notes[0]
        with pytest.raises(UserError, match=r"in 4 classes.*expected"):
            load(DataSpec(name=name), tmp_path)
    assert read("lfwcrop", tmp_path).catalogue.classes == ("Ada_Ash", "Bo_Birch", "Cy_Cedar", "Di_Dogwood")


def test_every_form_of_ar_is_the_same_set(tmp_path):
    images, labels = np.stack(list(ar_files().values())), np.repeat([1, 2, 3, 4], 26)
    write_images(tmp_path / "folder/ar", ar_files())
    write_images(tmp_path / "crop/ar/AR.zip", ar_files(name="M-{person:03}-{shot:02}.bmp"))
    write_images(tmp_path / "classes/ar", ar_files(name="s{person}/{shot}.png"))
    write_mat(tmp_path / "stack/ar/AR.mat", AR=images.transpose(1, 2, 0), label=labels)
    write_mat(tmp_path / "turned/ar/AR.mat", AR=images.transpose(2, 1, 0), label=labels)
    write_mat(tmp_path / "columns/ar/AR.mat", X=column_major(images).T / 255, y=labels - 1)
    write_mat(tmp_path / "rows/ar/AR.mat", X=images.reshape(104, -1), y=labels)
    datasets = [read("ar", root) for root in tmp_path.iterdir()]
    assert len({dataset.catalogue.fingerprint for dataset in datasets}) == 1
    np.testing.assert_allclose(datasets[0].samples, images / 255, atol=1e-7)
    assert datasets[0].catalogue.shots.tolist() == list(range(1, 27)) * 4


def test_every_form_of_pie_comes_out_upright(tmp_path):
    images, labels = labelled_images(4, 49, (64, 64))
    write_mat(tmp_path / "rows/pie/Pose05_64x64.mat", fea=images.reshape(196, -1), gnd=labels)
    write_mat(tmp_path / "columns/pie/Pose05_64x64.mat", fea=column_major(images), gnd=labels)
    write_images(tmp_path / "files/pie", {f"Pose05_64x64_files/{n + 1}.png": x for n, x in enumerate(images)})
    for root in tmp_path.iterdir():
        dataset = read("pie", root)
        np.testing.assert_allclose(dataset.samples, images / 255, atol=1e-7)
        assert dataset.catalogue.labels.tolist() == (labels - 1).tolist()


def test_coil_pictures_equal_their_block_means(tmp_path):
    images, labels = labelled_images(4, 72, (128, 128))
    files = {f"coil-20-proc/obj{labels[n]}__{n % 72}.pgm": image for n, image in enumerate(images)}
    write_images(tmp_path / "a/coil20/coil-20-proc.zip", files)
    means = images.reshape(-1, 32, 4, 32, 4).mean(axis=(2, 4)) / 255
    write_mat(tmp_path / "b/coil20/COIL20.mat", fea=column_major(means), gnd=labels)
    assert (
        read("coil20", tmp_path / "a").catalogue.fingerprint
        == read("coil20", tmp_path / "b").catalogue.fingerprint
    )


@pytest.mark.parametrize(
    ("file", "counts", "notes", "comparable"),
    [
        ("ar/AR.mat", (120, 26, 2000), [], True),
        ("ar/AR.mat", (120, 26, 8000), ["resized from 100×80"], True),
        ("ar/AR.mat", (100, 26, 2000), ["100 people"], False),
        ("pie/Pose05_64x64.mat", (68, 49, 4096), [], True),
        ("pie/PIE05.mat", (68, 49, 1024), ["used at 32×32"], False),
        ("pie/PIE_C05_32x32_from_jpeg.mat", (68, 49, 1024), ["stand-in assembled from JPEGs"], False),
    ],
)
def test_copies_that_differ_say_how(tmp_path, file, counts, notes, comparable):
    write_mat(tmp_path / file, **flat(*counts))
    catalogue = load(DataSpec(name=file.split("/")[0]), tmp_path).catalogue
    assert catalogue.comparable == comparable
    assert all(words in note for words, note in zip(notes, catalogue.notes, strict=True))


def test_the_comparable_copy_wins_and_another_pose_is_refused(tmp_path):
    spec = DataSpec(name="pie")
    write_mat(tmp_path / "pie/PIE_pose27.mat", **flat(68, 42, 1024))
    with pytest.raises(UserError, match=r"PIE_pose27.mat: found 2856 images.*49 images a class"):
        load(spec, tmp_path)
    write_mat(tmp_path / "pie/PIE05.mat", **flat(68, 49, 1024))
    write_mat(tmp_path / "pie/Pose05_64x64.mat", **flat(68, 49, 4096))
    assert load(spec, tmp_path).catalogue.shape == (64, 64)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"AR/AR002-10.tif": None}, r"image 10 of class AR002 \(AR002-10.tif\)"),
        ({f"AR/AR003-{shot}.tif": None for shot in range(1, 27)}, "class 3 is absent"),
        ({"AR/AR002-27.tif": b""}, "AR002-27.tif"),
        ({"copy/AR002-3.tif": b""}, "twice"),
        ({"AR/AR002-3.tif": b"junk"}, "Cannot read .*AR002-3.tif"),
        (ar_files(shape=(25, 20)), "25×20, but expected 50×40"),
        (ar_files(shape=(60, 80)), "60×80, but expected 50×40"),
    ],
)
def test_a_faulty_copy_is_named(tmp_path, change, words):
    files = {name: item for name, item in (ar_files() | change).items() if item is not None}
    write_images(tmp_path / "ar/AR.zip", files)
    with pytest.raises(UserError, match=words):
        read("ar", tmp_path)


def test_a_missing_lfwcrop_photo_is_named(tmp_path):
    files = lfw_files()
    del files["lfwcrop_grey/faces/Ada_Ash_0007.pgm"]
    write_images(tmp_path / "lfwcrop", files)
    with pytest.raises(UserError, match=r"Ada_Ash_0007\.pgm"):
        read("lfwcrop", tmp_path)


def test_fingerprints_stay_as_released(tmp_path):
    """Stored records, the LFWCrop download and the PIE stand-in are all recognised by theirs."""
    assert load(DataSpec(name="digits"), tmp_path).catalogue.fingerprint.startswith("27f13bcbbd7fd0b1")


@pytest.mark.parametrize(("name", "words"), [("coil20", "data fetch coil20"), ("pie", "ri.cmu.edu")])
def test_a_missing_set_says_how_to_get_it(tmp_path, name, words):
    write_images(tmp_path / name, {"README.md": b"", ".DS_Store": b""})
    assert not is_present(DataSpec(name=name), tmp_path)
    for function in (load, source_digest):
        with pytest.raises(MissingDataError, match=words):
            function(DataSpec(name=name), tmp_path)


def test_digits_are_scikit_learns(tmp_path):
    from sklearn.datasets import load_digits

    bundled, dataset = load_digits(), load(DataSpec(name="digits"), tmp_path)
    np.testing.assert_array_equal(
        dataset.samples[dataset.catalogue.labels == 7], bundled.images[bundled.target == 7] / 16
    )


def test_built_in_protocols_use_each_sets_own_size_and_counts():
    for spec in (built_in_protocol(name).data for name in PROTOCOLS.names()):
        known = KNOWN_SETS[spec.name]
        assert (spec.size or known.size) in (known.size, *known.other_uses)
        assert expected_counts(spec) == known.counts


def test_the_digest_imports_no_decoder(tmp_path):
    write_images(tmp_path / "ar", ar_files(people=1))
    script = (
        "import pathlib, sys; from euler_bench.data.loading import *\n"
        "for name in 'ar', 'digits': source_digest(DataSpec(name=name), pathlib.Path())\n"
        "print({'numpy', 'scipy', 'sklearn', 'PIL', 'h5py'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip() == "set()"


@pytest.mark.parametrize("name", ["coil20", "lfwcrop", "pie", "yaleb"])
def test_real_square_images_come_out_upright_from_either_order(tmp_path, name):
    spec = DataSpec(name=name)
    if not is_present(spec, REAL):
        pytest.skip("needs this set under EULER_BENCH_DATA")
    real = load(spec, REAL)
    for rows in (column_major(real.samples), real.samples.reshape(len(real.samples), -1)):
        write_mat(tmp_path / name / "renamed.mat", fea=rows, gnd=real.catalogue.labels)
        copy = load(spec, tmp_path).catalogue
        assert copy.fingerprint == real.catalogue.fingerprint
        assert any("stand-in" in note for note in copy.notes) == (copy.fingerprint == PIE_STAND_IN)


def yale_files(shape):
    lights = ["A+000E+00", "A-010E-20", "A+035E+15", "A+070E+00", "A-130E+20"]  # one of each subset
    return {
        f"CroppedYale/yaleB{person:02}/yaleB{person:02}_P00{light}.pgm": image
        for person in (1, 2)
        for light, image in zip(lights, class_images(person, 5, shape), strict=True)
    }


@pytest.mark.parametrize("stored", [(192, 168), (120, 105), (96, 84)])
def test_each_protocol_takes_the_copy_of_yale_b_that_can_serve_it(tmp_path, stored):
    def read(size):
        return load(DataSpec(name="yaleb", size=size, classes=2, images=10), tmp_path)

    images, labels = labelled_images(2, 5, (32, 32), seed=1)
    write_mat(tmp_path / "yaleb/YaleB_32x32.mat", fea=column_major(images), gnd=labels)
    with pytest.raises(MissingDataError, match="Put CroppedYale"):
        read((96, 84))
    write_images(tmp_path / "yaleb/CroppedYale.zip", yale_files((48, 42)))
    with pytest.raises(MissingDataError, match="96×84 or larger"):
        read((96, 84))
    write_images(tmp_path / "yaleb/CroppedYale.zip", yale_files(stored))
    assert "YaleB_32x32.mat" in read(None).names[0]
    large = read((96, 84))
    assert large.images.shape == (10, 96, 84)
    subsets = dict(
        zip((name[-13:-4] for name in large.names), large.catalogue.conditions["subset"], strict=True)
    )
    assert subsets == {
        "A+000E+00": "1",
        "A-010E-20": "2",
        "A+035E+15": "3",
        "A+070E+00": "4",
        "A-130E+20": "5",
    }


def test_the_subsets_of_yale_bs_array_file_are_those_of_the_named_images(real_data):
    small, large = (load(DataSpec(name="yaleb", size=size), real_data) for size in (None, (96, 84)))
    assert np.unique(large.catalogue.conditions["subset"], return_counts=True)[1].tolist() == [
        263,
        456,
        455,
        526,
        714,
    ]
    by_name = np.argsort(large.names)
    assert [large.catalogue.conditions["subset"][n] for n in by_name] == small.catalogue.conditions["subset"]
    brightness = [images.mean(axis=(1, 2)) for images in (small.images, large.images[by_name])]
    np.testing.assert_allclose(*brightness, atol=0.02)

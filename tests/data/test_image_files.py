"""Folders and zips of images."""

import bz2
import gzip
import io
import struct
import tarfile
import unicodedata
import zipfile
import zlib

import numpy as np
import pytest
import tifffile
from generated_sets import encode, labelled_images, write_images
from PIL import Image

from euler_bench.data import limits
from euler_bench.data.loading import is_present, load, source_digest
from euler_bench.data.spec import DataSpec

IMAGES, LABELS = labelled_images(3, 4, (12, 10))
WORDS = {1: "ant", 2: "bee", 3: "cow"}


def read(path, **options):
    return load(DataSpec(path=path, **options), path)


def named(pattern, convert=lambda image: image):
    return {
        pattern.format(label=label, word=WORDS[label], n=n + 1): convert(image)
        for n, (image, label) in enumerate(zip(IMAGES, LABELS, strict=True))
    }


def saved(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def pgm(image, maxval, plain):
    values = image.astype(int) * maxval // 255
    body = " ".join(map(str, values.ravel())).encode() if plain else values.astype(">u2").tobytes()
    return f"P{2 if plain else 5}\n# a comment\n10 12\n{maxval}\n".encode() + body


def rotated(image, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(Image.fromarray(np.rot90(image)), kind, exif=exif)


def reversed_palette(image):
    picture = Image.fromarray(255 - image)
    picture.putpalette(np.repeat(np.arange(255, -1, -1), 3).tolist())
    return saved(picture, "PNG")


def tiff(image, thumbnail=None, byteorder=None, **options):
    with tifffile.TiffWriter(stream := io.BytesIO(), byteorder=byteorder) as file:
        for page in range(1 if thumbnail is None else 2):
            small = page == thumbnail
            file.write(image[::4, ::4] if small else image, subfiletype=int(small), **options)
    return stream.getvalue()


ENCODINGS = {
    "grey.png": lambda image: image,
    "grey.BMP": lambda image: image,
    "grey.Tif": lambda image: image,
    "grey.pgm": lambda image: image,
    "colour.ppm": lambda image: np.dstack([image] * 3),
    "alpha.png": lambda image: np.dstack([image] * 3 + [np.full_like(image, 255)]),
    "ink-on-clear.png": lambda image: np.dstack([np.zeros_like(image), 255 - image]),
    "palette.png": reversed_palette,
    "deep.png": lambda image: image.astype(np.uint16) * 257,
    "deep.tiff": lambda image: image.astype(np.uint16) * 257,
    "unit-float.tif": lambda image: image.astype(np.float32) / 255,
    "float.tif": lambda image: image.astype(np.float32),
    "plain.pgm": lambda image: pgm(image, 255, plain=True),
    "plain-deep.pgm": lambda image: pgm(image, 1020, plain=True),
    "deep.pgm": lambda image: pgm(image, 65535, plain=False),
    "exif.png": lambda image: rotated(image, "PNG"),
    "exif.tif": lambda image: rotated(image, "TIFF"),
    "no-suffix": lambda image: encode("a.png", image),
    "sun.glasses": lambda image: encode("a.gif", image),
    "packed.pgm.bz2": lambda image: bz2.compress(encode("a.pgm", image)),
    "white-is-zero.tif": lambda image: tiff(255 - image, photometric="miniswhite"),
    "deep-white-is-zero.tif": lambda image: tiff(np.uint16(255 - image) * 257, photometric="miniswhite"),
    "big-endian.tif": lambda x: tiff(np.uint16(255 - x) * 257, photometric="miniswhite", byteorder=">"),
    "float-white-is-zero.tif": lambda image: tiff(np.float32(255 - image), photometric="miniswhite"),
    "double.tif": lambda image: tiff(image / 255),
    "double-colour.tif": lambda image: tiff(np.dstack([image / 255] * 3), photometric="rgb"),
    "thumbnail-last.tif": lambda image: tiff(image, thumbnail=1),
    "thumbnail-first.tif": lambda image: tiff(image, thumbnail=0),
    "double-thumbnail.tif": lambda image: tiff(image / 255, thumbnail=1),
    "wrong-suffix.jpg": lambda image: encode("a.png", image),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_encoding_gives_the_same_pixels(tmp_path, name):
    samples = read(write_images(tmp_path, named("{word}/{n}-" + name, ENCODINGS[name]))).samples
    assert samples.dtype == np.float32
    np.testing.assert_allclose(samples, IMAGES / 255, atol=1e-7)


def test_jpeg_is_turned_upright(tmp_path):
    samples = read(write_images(tmp_path, named("{word}/{n}.JPEG", lambda x: rotated(x, "JPEG")))).samples
    assert np.abs(samples - IMAGES / 255).mean() < 0.03


@pytest.mark.parametrize("target", ["set", "set.zip", "set.tgz"])
@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        ("outer/inner/s{label}/{n}.png", {}),
        ("{word}/images/{n}.png", {}),
        ("лицо {label} 顔/снимок {n}.png", {}),
        ("{word} ({n}).png", {}),
        ("Ann_{word}_{n:04}.png", {}),
        ("obj{label}__{n}.png", {}),
        ("{n}.png", {"per_class": 4}),
        ("{n}_c{label}.png", {"label_pattern": r"_c(\d+)"}),
        ("day{n}/{word}/x.png", {"label_pattern": "([^/]+)/[^/]+$"}),
    ],
)
def test_every_layout_gives_the_same_fingerprint(tmp_path, target, pattern, options):
    strays = ["Thumbs.db", ".DS_Store", "README.md", "__MACOSX/a/b.png", "._1.png", ".thumbnails/1.png"]
    path = write_images(tmp_path / target, named(pattern) | dict.fromkeys(strays, b"junk"))
    clean = read(write_images(tmp_path / "clean", named("{label}/{n}.png")))
    assert read(path, **options).catalogue.fingerprint == clean.catalogue.fingerprint
    assert clean.catalogue.labels.tolist() == (LABELS - 1).tolist()


def test_names_in_a_zip_from_macos(tmp_path):
    name = unicodedata.normalize("NFD", "José").encode()
    path = write_images(tmp_path / "set.zip", named("######{label}/{n}.png"))
    path.write_bytes(path.read_bytes().replace(b"######", name))  # UTF-8, with no flag to say so
    assert read(path).catalogue.classes == ("José1", "José2", "José3")


@pytest.mark.parametrize(
    "pattern", ["{half}/{word}/{n}.png", "{half}/{word}_{n}.png", "x/{word}/{half}/{n}.png"]
)
@pytest.mark.parametrize(
    "names",
    [
        ("TrainDatabase", "TestDatabase"),
        ("train", "val"),
        ("seg_train", "seg_test"),
        ("Gallery", "probe set"),
        ("trainingset2", "TESTING"),
    ],
)
def test_folders_named_like_a_split_are_one(tmp_path, pattern, names):
    test = np.arange(12) % 4 == 0
    files = {
        pattern.format(half=names[int(test[n])], word=WORDS[LABELS[n]], n=n): IMAGES[n] for n in range(12)
    }
    dataset = read(write_images(tmp_path, files))
    assert dataset.classes == ("ant", "bee", "cow")
    np.testing.assert_allclose(dataset.samples[~dataset.catalogue.fixed_train], IMAGES[test] / 255, atol=1e-7)


def test_names_that_only_hold_such_a_word_are_classes(tmp_path):
    names = {1: "Val_Kilmer", 2: "bullet train", 3: "test_tube"}
    files = {f"{names[label]}/{n}.png": IMAGES[n] for n, label in enumerate(LABELS)}
    assert set(read(write_images(tmp_path, files)).classes) == set(names.values())


def test_train_and_test_folders_are_a_fixed_pair(tmp_path):
    files = {
        f"set/{'Train' if n % 4 else 'test'}/{name}": x
        for n, (name, x) in enumerate(named("{word}/{n}.png").items())
    }
    write_images(tmp_path, files)
    together, apart = read(tmp_path / "set"), read(tmp_path / "set/Train", test_path=tmp_path / "set/test")
    assert together.catalogue.fingerprint == apart.catalogue.fingerprint
    np.testing.assert_allclose(
        together.samples[~together.catalogue.fixed_train], IMAGES[::4] / 255, atol=1e-7
    )


def test_size_settles_mixed_sizes(tmp_path, refusal):
    files = named("{word}/{n}.png") | {"bee/6.png": IMAGES[5].repeat(2, 0).repeat(2, 1)}
    message = refusal(write_images(tmp_path / "set", files))
    assert "bee/6.png is 24×20" in message and "--size 12x10" in message
    np.testing.assert_allclose(read(tmp_path / "set", size="12x10").samples, IMAGES / 255, atol=1e-7)
    assert "never enlarged" in refusal("set", "--size", "24x20")


def several_frames():
    frames = [Image.fromarray(image) for image in IMAGES[:2]]
    return saved(frames[0], "TIFF", save_all=True, append_images=frames[1:])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            named("{word}/{n}.png") | {"bee/cut.png": encode("a.png", IMAGES[0])[:90]},
            ["cut.png", "truncated"],
        ),
        (named("{word}/{n}.png") | {"bee/a.jpg": b"", "cow/b.heic": b"text"}, ["a.jpg", "empty", "b.heic"]),
        (named("{word}/{n}.png") | {"bee/pages.tif": several_frames()}, ["pages.tif", "several"]),
        (named("{word}/{n}.png") | {"bee/x.tif": np.full((12, 10), np.nan, "f4")}, ["x.tif", "NaN"]),
        (named("{word}/{n}.png") | {"logo.png": IMAGES[0]}, ["logo.png", "Move them"]),
        (named("{word}/day{n}/x.png"), ["folders within folders", "data.label_pattern"]),
        (named("{word}_left_{n}.png"), ["--label-pattern"]),
        (named("img_{n}.png"), ["--per-class"]),
        (named("train/{word}/{n}.png") | named("test/{label}/{n}.png"), ["test set has class 1"]),
        (
            named("train/{word}/{n}.png") | named("test/{word}/{n}.png") | named("more/{n}.png"),
            ["more/1.png"],
        ),
        (named("TrainDatabase/{n}.png") | named("TestDatabase/{n}.png"), ["classes are unclear"]),
        (named("train_{n}.png") | named("test_{n}.png"), ["named like a part of a split"]),
        ({"notes.txt": b""}, ["no images", "notes.txt"]),
    ],
)
def test_faults_are_named(tmp_path, refusal, files, words):
    message = refusal(write_images(tmp_path / "set", files))
    assert all(word in message for word in words), message


def test_bad_paths_and_options_are_named(tmp_path, refusal):
    write_images(tmp_path / "set", named("{word}/{n}.png"))
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    assert "cut.zip cannot be read as a zip" in refusal("cut.zip")
    assert "coil20" in refusal("coil2")
    assert "--size" in refusal("set", "--size", "big")
    assert "--label-pattern" in refusal("set", "--label-pattern", "(")
    assert "finds no label in 1.png" in refusal("set", "--label-pattern", "(x)")
    assert "training data itself" in refusal("set", "--test-data", "set")


def test_a_huge_image_is_refused_from_its_header(tmp_path, refusal):
    write_images(tmp_path / "set", named("{word}/{n}.png") | {"ant/0.pgm": b"P5 10000 10000 255 "})
    assert "100,000,000 pixels is over the limit" in refusal("set")


def test_a_zip_that_unpacks_too_large_is_refused_from_its_listing(tmp_path, refusal):
    path = write_images(tmp_path / "set.zip", named("{word}/{n}.png"))
    first, *entries = path.read_bytes().split(b"PK\1\2")
    path.write_bytes(b"PK\1\2".join([first, *(e[:20] + struct.pack("<I", 2**31) + e[24:] for e in entries)]))
    assert "unpacked bytes is over the limit" in refusal(path)


@pytest.mark.parametrize(("limit", "words"), [("MAX_FILES", "files is over"), ("MAX_VALUES", "--size")])
@pytest.mark.parametrize("target", ["set", "set.zip"])
def test_set_limits(tmp_path, refusal, monkeypatch, limit, words, target):
    monkeypatch.setattr(limits, limit, 11)
    assert words in refusal(write_images(tmp_path / target, named("{word}/{n}.png")))


def test_a_zip_is_never_unpacked(tmp_path):
    path = write_images(tmp_path / "deep" / "set.zip", named("../{word}/{n}.png"))
    assert zipfile.ZipFile(path).namelist()[0].startswith("../")
    assert len(read(path).samples) == 12
    assert [found.name for found in tmp_path.rglob("*")] == ["deep", "set.zip"]


def test_the_digest_follows_names_and_bytes_but_not_strays(tmp_path):
    spec = DataSpec(path=write_images(tmp_path / "set", named("{word}/{n}.png")))
    first = source_digest(spec, tmp_path)
    write_images(spec.path, {"Thumbs.db": b"junk"})
    assert source_digest(spec, tmp_path) == first
    (spec.path / "ant/4.png").rename(spec.path / "bee/4.png")
    moved = source_digest(spec, tmp_path)
    write_images(spec.path, {"bee/4.png": IMAGES[0]})
    assert len({first, moved, source_digest(spec, tmp_path)}) == 3
    assert is_present(spec, tmp_path) and not is_present(DataSpec(path=tmp_path / "other"), tmp_path)


def tar_bytes(entries):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, image in entries:
            entry, content = tarfile.TarInfo(name), saved(Image.fromarray(image), "PPM")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


ENTRIES = [(f"{label}/{n}.pgm", IMAGES[n]) for n, label in enumerate(LABELS)]


@pytest.mark.parametrize("seed", range(30))
def test_a_tar_archive_that_is_damaged_anywhere_is_refused(tmp_path, refusal, seed):
    content = bytearray(gzip.compress(tar_bytes(ENTRIES), compresslevel=0))
    content[np.random.default_rng(seed).integers(20, len(content))] ^= 64
    (tmp_path / "set.tar.gz").write_bytes(content)
    assert "cannot be read as a tar archive" in refusal("set.tar.gz")


def test_a_plain_tar_archive_that_is_cut_or_has_a_damaged_header_is_refused(tmp_path, refusal):
    content = tar_bytes(ENTRIES)
    header = content.index(ENTRIES[-2][0].encode())
    for damaged in (
        content[:header],
        content[: header + 100],
        content[:header] + b"?" + content[header + 1 :],
    ):
        (tmp_path / "set.tar").write_bytes(damaged)
        assert "cannot be read as a tar archive" in refusal("set.tar")


def test_two_zips_in_one_file_are_refused(tmp_path, refusal):
    write_images(tmp_path / "set.zip", dict(ENTRIES))
    (tmp_path / "set.zip").write_bytes((tmp_path / "set.zip").read_bytes() * 2)
    assert "such as another zip" in refusal("set.zip")


def test_a_later_entry_of_an_archive_replaces_an_earlier_one(tmp_path):
    (tmp_path / "set.tar").write_bytes(tar_bytes([(ENTRIES[0][0], 255 - IMAGES[0]), *ENTRIES]))
    np.testing.assert_allclose(read(tmp_path / "set.tar").samples, IMAGES / 255, atol=1e-7)


def test_zip_names_in_another_encoding_are_asked_about(tmp_path, refusal):
    path = write_images(tmp_path / "set.zip", named("####{label}/{n}.png"))
    path.write_bytes(path.read_bytes().replace(b"####", "张三".encode("gbk")))
    assert "--zip-encoding gbk" in refusal(path)
    assert read(path, zip_encoding="gbk").classes[0] == "张三1"


def deep_png(values):
    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    header = struct.pack(">IIBBBBB", *values.shape[1::-1], 16, {2: 4, 3: 2, 4: 6}[values.shape[2]], 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in values))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def deep_tiff(values, **options):
    tifffile.imwrite(stream := io.BytesIO(), values, photometric="rgb", **options)
    return stream.getvalue()


DEEP_COLOUR = {
    "png": deep_png,
    "alpha.png": lambda x: deep_png(np.dstack([x, np.full(x.shape[:2], 65535)])),
    "grey.png": lambda x: deep_png(np.dstack([x @ [0.299, 0.587, 0.114] + 0.5, np.full(x.shape[:2], 65535)])),
    "tif": deep_tiff,
    "big-endian.tif": lambda x: deep_tiff(x, byteorder=">", rowsperstrip=2),
    "deflated.tif": lambda x: deep_tiff(x, compression="zlib", byteorder=">"),
    "planes.tif": lambda x: deep_tiff(np.moveaxis(x, 2, 0), planarconfig="separate"),
    "ppm": lambda x: b"P6 7 6 65535\n" + x.astype(">u2").tobytes(),
    "plain.ppm": lambda x: b"P3 7 6 65535\n" + " ".join(map(str, x.ravel())).encode(),
}


@pytest.mark.parametrize("form", DEEP_COLOUR)
def test_16_bit_colour_keeps_all_its_bits(tmp_path, form):
    colours = np.random.default_rng(0).integers(0, 4096, (6, 7, 3), np.uint16)
    write_images(tmp_path, {f"{name}/1.{form}": DEEP_COLOUR[form](colours) for name in "ab"})
    expected = colours @ [0.299, 0.587, 0.114] / 4095
    np.testing.assert_allclose(read(tmp_path, pixel_range=(0, 4095)).samples[0], expected, atol=0.6 / 4095)

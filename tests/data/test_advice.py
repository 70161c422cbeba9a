"""Doing what a message says succeeds at the next try."""

import re
import shlex

import numpy as np
import pytest
from generated_sets import class_images, column_major, encode, labelled_images, write_images, write_mat

import euler_bench as eb
from euler_bench.data import sizes
from euler_bench.data.dataset import Dataset
from euler_bench.experiments.executors import local
from euler_bench.experiments.tasks import Task
from euler_bench.protocols.splits import Split

IMAGES, LABELS = labelled_images(3, 6, (16, 16))
COLUMNS, TEST = column_major(IMAGES), np.arange(18) % 3 == 0
OBLONG = labelled_images(3, 6, (30, 20))[0]
FEATURES = np.random.default_rng(0).poisson(0.2 * LABELS[:, None], (18, 400))


def files(name, image=lambda n: IMAGES[n]):
    return {
        name.format(c=c, n=n, w="abcdef"[n % 6], half="test" if TEST[n] else "train"): image(n)
        for n, c in enumerate(LABELS)
    }


def shrinking(n):
    return class_images(LABELS[n], 1, (40 - n, 23 + n), n)[0]


def views(*arrays):
    cells = np.empty(len(arrays), object)
    for place, array in enumerate(arrays):
        cells[place] = array
    return cells


def table(array):
    return "\n".join(",".join(map(str, row)) for row in array).encode()


# Each is files or variables, and the options to start with. All have 3 classes.
CASES = {
    "sizes": (files("s{c}/{n}.png", shrinking), ""),
    "sizes of a pair": (files("{half}/s{c}/{n}.png", shrinking), ""),
    "sizes given apart": (files("{half}/s{c}/{n}.png", shrinking), "--data set/train --test-data set/test"),
    "too large a size": (files("s{c}/{n}.jpg", shrinking), "--size 30x30"),
    "dots": (files("subject0{c}.{w}", lambda n: encode("a.gif", IMAGES[n])), ""),
    "dashes": (files("p{c}-{n}.png"), ""),
    "underscores": (files("s{c}_{n}.png"), ""),
    "label last": (files("{n}_c{c}.png"), ""),
    "wrong pattern": (files("s{c} {n}.png"), "--label-pattern '^(.+)_'"),
    "numbers alone": (files("{n}.png"), ""),
    "class within": (files("day-{w}/s{c}/{n}.png"), ""),
    "class without": (files("s{c}/day{n}/x.png"), ""),
    "unlabelled test": (files("training-data/s{c}/{n}.png") | {"test-data/1.png": IMAGES[0]}, ""),
    "unlabelled test and val": (
        {k.replace("test", "val"): x for k, x in files("{half}/s{c}/{n}.png").items()}
        | {"test/1.png": IMAGES[0]},
        "",
    ),
    "a class of trains": ({k.replace("s1", "train"): x for k, x in files("s{c}/{n}.png").items()}, ""),
    "two tables": (
        {
            f"my {half}.csv": table(np.c_[LABELS, IMAGES.reshape(18, -1)][rows])
            for half, rows in [("train", ~TEST), ("test", TEST)]
        },
        "",
    ),
    "two columns": ({"x.csv": table(np.c_[LABELS, FEATURES, LABELS % 2])}, "--vectors"),
    "views": ({"X": views(FEATURES, FEATURES[:, :9]), "y": LABELS}, "--vectors"),
    "views in columns": ({"X": views(FEATURES.T, FEATURES.T), "Y": views(LABELS, LABELS)}, "--vectors"),
    "a cell a class": ({"X": views(*COLUMNS.reshape(3, 6, -1))}, ""),
    "a stack a class": ({"X": views(*np.moveaxis(IMAGES.reshape(3, 6, 16, 16), 1, 3))}, ""),
    "no labels, stacked": ({"faces": np.moveaxis(labelled_images(3, 6, (12, 12))[0], 0, 2)}, "--per-class 6"),
    "no labels": ({"faces": COLUMNS.T}, ""),
    "histograms": ({"fea": FEATURES, "gnd": LABELS}, ""),
    "oblong": ({"fea": column_major(OBLONG), "gnd": LABELS}, ""),
    "centred": ({"fea": COLUMNS / 127.5 - 1, "gnd": LABELS}, ""),
    "two matrices": ({"a": COLUMNS, "b": COLUMNS, "gnd": LABELS}, ""),
    "two vectors": ({"fea": COLUMNS, "p": LABELS, "q": LABELS}, ""),
    "square": ({"fea": FEATURES[:, :18] + 1, "gnd": LABELS}, "--vectors"),
}


def advised(message):
    """The first cure's options. N stands for what only the user knows: the number of samples a class."""
    advice = re.search(
        r"(?:[Gg]ive|with|as in|\.) ((?:--[a-z-]+ [^\n]*?\(YAML: [\w.]+\)(?: and )?)+)", message
    )[1]
    return shlex.split(re.sub(r"\(YAML: [\w.]+\)( and)?", "", advice).replace(" N ", " 6 "))


def run(command, *options):
    data = () if "--data" in options else ("--data", "set")
    return command(
        "run", *data, *options, "--method", "nn", "--preprocess", "none", "--repeats", 1, "--jobs", 1
    )


@pytest.mark.parametrize("case", CASES)
def test_advice_on_reading(tmp_path, command, refusal, case):
    content, options = CASES[case][0], shlex.split(CASES[case][1])
    if any("." in name for name in content):
        write_images(tmp_path / "set", content)
    else:
        write_mat(tmp_path / "set/x.mat", **content)
    options += advised(run(command, *options).stderr)
    result = command("data", "check", *([] if "--data" in options else ["set"]), *options)
    assert re.search(r"^(images|vectors) +18\nclasses +3:", result.output), result.output
    assert result.exit_code == 0


@pytest.mark.parametrize("free", [2e6, 303e6])
def test_photos_too_large_to_hold_or_to_work_on(tmp_path, command, monkeypatch, free):
    write_images(tmp_path / "set", files("s{c}/{n}.jpg", lambda n: IMAGES[n].repeat(20, 0).repeat(15, 1)))
    monkeypatch.setattr(sizes, "free_for_one_process", lambda: int(min(free, 3e6)))
    monkeypatch.setattr(local, "free_for_one_process", lambda: int(303e6))
    refused = run(command)
    assert (refused.exit_code, "GB" in refused.stderr) == (1, True)
    assert run(command, *advised(refused.stderr)).exit_code == 0


@pytest.mark.parametrize(("free", "jobs", "started"), [(5e8, 2, 1), (1e12, 500, 3)])
def test_no_more_jobs_than_memory_and_cores_allow(command, monkeypatch, free, jobs, started):
    counts, start = [], local._Pool.start
    monkeypatch.setattr(local._Pool, "start", lambda pool, count: counts.append(count) or start(pool, count))
    monkeypatch.setattr(local, "free_memory", lambda: int(free))
    monkeypatch.setattr("joblib.cpu_count", lambda: 3)
    assert command("run", "digits", "--method", "nn", "--jobs", jobs).exit_code == 0
    assert counts == [started]


@pytest.mark.parametrize(("count", "jobs"), [(1000, 16), (20_000, 1), (60_000, 16)])
def test_jobs_leave_room_for_a_matrix_over_all_pairs(monkeypatch, count, jobs):
    monkeypatch.setattr(local, "free_memory", lambda: int(16e9))
    task = Task("data", Split(0, np.arange(count), np.arange(1)), "none", {}, 0, {}, {})
    dataset = Dataset(None, np.zeros((count, 2), np.float32), ())
    assert min(local._jobs_that_fit([task], {"data": dataset}), 16) == jobs


def test_numbered_halves_take_the_training_images_a_class(tmp_path):
    halves = {"TrainDatabase": IMAGES[~TEST], "TestDatabase": IMAGES[TEST]}
    write_images(tmp_path, {f"{k}/{n}.png": x for k, half in halves.items() for n, x in enumerate(half, 1)})
    assert (eb.load(tmp_path, per_class=4).labels + 1).tolist() == [*LABELS[~TEST], *LABELS[TEST]]


@pytest.mark.parametrize(("kind", "factor"), [(np.uint16, 16), (np.uint8, 1)])
def test_a_stated_pixel_range_holds_for_files_of_whole_numbers(tmp_path, kind, factor):
    stored = (IMAGES // 2).astype(kind) * kind(factor)
    write_images(tmp_path, files("s{c}/{n:02}.png", lambda n: stored[n]))
    loaded = eb.load(tmp_path, pixel_range=(0, 127 * factor))
    order = [int(name[-6:-4]) for name in loaded.names]
    assert np.allclose(loaded.images, (IMAGES[order] // 2) / 127)


@pytest.mark.parametrize("white", [100, 4095, 65535])
def test_a_stated_range_is_of_a_pgms_own_values(tmp_path, white):
    values = np.array([0, 25, 50, 100], ">u2" if white > 255 else "u1")
    for name in "ab":
        (tmp_path / f"{name}1.pgm").write_bytes(b"P5 2 2 %d\n" % white + values.tobytes())
    assert eb.load(tmp_path, pixel_range=(0, 100)).images[0].ravel().tolist() == [0, 0.25, 0.5, 1]


@pytest.mark.parametrize(("kind", "suffix"), [(np.uint16, "png"), (np.float32, "tif")])
def test_a_hot_pixel_is_clipped_before_shrinking(tmp_path, kind, suffix):
    write_images(tmp_path, {f"{name}/1.{suffix}": np.array([[0, 0], [0, 65535]], kind) for name in "ab"})
    assert eb.load(tmp_path, pixel_range=(0, 4095), size=(1, 1)).images.ravel().tolist() == [0.25, 0.25]


def test_data_check_points_dark_files_to_their_scale(tmp_path, command):
    write_images(tmp_path / "set", files("s{c}/{n}.png", lambda n: IMAGES[n].astype(np.uint16) * 16))
    assert "--pixel-range" in command("data", "check", "set").output
    assert "give its scale" not in command("data", "check", "set", "--pixel-range", 0, 4095).output

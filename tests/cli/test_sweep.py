import json

import numpy as np
import pytest
from PIL import Image

QUICK = ("--preprocess", "pca", "--repeats", 1, "--jobs", 1)


def test_each_point_equals_a_run_and_a_method_without_the_parameter_is_computed_once(bench):
    options = (*QUICK, "--method", "crc", "--method", "$n_$=nn")
    grid = ("sweep", "digits", "alpha=1e-3,0.1,10,0.1", "dimensions=5, 20", *options)
    cells = bench.cells(*grid)
    assert [cell["point"] for cell in cells[::2]] == [
        {"alpha": alpha, "dimensions": dimensions} for alpha in (0.001, 0.1, 10) for dimensions in (5, 20)
    ]
    assert len(bench.record_files()) == 6 + 2
    run = bench.cells("run", "digits", *options, "--set", "alpha=10", "--set", "dimensions=20")
    assert [cell["records"] for cell in run] == [cell["records"] for cell in cells[-2:]]

    again = bench(*grid)
    assert "Computing" not in again.stderr
    assert "optimistic" in again.stdout
    assert f"α = 10, 20 axes {run[0]['mean']:.2f}" in " ".join(again.stdout.split())
    stem = bench.folder / "results" / "figures" / "sweep-digits-alpha-dimensions-pca-crc-nn-repeats_1"
    assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    with Image.open(stem.with_suffix(".png")) as image:
        assert image.width > 1000


def test_own_data_and_values_that_fail(bench):
    rows = np.random.default_rng(0).random((40, 6))
    np.savez(bench.folder / "mine.npz", X=rows, y=np.arange(40) % 2)
    command = ("sweep", "--data", "mine.npz", "--vectors", "metric=cosine,nonsense", "--method", "nn", *QUICK)
    good, bad = bench.cells(*command, status=4)
    assert good["mean"] > 0
    assert "'metric' parameter" in bad["failure"]
    assert list((bench.folder / "results" / "figures").glob("*.png"))


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["gama=1,2"], "Did you mean 'gamma'"),
        (["gamma=1,", "2"], "without spaces"),
        (["gamma="], "NAME=V1,V2"),
        (["gamma=1", "gamma=2"], "swept twice"),
        (["seed=1,2", "--seed", 3], "both swept and set"),
        (["pixels=16,25", "--preprocess", "pca"], "no effect"),
        (["train-per-class=5,500"], "change --train-per-class"),
        ([f"{name}=1,2,3,4,5,6" for name in ("alpha", "gamma", "seed")], "216 points, and the limit is 200"),
    ],
)
def test_a_mistake_is_named_before_any_work(bench, args, words):
    assert words in bench.error("sweep", "digits", *args)
    assert not bench.record_files()


def test_zero_codes_are_counted_over_all_points(bench):
    options = ("--method", "src", "--preprocess", "none", "--repeats", "1", "--format", "json")
    result = bench("sweep", "digits", "alpha=2,3", *options)
    assert (
        f"all zeros for {sum(cell['n_test'] for cell in json.loads(result.stdout)):,} test" in result.stderr
    )

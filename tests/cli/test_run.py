import json
import statistics

import numpy as np
import pytest
from generated_sets import column_major, labelled_images, write_generated_sets, write_images, write_mat
from ruamel.yaml import YAML

from euler_bench.protocols.protocol import PROTOCOLS

QUICK = ("--preprocess", "pca", "--repeats", 1, "--jobs", 1)


def test_digits_gives_the_three_methods_and_a_second_run_computes_nothing(bench):
    cells = bench.cells("run", "digits", "--repeats", 2, "--train-per-class", 10)
    assert [(cell["preprocess"], cell["method"]) for cell in cells] == [
        (step, method) for step in ("pca", "downsample") for method in ("src", "rsr", "euler-src")
    ]
    records = bench.records()
    for cell in cells:
        stored = [records[key] for key in cell["records"]]
        accuracies = [100 * np.mean(np.equal(r["predictions"], r["truth"])) for r in stored]
        assert cell["accuracies"] == pytest.approx(accuracies)
        assert cell["mean"] == pytest.approx(np.mean(accuracies))
        assert cell["std"] == pytest.approx(np.std(accuracies, ddof=1))
        assert cell["mean"] > 60
        assert (cell["n_train"], cell["n_test"], cell["paper_mean"]) == (100, 1697, None)
        assert cell["max_gap"] <= 1e-4
    written = {path.name for path in (bench.folder / "results" / "tables").iterdir()}
    assert written == {
        f"digits-repeats_2-train_per_class_10.{end}" for end in ("txt", "md", "csv", "json", "tex")
    }

    bench.env |= {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONIOENCODING": "ascii"}
    again = bench("run", "digits", "--repeats", 2, "--train-per-class", 10)
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"sklearn", "numba", "pandas", "scipy.stats", "matplotlib", "PIL"}
    assert f"{cells[0]['mean']:.2f} +/- {cells[0]['std']:.2f}" in again.stdout
    assert bench.records() == records


def test_help_imports_no_numerical_library(bench):
    bench.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = bench("--help")
    assert "table" in result.stdout
    assert "numpy" not in result.stderr
    assert "pydantic" not in result.stderr


def test_jobs_and_the_order_of_methods_change_no_prediction(bench):
    methods = ["src", "euler-src", "rsr", "sklearn.tree:ExtraTreeClassifier"]

    def predictions(out, jobs, methods):
        named = [word for method in methods for word in ("--method", method)]
        small = ("--preprocess", "pca", "--repeats", 2, "--train-per-class", 5)
        bench("run", "digits", *small, *named, "--out", out, "--jobs", jobs)
        return {key: record["predictions"] for key, record in bench.records(out).items()}

    assert predictions("a", 1, methods) == predictions("b", 4, methods[::-1])
    assert len(bench.records("a")) == 8


def test_only_what_is_missing_is_computed_unless_forced(bench):
    command = ("run", "digits", "--method", "nn", "--preprocess", "pca", "--jobs", 1)
    bench(*command, "--repeats", 1)
    assert "Computing 4 record(s); 1 already stored" in bench(*command).stderr
    assert "Computing 5 record(s); 0 already stored" in bench(*command, "--force").stderr


def test_an_all_zero_code_is_never_correct_and_is_reported_once(bench):
    result = bench("run", "digits", *QUICK, "--method", "src", "--set", "alpha=2", "--format", "json")
    (cell,) = json.loads(result.stdout)
    assert (cell["mean"], cell["abstained"], cell["settings"]["alpha"]) == (0, 1497, 2)
    assert result.stderr.count("all zeros for 1,497") == 1


def test_unconverged_signals_are_counted(bench):
    settings = ("--method", "src", "--set", "tol=1e-18", "--train-per-class", 3)
    result = bench("run", "digits", *QUICK, *settings, "--format", "json")
    (cell,) = json.loads(result.stdout)
    assert cell["unconverged"] > 0
    assert result.stderr.count(f"tolerance for {cell['unconverged']:,}") == 1


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    return folder, write_generated_sets(folder)


@pytest.mark.parametrize(
    ("name", "n_train", "n_test"),
    [
        ("ar-exp1", 32, 48),
        ("ar-exp2", 32, 48),
        ("ar-exp3", 36, 68),
        ("coil20", 40, 248),
        ("pie", 28, 168),
        ("lfwcrop", 80, 8),
    ],
)
def test_each_protocol_of_the_paper_on_a_generated_set(bench, generated, name, n_train, n_test):
    folder, counts = generated
    protocol = YAML(typ="safe").load(PROTOCOLS.folder / f"{name}.yaml")
    protocol["data"] |= counts[protocol["data"]["name"]]
    path = bench.write("copy.yaml", json.dumps(protocol))
    cells = bench.cells("run", path, "--data-dir", folder, "--repeats", 1, "--jobs", 1)
    assert len(cells) == 6
    for cell in cells:
        assert (cell["n_train"], cell["n_test"], cell["comparable"]) == (n_train, n_test, False)
        assert cell["mean"] > 60


def noisy_images():
    images, labels = labelled_images(4, 8, (12, 12))
    noise = np.random.default_rng(0).normal(0, 90, images.shape)
    return np.clip(images + noise, 0, 255).astype(np.uint8), labels


def test_the_same_images_in_two_forms_give_one_table_and_changed_images_another(bench):
    images, labels = noisy_images()
    files = {f"{'dcba'[labels[n] - 1]}/{n}.png": image for n, image in enumerate(images)}
    write_images(bench.folder / "faces", files)
    write_mat(bench.folder / "faces.mat", fea=column_major(images) / 255, gnd=labels[:, None])

    def run(*data):
        (cell,) = bench.cells("run", "--data", *data, "--method", "nn", "--preprocess", "pca", "--jobs", 1)
        return cell

    first = run("faces")
    assert statistics.stdev(first["accuracies"]) > 0
    assert (first["n_train"], len(first["accuracies"])) == (16, 10)
    assert run("faces.mat", "--pixel-order", "column", "--out", "other")["accuracies"] == first["accuracies"]
    write_images(bench.folder / "faces", {"d/0.png": 255 - images[0]})
    assert not set(run("faces")["records"]) & set(first["records"])


def test_a_fixed_pair_in_yaml_is_found_beside_the_file(bench):
    images, labels = noisy_images()
    for half, chosen in (("train", np.arange(32) % 4 > 0), ("test", np.arange(32) % 4 == 0)):
        files = {f"{labels[n]}/{n}.png": images[n] for n in np.flatnonzero(chosen)}
        write_images(bench.folder / "study" / half, files)
    path = bench.write(
        "study/pair.yaml", "data: {path: train, test_path: test}\nmethods: nn\npreprocess: none"
    )
    (cell,) = bench.cells("run", path)
    assert (cell["n_train"], cell["n_test"], cell["std"], cell["preprocess"]) == (24, 8, None, "none")
    assert "at most 1" in bench.error("run", path, "--repeats", 2)


def test_vectors_go_to_the_methods_that_can_take_them(bench):
    labels = np.arange(60) % 3
    rng = np.random.default_rng(0)
    np.savez(
        bench.folder / "v.npz", X=rng.normal(size=(3, 17))[labels] + rng.normal(0, 0.1, (60, 17)), y=labels
    )
    command = ("run", "--data", "v.npz", "--vectors", "--repeats", 1)
    result = bench(*command, "--format", "json")
    cells = [(cell["preprocess"], cell["method"], cell["mean"]) for cell in json.loads(result.stdout)]
    assert cells == [("pca", "src", 100), ("pca", "rsr", 100), ("pca", "euler-src", 100)]
    assert "skipping downsample" in result.stderr
    assert "RSR, regions needs images" in bench.error(*command, "--method", "rsr-regions")
    assert "downsample needs images" in bench.error(*command, "--preprocess", "downsample")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["ar-exp"], "Did you mean 'ar-exp"),
        (["absent.yaml"], "absent.yaml cannot be read"),
        (["digits", "--method", "eulersrc"], "Did you mean 'euler-src'"),
        (["digits", "--method", "absent:Model"], "no module 'absent'"),
        (["digits", "--train-per-class", 3, "--train-fraction", 0.5], "cannot be used together"),
        (["digits", "--train-fraction", 50], "less than 1"),
        (["digits", "--data", "."], "not both"),
    ],
)
def test_a_mistake_is_one_message(bench, args, words):
    message = bench.error("run", *args)
    assert words in message
    assert len(message.splitlines()) == 1


def test_list_shows_what_is_present_and_prints_a_file_to_copy(bench):
    lines = [line.split()[:2] for line in bench("list").stdout.splitlines()]
    assert ["digits", "present"] in lines
    assert ["ar-exp1", "missing"] in lines
    assert bench("list", "pie").stdout == (PROTOCOLS.folder / "pie.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "sizes"), [("lfwcrop", (1700, 183)), ("orl", (200, 200)), ("yaleb", (1216, 1198))]
)
def test_split_sizes_on_real_data(bench, real_data, name, sizes):
    quick = ("--method", "nn", "--preprocess", "downsample", "--repeats", 1)
    (cell,) = bench.cells("run", name, "--data-dir", real_data, *quick)
    assert (cell["n_train"], cell["n_test"]) == sizes

"""The `features` stage."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import euler_bench as eb
from euler_bench.experiments import image_sets
from euler_bench.protocols.pickling import dump

IMAGES, LABELS = (load_digits().images[:400] / 16).astype(np.float32), load_digits().target[:400]
QUICK = {"preprocess": "pca", "repeats": 3, "jobs": 1, "out": None, "set": {"dimensions": 10}}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def profiles(images, power=1):
    with Path("seen.txt").open("a", encoding="utf-8") as log:
        print(len(images), file=log)
    return np.hstack([images.sum(axis=1), images.sum(axis=2)]) ** power


def images_seen():
    return sum(map(int, Path("seen.txt").read_text(encoding="utf-8").split()))


def test_each_image_is_seen_once_by_all_methods_splits_and_folds():
    methods = {
        "NRC": {"features": profiles, "base": "nrc"},
        "CRC": {"features": profiles, "base": "crc-tuned"},
        "Pixels": "crc",
    }
    frame = eb.run((IMAGES, LABELS), methods=methods, **QUICK | {"preprocess": ["pca", "random", "none"]})
    assert images_seen() == 400 + 1  # one goes alone too, as a check
    assert eb.compare(frame).p.notna().sum() == 3 * 3


def test_features_come_before_the_pca_and_before_comes_after_it():
    method = {"features": profiles, "before": [StandardScaler()], "estimator": KNeighborsClassifier(1)}
    frame = eb.run(
        (IMAGES[:200], LABELS[:200], IMAGES[200:], LABELS[200:]), methods=method, **QUICK | {"repeats": 1}
    )
    rows = profiles(IMAGES.astype(float))
    rows = rows @ np.linalg.svd(rows[:200] - rows[:200].mean(axis=0)).Vh[:10].T
    rows = StandardScaler().fit(rows[:200]).transform(rows)
    model = KNeighborsClassifier(1).fit(rows[:200], LABELS[:200])
    assert frame.accuracy[0] == pytest.approx(100 * model.score(rows[200:], LABELS[200:]))


def test_features_see_the_test_images_corrupted_and_then_downsampled():
    methods = {"A": {"features": lambda images: images.reshape(len(images), -1), "base": "nn"}, "B": "nn"}
    options = QUICK | {"preprocess": "downsample", "set": {"pixels": 16, "corruption": "pixels"}}
    frame = eb.sweep((IMAGES, LABELS), {"level": [0, 0.3, 0.6]}, methods=methods, **options)
    assert list(frame.query("method == 'A'").accuracy) == list(frame.query("method == 'B'").accuracy)
    assert frame.groupby("level").accuracy.mean().diff().max() < -5


def test_their_parameters_can_be_set_and_tuned():
    parts = {"features": eb.EulerMap(gamma=1.9), "estimator": eb.CRC()}
    methods = {
        "Parts": parts,
        "Named": "euler-crc",
        "Tuned": parts | {"candidates": {"features__gamma": [1.9, 0.5]}},
        "Set": parts,
        "Also set": "euler-crc",
        "Function": {"features": profiles, "base": "nn", "candidates": {"features__power": [0, 1]}},
        "Fixed": {"features": profiles, "base": "nn"},
    }
    settings = {"dimensions": 30, "Set.features__gamma": 0.5, "Also set.gamma": 0.5}
    frame = eb.run((IMAGES, LABELS), methods=methods, **QUICK | {"set": settings})
    parts, named, tuned, changed, also, function, fixed = frame.accuracy.to_numpy().reshape(7, 3).tolist()
    assert parts == named != tuned == changed == also
    assert function == fixed


def test_from_yaml_and_recomputed_for_every_method_once_the_weights_change(bench):
    bench.write(
        "net.py",
        "import numpy as np\nfrom pathlib import Path\n"
        "def embed(images, stem):\n"
        "    return images.reshape(len(images), -1) @ np.load(Path(__file__).with_name(stem + '.npy'))",
    )
    for base in ("nn", "crc"):
        entry = f"features: {{estimator: 'net:embed', parameters: {{stem: weights}}}}\nbase: {base}"
        bench.write(f"net-{base}.yaml", entry)
    command = (
        "run",
        "digits",
        "--preprocess",
        "none",
        "--repeats",
        1,
        "--method=net-nn.yaml",
        "--method=net-crc.yaml",
    )
    means = []
    for count in (64, 20):
        np.save(bench.folder / "weights.npy", np.eye(64)[:, :count])
        means.append([cell["mean"] for cell in bench.cells(*command)])
    assert (np.diff(means, axis=0) < -10).all()
    assert "verified" in bench("results", "verify", *eb.list_runs().name).stdout


def test_what_could_leak_or_is_no_rows_fails_with_its_cause():
    causes = {
        "another row alone": lambda images: (images - images.mean(axis=0)).reshape(len(images), -1),
        "never fitted": StandardScaler(),
        "a row of numbers for each image": lambda images: images.sum(axis=0),
        "NaN": lambda images: images[:, 0] * np.nan,
    }
    methods = {cause: {"features": features, "base": "nn"} for cause, features in causes.items()}
    methods["needs images"] = {"features": profiles, "base": "rsr-regions"}
    with pytest.raises(eb.MethodError) as caught:
        eb.run((IMAGES, LABELS), methods=methods, **QUICK)
    assert [str(caught.value).count(cause) for cause in methods] == [2] * 5


def test_what_is_kept_is_bounded_and_the_least_recent_goes_first(monkeypatch):
    monkeypatch.setattr(image_sets, "KEPT_BYTES", 200)
    recent, computed = image_sets.Recent(), []
    for key in "abacab":
        recent.get(key, lambda key=key: computed.append(key) or (np.zeros(10),), is_users=False)
    assert computed == list("abcb")


def test_weights_beside_a_networks_configuration_are_watched():
    def embed(images):
        json.loads(Path("net", "config.json").read_bytes())
        with h5py.File(Path("net", "weights").with_suffix(".h5")) as file:  # opened unheard
            return images.reshape(len(images), -1)[:, : file["width"][()]]

    Path("net").mkdir()
    Path("net/config.json").write_text("{}", encoding="utf-8")
    accuracies = []
    for width in (12, 64):
        with h5py.File("net/weights.h5", "w") as file:
            file["width"] = width
        frame = eb.run((IMAGES, LABELS), methods={"features": embed, "base": "nn"}, **QUICK | {"out": "out"})
        accuracies.append(frame.accuracy.mean())
    assert accuracies[0] + 20 < accuracies[1]


def test_equal_networks_in_pytorch_have_one_digest():
    torch = pytest.importorskip("torch")
    nets = [torch.nn.Linear(3, 2) for _ in range(3)]
    nets[1].load_state_dict(nets[0].state_dict())
    digests = [dump(net).digest for net in nets]
    assert digests[0] == digests[1] != digests[2]

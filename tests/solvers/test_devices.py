"""The GPU's code, run on PyTorch's CPU where that is installed, as it is by .ci/run."""

import numpy as np
import pytest
from coding_problems import problem, true_gap
from sklearn.datasets import load_digits

from euler_bench import RSR, SRC, EulerSRC, VectorRSR, sparse_code
from euler_bench.numerics import devices
from euler_bench.solvers.admm import rounds


@pytest.fixture
def stand_in(monkeypatch):
    pytest.importorskip("array_api_compat.torch")
    monkeypatch.setattr(devices, "_torch_device", lambda name: "cpu")


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("shape", [(120, 50), (50, 120)])
def test_batched_admm_reaches_the_cpus_codes(stand_in, monkeypatch, shape, kind):
    atoms, signals = problem(0, *shape, kind, likeness=2)
    expected = sparse_code(atoms, signals, alpha=0.01, tol=1e-9).codes
    monkeypatch.delattr(rounds, "review")
    result = sparse_code(atoms, signals, alpha=0.01, tol=1e-9, solver="admm", device="cuda")
    assert true_gap(atoms, signals, result.codes, 0.01).max() < 1.1e-9
    np.testing.assert_allclose(result.codes, expected, atol=1e-6)


@pytest.mark.parametrize("training", [50, 200], ids=["wide", "tall"])
@pytest.mark.parametrize("kind", [SRC, RSR, VectorRSR, EulerSRC])
def test_estimators_agree_across_devices(stand_in, kind, training):
    digits = load_digits()
    images, labels = digits.images / 16, digits.target[:training]
    cpu, gpu = (
        kind(n_components=40, tol=1e-8, device=device)
        .fit(images[:training], labels)
        .class_residuals(images[-40:])
        for device in ("cpu", "cuda")
    )
    np.testing.assert_allclose(gpu, cpu, atol=1e-5)


@pytest.mark.parametrize(("name", "words"), [("cuda:99", "needs|not available"), ("tpu", "cpu, cuda or")])
def test_a_device_that_is_not_there_is_refused(name, words):
    with pytest.raises(ValueError, match=words):
        SRC(device=name).fit(np.eye(3), [0, 1, 2])

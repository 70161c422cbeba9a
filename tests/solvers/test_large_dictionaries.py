import tracemalloc

import numpy as np
import pytest
from coding_problems import problem, true_gap
from sklearn.datasets import load_digits
from sklearn.linear_model import Lasso
from threadpoolctl import threadpool_limits

from euler_bench import RSR, SRC, EulerSRC, RobustSRC, VectorRSR, sparse_code
from euler_bench.solvers import dictionary


@pytest.mark.parametrize("solver", ["auto", "active-set"])
@pytest.mark.parametrize("kind", [float, complex])
def test_many_atoms_are_certified_in_memory_that_grows_as_they_do(kind, solver):
    atoms, signals = problem(0, 30_000, 16, kind, likeness=2)
    sparse_code(atoms[:50], signals, alpha=0.01, solver=solver)  # compiling takes memory too
    tracemalloc.start()
    result = sparse_code(atoms, signals, alpha=0.01, tol=1e-6, solver=solver)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # their Gram matrix would take 7 GB
    assert result.converged.all()
    np.testing.assert_allclose(result.gap, true_gap(atoms, signals, result.codes, 0.01), atol=1e-9)


def test_many_real_atoms_give_scikit_learns_codes_on_any_number_of_threads():
    atoms, signals = problem(1, 9000, 20, float, signals=210)
    with threadpool_limits(1):
        codes = sparse_code(atoms, signals, alpha=0.1, tol=1e-9).codes
    with threadpool_limits(3):
        np.testing.assert_array_equal(sparse_code(atoms, signals, alpha=0.1, tol=1e-9).codes, codes)
    lasso = Lasso(0.1 / 20, fit_intercept=False, tol=1e-12, max_iter=10**6).fit(atoms.T, signals[:2].T)
    np.testing.assert_allclose(codes[:2], lasso.coef_, atol=1e-5)


@pytest.mark.parametrize("model", [SRC(tol=1e-9), EulerSRC(tol=1e-9), RobustSRC(tol=1e-9)], ids=repr)
def test_class_residuals_are_the_same_without_a_gram_matrix(model, monkeypatch):
    images, labels = load_digits(return_X_y=True)
    training = np.r_[:200, :10]
    expected = model.fit(images[training], labels[training]).class_residuals(images[-20:])
    monkeypatch.setattr(dictionary, "MAX_GRAM", 0)
    assert not model.fit(images[training], labels[training]).coder_.dictionary.has_gram
    np.testing.assert_allclose(model.class_residuals(images[-20:]), expected, atol=1e-5)


@pytest.mark.parametrize("kind", [RSR, VectorRSR])
def test_a_kernel_past_its_limit_is_refused(kind):
    with pytest.raises(ValueError, match=r"limit of 20,000.*20\.0 GB"):
        kind().fit(np.ones((50_000, 2, 2)), np.arange(50_000) % 2)

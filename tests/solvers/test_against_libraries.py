import clarabel
import numpy as np
import pytest
from coding_problems import objective, problem, true_gap
from scipy import sparse
from sklearn.linear_model import Lasso

from euler_bench import sparse_code
from euler_bench.solvers.coder import Coder
from euler_bench.solvers.dictionary import Dictionary

pytestmark = pytest.mark.usefixtures("gram_or_not")
FAST_SOLVERS = ["auto", "active-set", "admm"]
SHAPES = [(90, 30), (30, 90), (150, 100)]


def conic_residual(atoms, signal, alpha):
    """The optimal residual is b's projection on {r: |⟨a, r⟩| ≤ α for every atom}: a cone programme."""
    size = 2 * len(signal)
    cones = np.stack([np.zeros((len(atoms), size)), atoms.view(float), (1j * atoms).view(float)], axis=1)
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    solution = clarabel.DefaultSolver(
        sparse.identity(size, format="csc"),
        -signal.view(float),
        sparse.csc_matrix(cones.reshape(-1, size)),
        np.tile([alpha, 0.0, 0.0], len(atoms)),
        [clarabel.SecondOrderConeT(3)] * len(atoms),
        settings,
    ).solve()
    return np.array(solution.x).view(complex), -solution.obj_val


@pytest.mark.parametrize("solver", FAST_SOLVERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_real_codes_equal_scikit_learns_lasso(shape, solver):
    atoms, signals = problem(1, *shape, float, likeness=1)
    lasso = Lasso(alpha=0.02 / shape[1], fit_intercept=False, tol=1e-13, max_iter=10**6).fit(
        atoms.T, signals.T
    )
    result = sparse_code(atoms, signals, alpha=0.02, tol=1e-9, solver=solver)
    assert result.converged.all()
    np.testing.assert_allclose(result.codes, lasso.coef_, atol=1e-6)


@pytest.mark.parametrize("solver", FAST_SOLVERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_complex_codes_equal_a_conic_solvers(shape, solver):
    atoms, signals = problem(2, *shape, complex, signals=2, likeness=1)
    result = sparse_code(atoms, signals, alpha=0.02, tol=1e-9, solver=solver)
    residuals, optima = zip(*(conic_residual(atoms, signal, 0.02) for signal in signals), strict=True)
    assert result.converged.all()
    np.testing.assert_allclose(objective(atoms, signals, result.codes, 0.02), optima, rtol=1e-7)
    np.testing.assert_allclose(signals - result.codes @ atoms, residuals, atol=1e-5)


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("shape", [(40, 15), (15, 40)], ids=["eq16", "eq14"])
def test_algorithm_1_has_the_same_minimiser_and_reports_its_true_gap(shape, kind):
    atoms, signals = problem(3, *shape, kind, signals=3)
    exact = sparse_code(atoms, signals, alpha=0.05, tol=1e-9)
    papers = sparse_code(atoms, signals, alpha=0.05, solver="algorithm1")
    np.testing.assert_allclose(papers.codes, exact.codes, atol=1e-3)
    np.testing.assert_allclose(papers.gap, true_gap(atoms, signals, papers.codes, 0.05), atol=1e-12)


@pytest.mark.parametrize("solver", [*FAST_SOLVERS, "algorithm1"])
def test_a_linear_kernel_gives_the_codes_of_its_samples(solver):
    atoms, signals = problem(4, 40, 60, float)
    coder = Coder(Dictionary.of_kernel(atoms @ atoms.T), 0.02, 1e-9, solver)
    result = coder.code(coder.pose_kernel(signals @ atoms.T, np.ones(len(signals))))
    expected = sparse_code(atoms, signals, alpha=0.02, tol=1e-10).codes
    np.testing.assert_allclose(result.codes, expected, atol=1e-3 if solver == "algorithm1" else 1e-7)


def test_codes_with_errors_equal_a_lasso_over_the_explicit_identity():
    atoms, signals = problem(5, 30, 90, float, likeness=2)
    signals[np.random.default_rng(0).random(signals.shape) < 0.2] = 0.5
    lasso = Lasso(0.02 / 90, fit_intercept=False, tol=1e-13, max_iter=10**6)
    expected = lasso.fit(np.vstack([atoms, np.eye(90)]).T, signals.T).coef_
    coder = Coder(Dictionary.of_atoms(atoms), 0.02, 1e-10, with_errors=True)
    np.testing.assert_allclose(coder.code(coder.pose(signals)).codes, expected[:, :30], atol=1e-6)

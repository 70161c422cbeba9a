import threading

import numpy as np
import pytest
from coding_problems import draw, problem, true_gap
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from euler_bench import RobustSRC, sparse_code
from euler_bench.numerics.threads import map_blocks

pytestmark = pytest.mark.usefixtures("gram_or_not")
each_kind = pytest.mark.parametrize("kind", [float, complex])
each_solver = pytest.mark.parametrize("solver", ["auto", "active-set", "admm"])


def certified(atoms, signals, alpha, tol=1e-6, solver="auto"):
    result = sparse_code(atoms, signals, alpha=alpha, tol=tol, solver=solver)
    gaps = true_gap(atoms, signals, result.codes, alpha)
    assert result.converged.all()
    assert (gaps <= tol * 1.01).all()
    np.testing.assert_allclose(result.gap, gaps, atol=tol / 20)
    return result.codes


def awkward_problem(seed, kind):
    rng = np.random.default_rng(seed)
    size, dimensions = rng.integers(1, 130, 2)
    atoms, signals = problem(seed, size, dimensions, kind, likeness=rng.choice([0, 1, 10, 300]))
    for _ in range(rng.integers(size // 3 + 1)):
        first, second, target = rng.integers(size, size=3)
        nudge = 10.0 ** -rng.integers(2, 14) * draw(rng, dimensions, kind)
        copies = [
            0 * nudge,
            atoms[first],
            -atoms[first],
            atoms[first] + nudge,
            atoms[[first, second]].mean(0),
        ]
        atoms[target] = copies[rng.integers(len(copies))]
    if rng.random() < 0.3:
        atoms *= 10 ** rng.uniform(-1, 1, (size, 1))
    signals[0] = atoms[0]
    return atoms, signals, 10 ** rng.uniform(-4, 0)


@each_kind
@pytest.mark.parametrize("seed", range(40))
def test_any_mixture_of_awkward_atoms_is_certified(seed, kind):
    certified(*awkward_problem(seed, kind))


@pytest.mark.parametrize("seed", range(40))
def test_and_so_it_is_with_the_identity_beside_them(seed):
    atoms, signals, alpha = awkward_problem(seed, float)
    result = RobustSRC(alpha, tol=1e-6).fit(atoms, np.zeros(len(atoms), int)).encode(signals)
    extended = np.vstack([normalize(atoms), np.eye(atoms.shape[1])])
    assert result.converged.all()
    np.testing.assert_allclose(
        result.gap, true_gap(extended, normalize(signals), result.codes, alpha), atol=5e-8
    )


@each_kind
@each_solver
def test_the_first_of_equal_atoms_takes_the_coefficient_and_zero_atoms_take_none(kind, solver):
    atoms, signals = problem(1, 60, 25, kind)
    codes = certified(np.vstack([atoms, np.zeros((2, 25)), atoms]), signals, 1e-2, 1e-9, solver)
    assert not codes[:, 60:].any()
    np.testing.assert_allclose(codes[:, :60], certified(atoms, signals, 1e-2, 1e-9), atol=1e-6)


@each_kind
@pytest.mark.parametrize("distance", [1e-2, 1e-5, 1e-8, 1e-11])
def test_nearly_parallel_atoms(kind, distance):
    atoms, signals = problem(2, 40, 30, kind)
    twins = atoms + distance * problem(3, 40, 30, kind)[0]
    certified(np.vstack([atoms, twins]), signals, 1e-3)


@each_kind
@pytest.mark.parametrize("solver", ["auto", "active-set", "admm", "algorithm1"])
def test_a_zero_signal_and_a_large_alpha_give_exactly_zero(kind, solver):
    atoms, signals = problem(4, 20, 10, kind)
    assert not certified(atoms, signals, 1.001, solver=solver).any()
    assert not certified(0 * atoms, signals, 0.1, solver=solver).any()
    signals[2] = 0
    result = sparse_code(atoms, signals, alpha=0.1, solver=solver)
    assert list(result.codes.any(axis=1)) == [True, True, False, True, True]
    assert result.gap[2] == 0


@each_kind
@each_solver
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_scaling_the_data_with_alpha_leaves_the_codes(kind, solver, scale):
    atoms, signals = problem(5, 120, 70, kind, likeness=2)
    scaled = certified(atoms * scale, signals * scale, 0.01 * scale**2, 1e-9, solver)
    np.testing.assert_allclose(scaled, certified(atoms, signals, 0.01, 1e-9), atol=1e-6)


@each_kind
@each_solver
def test_a_tolerance_below_rounding_ends_and_is_reported(kind, solver):
    atoms, signals = problem(6, 120, 70, kind)
    result = sparse_code(atoms, signals, alpha=0.01, tol=1e-30, solver=solver)
    assert not result.converged.all()
    assert result.gap.max() < 1e-10


@each_kind
def test_codes_do_not_depend_on_the_threads(kind):
    atoms, signals = problem(7, 330, 300, kind, signals=350)  # four blocks
    with threadpool_limits(1):
        alone = sparse_code(atoms, signals, alpha=0.003).codes
    with threadpool_limits(3):
        np.testing.assert_array_equal(sparse_code(atoms, signals, alpha=0.003).codes, alone)


def test_blocks_run_side_by_side_and_are_joined_in_order():
    together = threading.Barrier(2, timeout=30)

    def work(block):
        together.wait()
        return (np.arange(350)[block],)

    with threadpool_limits(2):
        assert map_blocks(work, 350)[0].tolist() == list(range(350))


def test_inputs_of_any_type_and_layout_are_left_untouched():
    atoms, signals = (np.round(part * 50).astype(np.int16) for part in problem(8, 30, 12, float))
    expected = certified(atoms.astype(float), signals.astype(float), 20, 1e-9)
    frozen = np.asfortranarray(atoms, float)
    frozen.flags.writeable = False
    for form in (atoms, atoms.tolist(), atoms.astype(np.float32), frozen):
        np.testing.assert_allclose(sparse_code(form, signals, alpha=20, tol=1e-9).codes, expected, atol=1e-9)
    np.testing.assert_allclose(
        sparse_code(atoms, 1j * signals, alpha=20, tol=1e-9).codes, 1j * expected, atol=1e-6
    )
    assert sparse_code(atoms, signals[:0], alpha=20).codes.shape == (0, 30)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"dictionary": [[1, np.nan]]}, "dictionary holds NaN at row 0, column 1"),
        ({"signals": [[np.inf, 0]]}, "signals holds infinity"),
        ({"signals": [[1, 2, 3]]}, "same length"),
        ({"signals": [1, 2]}, "2-D"),
        ({"signals": [[1e200, 0]]}, "overflow"),
        ({"alpha": 0}, "alpha must"),
        ({"alpha": np.nan}, "alpha must"),
        ({"tol": -1}, "tol must"),
        ({"solver": "lars"}, "one of auto"),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_bad_input_is_refused_by_name(change, words):
    with pytest.raises(ValueError, match=words):
        sparse_code(**{"dictionary": np.eye(2), "signals": np.eye(2), "alpha": 0.1, **change})

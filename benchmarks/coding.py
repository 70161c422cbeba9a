"""Sparse codes and the Stein kernel, beside the peers. Our times include all set-up."""

import numpy as np

from benchmarks import peers
from benchmarks.problems import EULER_ALPHA, RSR_ALPHA, SRC_ALPHA, Case
from benchmarks.timing import Row, timed
from euler_bench import sparse_code
from euler_bench.features.stein import SteinKernel
from euler_bench.numerics.threads import map_blocks
from euler_bench.solvers.coder import Coder, SparseCodes
from euler_bench.solvers.dictionary import Dictionary

TOL = 1e-4


def _ours(seconds: float, result: SparseCodes) -> Row:
    if not result.converged.all():
        raise RuntimeError(f"a code has a gap of {result.gap.max():.1e}, so its time would mean nothing")
    used = round(np.count_nonzero(result.codes, axis=1).mean())
    return {"atoms used": used, "ours, ms": 1e3 * seconds / len(result.codes)}


def src(case: Case, alpha_factor: float = 1) -> Row:
    (atoms, signals), alpha = case.src(), SRC_ALPHA * alpha_factor
    row = _ours(*timed(sparse_code, atoms, signals, alpha=alpha))
    spams = 1e3 * timed(peers.spams_lasso, atoms, signals, alpha)[0] / len(signals)
    sklearn = 1e3 * timed(peers.scikit_learn_lasso, atoms, signals[:50], alpha)[0] / len(signals[:50])
    return row | {
        "SPAMS, ms": spams,
        "× SPAMS": spams / row["ours, ms"],
        "× scikit-learn": sklearn / row["ours, ms"],
    }


def euler(case: Case, alpha_factor: float = 1, gamma: float = 1.9) -> Row:
    (atoms, signals), alpha = case.euler(gamma), EULER_ALPHA * alpha_factor
    seconds, result = timed(sparse_code, atoms, signals, alpha=alpha)
    row = _ours(seconds, result)
    peer = min(
        peers.group_lasso(model, atoms, signals, alpha, TOL)
        for model in (peers.celer_model, peers.skglm_model)
    )
    row |= {
        "best peer, ms": 1e3 * peer.seconds,
        "its gap": peer.gap,
        "× peer": 1e3 * peer.seconds / row["ours, ms"],
    }
    # The plain ADMM is handed a good ρ, and a looser gap wherever single precision stalls it.
    rho, sample = alpha / abs(result.codes[result.codes != 0]).mean(), signals[:128]
    for tol in (TOL, 1e-3, 1e-2, 1e-1):
        seconds, (_, reached) = timed(peers.plain_admm, atoms, sample, alpha, rho, tol)
        if reached:
            break
    return row | {"ADMM's gap": tol, "× plain ADMM": 1e3 * seconds / len(sample) / row["ours, ms"]}


def rsr(case: Case, alpha_factor: float = 1) -> Row:
    (gram, correlations), alpha = case.rsr(), RSR_ALPHA * alpha_factor

    def code() -> SparseCodes:
        coder, ones = Coder(Dictionary.of_kernel(gram), alpha, TOL), np.ones(len(correlations))
        return SparseCodes(
            *map_blocks(lambda at: coder.code(coder.pose_kernel(correlations[at], ones[at])), len(ones))
        )

    row = _ours(*timed(code))
    sample = correlations[: max(8, min(200, 10**6 // row["atoms used"] ** 2))]
    spams = 1e3 * timed(peers.spams_gram_lasso, gram, sample, alpha)[0] / len(sample)
    return row | {"SPAMS, ms": spams, "× SPAMS": spams / row["ours, ms"]}


def stein(case: Case) -> Row:
    training, test = case.descriptors()
    seconds, values = timed(lambda: SteinKernel.fit(training, 0.5)(test))
    row = {"ours, ns": 1e9 * seconds / values.size / training.shape[1]}
    for name, kernel in (("pyriemann", peers.pyriemann_kernel), ("NumPy", peers.numpy_kernel)):
        seconds, theirs = timed(kernel, test[:8], training)
        np.testing.assert_allclose(theirs, values[:8], rtol=1e-7)
        row[f"{name}, ns"] = 1e9 * seconds / theirs.size / training.shape[1]
    return row | {"× the faster": min(row["pyriemann, ns"], row["NumPy, ns"]) / row["ours, ns"]}

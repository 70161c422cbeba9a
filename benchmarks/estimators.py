"""The estimators as users call them: one image, ten times the input, and a tight tolerance."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
from sklearn.base import BaseEstimator, clone

from benchmarks import peers
from benchmarks.problems import EULER_ALPHA, RSR_ALPHA, SRC_ALPHA, Case
from benchmarks.timing import Row, timed
from euler_bench import SRC, EulerSRC, VectorRSR

_SINGLES = 10


def _models(case: Case) -> dict[str, BaseEstimator]:
    n_components = 200 if case.preprocess == "pca" else None
    return {kind.__name__: kind(n_components=n_components) for kind in (SRC, VectorRSR, EulerSRC)}


def one_image(case: Case) -> Row:
    """Ours is all of `predict`, from pixels; a peer gets the features and only codes them."""
    (train, test), row = case.inputs.take("images"), {}
    atoms, signals = case.src()
    gram, correlations = case.rsr()
    singles = [slice(n, n + 1) for n in range(_SINGLES)]
    theirs = {
        "SRC": timed(lambda: [peers.spams_lasso(atoms, signals[n], SRC_ALPHA) for n in singles])[0],
        "VectorRSR": timed(
            lambda: [peers.spams_gram_lasso(gram, correlations[n], RSR_ALPHA) for n in singles]
        )[0],
        "EulerSRC": peers.group_lasso(peers.celer_model, *case.euler(), EULER_ALPHA, 1e-4).seconds * _SINGLES,
    }
    for name, model in _models(case).items():
        model.fit(train, case.labels).predict(test[-20:])
        seconds = timed(lambda model=model: [model.predict(test[n]) for n in singles])[0]
        row |= {f"{name}, ms": 1e3 * seconds / _SINGLES, f"× peer, {name}": theirs[name] / seconds}
    return row


def agreement(case: Case) -> Row:
    (train, test), row = case.inputs.take("images"), {}
    for name, model in _models(case).items():
        loose, tight = (
            clone(model).set_params(tol=tol).fit(train, case.labels).classify(test) for tol in (1e-4, 1e-8)
        )
        row[name] = int((loose.labels != tight.labels).sum() + (~tight.converged).sum())
    return {"signals": len(test)} | row


def scaling(case: Case) -> Iterator[Row]:
    train, test = case.inputs.take("images")
    for name, model in _models(case).items():
        for atoms, signals in ((1, 1), (1, 10), (10, 1)):
            images, labels, queries = _grow(train, atoms), np.tile(case.labels, atoms), _grow(test, signals)
            tracemalloc.start()
            fitting, _ = timed(model.fit, images, labels)
            held, fit_peak = tracemalloc.get_traced_memory()
            tracemalloc.reset_peak()
            seconds, _ = timed(lambda model=model, queries=queries: model.predict(queries))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            row = {"method": name, "atoms": len(images), "signals": len(queries), "fit, s": fitting}
            yield row | {
                "predict, s": seconds,
                "fit, MB": fit_peak / 1e6,
                "predict adds, MB": (peak - held) / 1e6,
            }


def _grow(images: np.ndarray, times: int) -> np.ndarray:
    """The images, then copies with noise, which keeps them distinct."""
    noise = np.random.default_rng(0).normal(0, 0.03, (times - 1, *images.shape))
    return np.concatenate([images, *np.clip(images + noise, 0, 1)])

"""100,000 atoms of 200 dimensions, beside celer."""

import time
import tracemalloc
from collections.abc import Iterator

import numpy as np

from benchmarks import peers
from benchmarks.problems import EULER_ALPHA, SRC_ALPHA, Case
from benchmarks.timing import Row
from euler_bench import CRC, SRC, EulerSRC
from euler_bench.features.euler import euler_map, stretch
from euler_bench.features.resize import resize
from euler_bench.features.scaling import unit_length

ATOMS, SIGNALS, SHAPE = 100_000, 64, (20, 10)
_SHIFTS = 8  # along each side


def large(case: Case) -> Iterator[Row]:
    """The atoms are crops of the training images at every shift."""
    train, test = case.images
    shifts = [(down, right) for down in range(_SHIFTS) for right in range(_SHIFTS)]
    rows = np.concatenate([_crops(train, *shift) for shift in shifts])[:ATOMS]
    labels, queries = np.tile(case.labels, len(shifts))[:ATOMS], _crops(test[:SIGNALS], 4, 4)
    for model in (CRC(), SRC(n_components=None), EulerSRC(n_components=None)):
        row = _measure(model, rows, labels, queries)
        if isinstance(model, SRC):
            peer = peers.celer_lasso(unit_length(rows), unit_length(queries), SRC_ALPHA, 1e-4)
        elif isinstance(model, EulerSRC):
            mapped = (euler_map(stretch(part), model.gamma) for part in (rows, queries))
            peer = peers.group_lasso(peers.celer_model, *mapped, EULER_ALPHA, 1e-4)
        else:
            yield row
            continue
        ratio = 1e3 * peer.seconds / row["predict, ms"]
        yield row | {"celer, ms": 1e3 * peer.seconds, "its gap": peer.gap, "celer ÷ ours": ratio}


def _crops(images: np.ndarray, down: int, right: int) -> np.ndarray:
    crops = resize(images[:, down : down - _SHIFTS, right : right - _SHIFTS], SHAPE)
    return crops.reshape(len(images), -1).astype(float)


def _measure(model: CRC | SRC | EulerSRC, rows: np.ndarray, labels: np.ndarray, queries: np.ndarray) -> Row:
    model.fit(rows[:9000], labels[:9000]).predict(queries[:2])  # loads the compiled code
    tracemalloc.start()
    start = time.perf_counter()
    model.fit(rows, labels)
    fitted = time.perf_counter()
    if isinstance(model, CRC):
        model.predict(queries)
    elif not model.classify(queries).converged.all():
        raise RuntimeError("a code missed its gap, so its time would mean nothing")
    seconds = time.perf_counter() - fitted
    peak = tracemalloc.get_traced_memory()[1] + rows.nbytes
    tracemalloc.stop()
    return {
        "method": type(model).__name__,
        "fit, s": fitted - start,
        "predict, ms": 1e3 * seconds / len(queries),
        "MB": peak / 1e6,
    }

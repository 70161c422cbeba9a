"""The robust coders and the dictionary learners, beside their plain versions and dictol."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize

import euler_bench as eb
from benchmarks import plain
from benchmarks.timing import Row, timed
from euler_bench.features.corruption import corrupt

_OURS, _PLAIN = 64, 8  # images that each side codes


def _peak_megabytes(work) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def robust(data_dir: Path) -> Iterator[Row]:
    """Extended Yale B at 96×84. NMR trains on subset 1, and the others on subsets 1 and 2."""
    data = eb.load("yaleb-lights", data_dir=data_dir)
    subsets = np.array(data.catalogue.conditions["subset"], int)
    clean = data.images[subsets == 3][::7][:_OURS].astype(float)
    for kind, level in (("pixels", 0.6), ("block", 0.4)):
        images = corrupt(clean, kind, level, seed=7)
        for model in (eb.RRC(), eb.RRCL2(), eb.CESR(), eb.NMR()):
            chosen = subsets <= (1 if isinstance(model, eb.NMR) else 2)
            row = _beside_plain(model, data.images[chosen].astype(float), data.labels[chosen], images)
            yield {"problem": f"{model.label}, {kind} {level}"} | row


def _beside_plain(model, train, labels, images) -> Row:
    rows = train.reshape(len(train), -1)
    atoms, some = normalize(rows), images[:_PLAIN]
    units = normalize(some.reshape(_PLAIN, -1))
    if isinstance(model, eb.NMR):  # ours gets the median gap that 40 plain steps reach
        code = partial(plain.nmr, atoms, labels, coding=plain.nmr_coding(atoms), steps=40)
        seconds, results = timed(lambda: [code(unit.reshape(some.shape[1:])) for unit in units])
        costs, gaps = zip(*results, strict=True)
        model.set_params(tol=float(np.median(gaps)))
    elif isinstance(model, eb.CESR):
        seconds, costs = timed(lambda: [plain.cesr(atoms, labels, unit) for unit in units])
    else:
        code = partial(plain.rrc, atoms, labels, mean=rows.mean(axis=0), ridge=isinstance(model, eb.RRCL2))
        seconds, costs = timed(lambda: [code(image.ravel()) for image in some])
    model.fit(train, labels).classify(images[:1])
    ours, result = timed(model.classify, images)
    return {
        "ours, ms": 1e3 * ours / len(images),
        "alone, ms": 1e3 * timed(model.classify, images[:1])[0],
        "gap": result.gap.max(),
        "MB": _peak_megabytes(lambda: model.fit(train, labels).classify(images)),
        "plain, ms": 1e3 * seconds / _PLAIN,
        "same labels": f"{(result.labels[:_PLAIN] == np.argmin(costs, axis=1)).sum()} of {_PLAIN}",
        "× plain": seconds / _PLAIN / (ours / len(images)),
    }


def learning(data_dir: Path) -> Iterator[Row]:
    """Half of Extended Yale B, as 504 random faces. Each time is of a fit and of labelling the other half."""
    data, random = eb.load("yaleb-random", data_dir=data_dir), np.random.default_rng(7)
    rows = normalize(data.images.reshape(len(data.images), -1) @ random.standard_normal((96 * 84, 504)))
    members = (np.flatnonzero(data.labels == c) for c in range(len(data.classes)))
    train = np.concatenate([random.choice(each, 32, replace=False) for each in members])
    test = np.setdiff1d(range(len(rows)), train)
    task = rows[train], data.labels[train], rows[test]

    def measured(side: str, work) -> Row:
        seconds, labels = timed(work, *task)
        return {f"{side}, s": seconds, f"{side}, %": 100 * np.mean(labels == data.labels[test])}

    for model, version, peer in (
        (eb.DPL(), plain.dpl, None),
        (eb.LCKSVD(), partial(plain.lc_ksvd, length=100), None),
        (eb.FDDL(), plain.fddl, _dictol),
    ):
        model.fit(rows[:130], data.labels[:130]).predict(rows[:1])
        row = measured("ours", lambda X, y, signals, model=model: model.fit(X, y).predict(signals))
        row |= measured("plain", version) | (measured("dictol", peer) if peer else {})
        yield {"method": model.label} | row | {"× plain": row["plain, s"] / row["ours, s"]}


def _dictol(samples, labels, signals):
    """Its LRSDL with no shared atoms is FDDL, here with as many steps as ours. It lacks the other two."""
    from dictol.LRSDL import LRSDL

    model = LRSDL(lambd=0.0025, lambd2=0.05, k=32, k0=0, updateX_iters=25, updateD_iters=3)
    model.fit(samples.T, labels + 1, iterations=15)
    return model.predict(signals.T) - 1

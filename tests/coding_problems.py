"""Seeded coding problems, and the duality gap written out from its definition."""

import numpy as np


def draw(rng, shape, kind):
    values = rng.normal(size=shape)
    return values + 1j * rng.normal(size=shape) if kind is complex else values


def problem(seed, atoms, dimensions, kind, signals=5, likeness=0.0):
    """Unit-length atoms and signals; `likeness` is the weight of a direction that all of them share."""
    rng = np.random.default_rng(seed)
    rows = draw(rng, (atoms + signals, dimensions), kind) + likeness * draw(rng, dimensions, kind)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows[:atoms], rows[atoms:]


def objective(atoms, signals, codes, alpha):
    return (abs(signals - codes @ atoms) ** 2).sum(axis=1) / 2 + alpha * abs(codes).sum(axis=1)


def true_gap(atoms, signals, codes, alpha):
    residuals = signals - codes @ atoms
    scale = alpha / np.maximum(abs(residuals @ atoms.conj().T).max(axis=1), alpha)
    dual = scale * (residuals.conj() * signals).real.sum(axis=1)
    dual -= scale**2 * (abs(residuals) ** 2).sum(axis=1) / 2
    primal = objective(atoms, signals, codes, alpha)
    return (primal - dual) / np.where(primal > 0, primal, 1)

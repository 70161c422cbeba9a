"""Choose among a method's candidates by stratified cross-validation. No test sample comes near."""

from collections.abc import Callable

import numpy as np

from euler_bench.experiments.record import Tuning
from euler_bench.experiments.stages import Inputs
from euler_bench.protocols.entry import Method

NEVER = -1

# Fits a method on the inputs' training samples and these labels. Returns its labels for the inputs' other
# samples, with a negative number where it abstains.
Trial = Callable[[Method, Inputs, np.ndarray], np.ndarray]


def tune(method: Method, inputs: Inputs, labels: np.ndarray, seed: int, trial: Trial) -> Tuning:
    """The most held-out samples right wins; of equals, the candidate listed first."""
    folds = deal_folds(labels, method.folds, seed)
    if (folds == NEVER).all():
        raise ValueError("choosing among candidates needs a class with two training samples or more")
    right = np.zeros(len(method.candidates), int)
    for fold in np.unique(folds[folds != NEVER]):
        held = folds == fold
        part = inputs.holding_out(held)
        for number, candidate in enumerate(method.candidates):
            right[number] += (trial(method.settled(candidate), part, labels[~held]) == labels[held]).sum()
    scores = 100 * right / (folds != NEVER).sum()
    return Tuning(chosen=method.candidates[right.argmax()], scores=scores.tolist())


def deal_folds(labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The fold that holds each sample out. Every fold leaves every class a sample to train on."""
    shuffled = np.random.RandomState(seed).permutation(len(labels))
    shuffled = shuffled[np.bincount(labels)[labels[shuffled]] > 1]
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    folds = np.full(len(labels), NEVER)
    folds[by_class] = np.arange(len(by_class)) % count
    return folds

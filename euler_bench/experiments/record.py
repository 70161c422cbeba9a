"""The stored result of one method on one split. docs/results.md describes each field."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, model_validator

FORMAT = 1
# What a repetition must give again. Names are left out, since experiments share records; so are times, and
# gaps, which move with rounding.
_REPEATABLE = (
    *("fingerprint", "classes", "train", "test", "truth", "repeat", "seed"),
    *("preprocess", "preprocessing", "corruption", "recipe", "dimensions"),
    *("predictions", "abstained", "unconverged"),
)


class Tuning(BaseModel):
    chosen: dict[str, Any]
    scores: list[float]  # each candidate's cross-validated accuracy, in %


class Outcome(BaseModel):
    """What a worker measures. Lists follow the test samples' sequence."""

    predictions: list[int]
    abstained: list[int]  # positions among the test samples
    unconverged: list[int]  # likewise
    gaps: list[float | None] | None
    max_gap: float | None
    resolved_parameters: dict[str, Any]
    warnings: list[str]
    seconds: float
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    threads: int | None = None  # on which those times were taken
    tuning: Tuning | None = None
    dimensions: int | None = None  # the axes that PCA really kept, or the pixels that downsampling left
    whole: bool = False  # whether it took its input whole, where the protocol has a PCA or a projection
    own_axes: int | None = None  # of a PCA that the estimator was built with
    imported: dict[str, str] = {}  # the state of each file that it ran or read and its key does not cover


class Record(Outcome):
    format: int = FORMAT
    key: str
    created: str
    protocol: str
    preprocess: str
    method: str
    repeat: int
    seed: int
    quota: dict[str, Any] | None = None  # a random split's rule; empty for a fixed one
    preprocessing: dict[str, Any]
    corruption: dict[str, Any] | None = None
    device: str = "cpu"  # a stored record may name another
    recipe: dict[str, Any]
    fingerprint: str
    code: str
    versions: dict[str, str]
    classes: list[str]
    train: list[int]
    test: list[int]
    truth: list[int]

    @model_validator(mode="after")
    def _is_whole(self) -> Record:
        count = len(self.test)
        if not count == len(self.truth) == len(self.predictions) > 0:
            raise ValueError("test, truth and predictions differ in length")
        if not all(0 <= position < count for position in self.abstained):
            raise ValueError("abstained points outside the test samples")
        return self

    @property
    def correct(self) -> np.ndarray:
        """Return whether each test sample was labelled correctly. An abstention never is."""
        correct = np.equal(self.predictions, self.truth)
        correct[self.abstained] = False
        return correct

    @property
    def accuracy(self) -> float:
        return 100 * int(self.correct.sum()) / len(self.test)

    @property
    def class_mean(self) -> float:
        return mean_of_classes(self.truth, self.correct)

    def difference(self, stored: Record) -> str:
        """Say how a stored record differs from this one, which was computed afresh."""
        found = [
            f"its {name} field differs"
            for name in _REPEATABLE
            if getattr(self, name) != getattr(stored, name)
        ]
        if self.test == stored.test and (count := np.not_equal(self.predictions, stored.predictions).sum()):
            found[found.index("its predictions field differs")] = (
                f"{count} of {len(self.test)} predictions differ"
            )
        if (self.tuning and self.tuning.chosen) != (stored.tuning and stored.tuning.chosen):
            found.append("tuning chose other parameters")
        accuracies = f" ({stored.accuracy:.2f}% stored, {self.accuracy:.2f}% recomputed)"
        return "; ".join(found) + accuracies if found else ""


def mean_of_classes(truth: ArrayLike, correct: ArrayLike) -> float:
    """Return the mean of the tested classes' own accuracies, in %."""
    right, sizes = np.bincount(np.asarray(truth), np.asarray(correct)), np.bincount(np.asarray(truth))
    return float(100 * np.mean(right[sizes > 0] / sizes[sizes > 0]))

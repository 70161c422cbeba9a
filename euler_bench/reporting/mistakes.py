"""Where methods go wrong: every prediction by name, and what those add up to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from euler_bench.data.dataset import Dataset
from euler_bench.experiments.record import Record
from euler_bench.reporting.layout import Layout, plain_table

CELL = ["protocol", "preprocess", "method"]
NO_ANSWER = "(none)"  # the prediction for a sample whose code was all zeros
_WORST_SHOWN = 5


class Errors(NamedTuple):
    """Each table starts with the protocol, the preprocessing and the method. Repeats are pooled."""

    predictions: pd.DataFrame  # a row for each test sample of each split
    classes: pd.DataFrame  # worst first
    conditions: pd.DataFrame
    confusion: pd.DataFrame  # counts; its index is the cell and the label, and its columns the predictions


def named_predictions(records: Sequence[Record], dataset: Dataset) -> pd.DataFrame:
    """`sample` is an index into the data set."""
    samples = np.concatenate([record.test for record in records])
    answers = [np.array(record.predictions) for record in records]
    for record, labels in zip(records, answers, strict=True):
        labels[record.abstained] = -1
    names = np.array([*dataset.classes, NO_ANSWER], object)
    columns = {
        "repeat": np.repeat([record.repeat for record in records], list(map(len, answers))),
        "sample": samples,
        "file": np.array(dataset.names, object)[samples],
        "label": names[dataset.labels[samples]],
        "prediction": names[np.concatenate(answers)],
        "correct": np.concatenate([record.correct for record in records]),
    }
    conditions = dataset.catalogue.conditions
    return pd.DataFrame(columns | {name: np.array(values)[samples] for name, values in conditions.items()})


def analyse(predictions: pd.DataFrame, dataset: Dataset) -> Errors:
    wrong = predictions[~predictions["correct"]]
    pairs = wrong.groupby([*CELL, "label", "prediction"], sort=False).size().rename("times").reset_index()
    commonest = pairs.sort_values("times", ascending=False, kind="stable").drop_duplicates([*CELL, "label"])
    classes = _accuracy_by(predictions, ["label"]).merge(commonest, "left", [*CELL, "label"])
    classes = classes.fillna({"prediction": "", "times": 0}).astype({"times": int})
    classes = classes.assign(cell=classes.groupby(CELL, sort=False).ngroup()).sort_values(
        ["cell", "accuracy"]
    )

    names = list(dataset.catalogue.conditions)
    long = predictions.melt([*CELL, "correct"], names, var_name="condition", value_name="value")
    counts = predictions.groupby([*CELL, "label", "prediction"], sort=False).size().unstack(fill_value=0)
    answers = [*dataset.classes, *([NO_ANSWER] if NO_ANSWER in counts else [])]
    cells = predictions[CELL].drop_duplicates().itertuples(index=False)
    rows = [(*cell, label) for cell in cells for label in dataset.classes]
    return Errors(
        predictions,
        classes.drop(columns="cell").rename(columns={"prediction": "taken_for"}).reset_index(drop=True),
        _accuracy_by(long, ["condition", "value"]),
        counts.reindex(
            pd.MultiIndex.from_tuples(rows, names=[*CELL, "label"]), columns=answers, fill_value=0
        ),
    )


def _accuracy_by(predictions: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = predictions.groupby([*CELL, *keys], sort=False)["correct"]
    tested, right = groups.size(), groups.sum()
    return pd.DataFrame(
        {"tested": tested, "errors": tested - right, "accuracy": 100 * right / tested}
    ).reset_index()


def error_layouts(errors: Errors) -> list[Layout]:
    """For one protocol."""
    totals = _accuracy_by(errors.predictions, []).set_index(CELL)
    by_condition = errors.conditions.set_index([*CELL, "condition", "value"])["accuracy"].to_dict()
    conditions = sorted({key[-2:] for key in by_condition})
    header = [
        "",
        "errors",
        "of",
        "all",
        *(f"{name} {value}" if value.isdigit() else value for name, value in conditions),
    ]
    rows = [
        [
            _name(cell),
            f"{wrong:,}",
            f"{tested:,}",
            *(f"{each:.2f}" for each in (accuracy, *(by_condition[*cell, *key] for key in conditions))),
        ]
        for cell, tested, wrong, accuracy in totals.itertuples()
    ]
    title = f"{totals.index[0][0]}: errors, and accuracy in %" + (" by condition" if conditions else "")
    repeats = errors.predictions["repeat"].nunique()
    layouts = [plain_table(title, header, rows, [f"The {repeats} splits are pooled."] if repeats > 1 else [])]
    worst = errors.classes[errors.classes["errors"] > 0].groupby(CELL, sort=False).head(_WORST_SHOWN)
    rows = [
        [
            "" if later else _name(tuple(each[: len(CELL)])),
            each.label,
            f"{each.errors} of {each.tested}",
            f"{each.accuracy:.2f}",
            f"{each.taken_for} ({each.times})",
        ]
        for each, later in zip(worst.itertuples(index=False), worst.duplicated(CELL), strict=True)
    ]
    header = ["", "class", "errors", "accuracy", "most often taken for"]
    return layouts + ([plain_table("The worst classes", header, rows, labels=2)] if rows else [])


def _name(cell: tuple[str, ...]) -> str:
    return f"{cell[2]}, {cell[1]}"

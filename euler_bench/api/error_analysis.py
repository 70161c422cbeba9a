"""Compute a protocol's cells, find where they go wrong, and save the tables and pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from euler_bench.api.computing import compute_tables
from euler_bench.api.options import Options
from euler_bench.api.plans import run_plan
from euler_bench.api.saving import save
from euler_bench.data.dataset import Dataset
from euler_bench.data.limits import check_limit
from euler_bench.errors import UserError
from euler_bench.experiments.runner import Result
from euler_bench.experiments.runs import file_word
from euler_bench.experiments.stages import tested_samples
from euler_bench.protocols.protocol import Protocol
from euler_bench.reporting import plots
from euler_bench.reporting.formats import as_csv
from euler_bench.reporting.mistake_plots import (
    PAIRS_ACROSS,
    PAIRS_DOWN,
    Mistake,
    draw_confusion,
    draw_mistakes,
)
from euler_bench.reporting.mistakes import CELL, NO_ANSWER, Errors, analyse, named_predictions

MAX_CLASSES = 2000  # the confusion matrix grows as their square


def find_errors(protocols: Sequence[Protocol], options: Options) -> tuple[Errors | None, Sequence[Result]]:
    """There is no analysis if every method failed."""
    if len(protocols) > 1 or options.sizes:
        raise UserError("Errors are analysed for one protocol and one training size at a time.")
    dataset = options.workspace.data.dataset(protocols[0].data)
    check_limit(protocols[0].name, len(dataset.classes), MAX_CLASSES, "classes", "Analyse a part of it.")
    experiment = compute_tables([run_plan(protocols, options)], options)[0].experiment
    cells = {
        (result.cell.protocol.name, result.cell.preprocess, result.cell.method.as_named): result
        for result in experiment.results
        if result.records
    }
    if not cells:
        return None, experiment.results
    frames = {cell: named_predictions(result.records, dataset) for cell, result in cells.items()}
    errors = analyse(pd.concat(frames, names=CELL).reset_index(CELL).reset_index(drop=True), dataset)
    if options.workspace.out:
        files: dict[str, str | bytes] = {
            f"{name}.csv": _csv(frame)
            for name in ("predictions", "classes", "conditions")
            if len(frame := getattr(errors, name))
        }
        for number, (cell, result) in enumerate(cells.items(), 1):
            stem = file_word(f"{cell[2]}-{cell[1]}")
            stem += f"-{number}" if f"confusion-{stem}.csv".lower() in map(str.lower, files) else ""
            counts = errors.confusion.xs(cell[0]).xs(cell[1]).xs(cell[2])
            files[f"confusion-{stem}.csv"] = _csv(counts.reset_index(allow_duplicates=True))
            method, protocol = result.cell.method, result.cell.protocol
            title = f"{method.label} on {protocol.label}, {cell[1]}"
            latex = [each.label for each in (method, protocol) if each.latex]
            files |= plots.files(plots.typeset(draw_confusion(counts, title), latex), f"confusion-{stem}", "")
            if dataset.samples.ndim == 3 and (mistakes := list(_mistakes(frames[cell], result, dataset))):
                files[f"misclassified-{stem}.png"] = plots.render(
                    plots.typeset(
                        draw_mistakes(mistakes, title, int((~frames[cell]["correct"]).sum())), latex
                    )
                )
        save(
            replace(experiment, words=["errors", *experiment.words]),
            options.workspace.out,
            lambda name: {f"errors/{name}/{file}": content for file, content in files.items()},
        )
    return errors, experiment.results


def _csv(frame: pd.DataFrame) -> str:
    return as_csv([frame.columns, *frame.to_numpy(object)])


def _mistakes(predictions: pd.DataFrame, result: Result, dataset: Dataset) -> Iterator[Mistake]:
    """Yield the mistakes that most splits make, taking one from each class in turn."""
    wrong = predictions[~predictions["correct"] & (predictions["prediction"] != NO_ANSWER)]
    wrong = wrong.assign(times=wrong.groupby(["sample", "prediction"])["repeat"].transform("size"))
    wrong = wrong.sort_values("times", ascending=False, kind="stable").drop_duplicates("sample")
    wrong = wrong.assign(turn=wrong.groupby("label").cumcount()).sort_values("turn", kind="stable")
    for repeat, rows in wrong.head(PAIRS_ACROSS * PAIRS_DOWN).groupby("repeat"):
        record, cell = result.records[repeat - 1], result.cell
        train = np.array(record.train)
        images = tested_samples(dataset, np.array(record.test), cell.corruption, cell.seed_of(repeat))
        for row in rows.itertuples():
            image = images[record.test.index(row.sample)]
            chosen = dataset.samples[train[dataset.labels[train] == dataset.classes.index(row.prediction)]]
            nearest = chosen[np.square(chosen - image).sum(axis=(1, 2)).argmin()]
            yield Mistake(image, row.label, nearest, row.prediction)

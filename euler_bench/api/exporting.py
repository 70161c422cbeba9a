"""Write a protocol's splits and features for a method that runs elsewhere, such as in MATLAB."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

from euler_bench.api.options import Options
from euler_bench.api.plans import cells_of, run_plan
from euler_bench.data.dataset import Dataset
from euler_bench.data.limits import check_limit
from euler_bench.errors import UserError
from euler_bench.experiments.jobs import Planner
from euler_bench.experiments.predictions import FIRST_INDEX, SplitId
from euler_bench.experiments.stages import Inputs, tested_samples
from euler_bench.experiments.store import write_atomically
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.method import EXCHANGE_SUFFIXES, built_in_method
from euler_bench.protocols.protocol import Protocol
from euler_bench.protocols.splits import Split

MAX_VALUES = 250_000_000  # a MATLAB variable holds 2 GB
_DATED_HEADER = 128  # bytes of a .mat file


def export_splits(protocols: Sequence[Protocol], path: Path, options: Options) -> None:
    if len(protocols) > 1:
        raise UserError("Export one data set at a time. One file of predictions may then serve them all.")
    if path.suffix.lower() not in EXCHANGE_SUFFIXES:
        raise UserError(f"--to {path}: end the name with .mat or .npz.")
    protocol = protocols[0].model_copy(update={"methods": (built_in_method("nn"),)})  # any would do
    if path.resolve() in [each.resolve() for each in protocol.data.paths]:
        raise UserError(f"--to {path} is the data itself. Choose another name.")
    (cells,) = cells_of([run_plan([protocol], options)], options)
    dataset, planner = options.workspace.data.dataset(protocol.data), Planner()
    splits = [(cell, split) for cell in cells for split in planner.splits(cell, dataset.catalogue)]
    count = dataset.samples.size + sum(_values(cell, split, dataset) for cell, split in splits)
    check_limit(
        "The export",
        count,
        MAX_VALUES,
        "values",
        "Give one --preprocess, fewer --repeats or a smaller --size.",
    )

    kind = path.suffix.lower()[1:]
    whole = {"labels": dataset.labels + FIRST_INDEX[kind], "classes": dataset.classes, "names": dataset.names}
    if not cells[0].corruption:  # clean test images would flatter a method that took them
        whole["samples"] = dataset.samples
    entries = [_entry(cell, split, dataset, kind) for cell, split in splits]
    content = (_as_mat if kind == "mat" else _as_npz)(whole, entries)
    if path.exists() and not options.force and path.read_bytes()[_DATED_HEADER:] != content[_DATED_HEADER:]:
        raise UserError(f"{path} exists, and holds something else. Choose another --to, or give --force.")
    write_atomically(path, content)
    options.workspace.tell(f"Wrote {path}: {len(entries)} split(s), numbered from {FIRST_INDEX[kind]}.")


def _values(cell: Cell, split: Split, dataset: Dataset) -> int:
    size = dataset.samples[0].size
    kept = cell.preprocessing.get("dimensions") or cell.preprocessing.get("pixels") or size
    return (len(split.train) + len(split.test)) * (kept if cell.preprocess == "random" else min(kept, size))


def _entry(cell: Cell, split: Split, dataset: Dataset, kind: str) -> dict[str, Any]:
    seed = cell.seed_of(split.repeat)
    tested = tested_samples(dataset, split.test, cell.corruption, seed)
    train, test = Inputs.of(
        dataset.samples[split.train], tested, cell.preprocess, cell.preprocessing, seed
    ).take()
    first = FIRST_INDEX[kind]
    return {
        "id": SplitId.of(cell, dataset.catalogue, split).text(kind),
        "preprocess": cell.preprocess,
        "repeat": split.repeat,
        "train": split.train + first,
        "test": split.test + first,
        "X_train": train,
        "y_train": dataset.labels[split.train] + first,
        "X_test": test,
        "y_test": dataset.labels[split.test] + first,
    }


def _as_mat(whole: dict[str, Any], entries: Sequence[dict[str, Any]]) -> bytes:
    splits = np.empty((1, len(entries)), [(field, object) for field in entries[0]])
    splits[0] = [tuple(map(_for_matlab, entry.values())) for entry in entries]
    variables = {name: _for_matlab(value) for name, value in whole.items()}
    scipy.io.savemat(buffer := io.BytesIO(), {**variables, "splits": splits}, oned_as="column")
    return buffer.getvalue()


def _for_matlab(value: Any) -> Any:
    """Numbers as doubles, lists of text as cells, and images as height × width × n."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return np.array(value, object)
    array = np.asarray(value, float)
    return np.moveaxis(array, 0, -1) if array.ndim == 3 else array


def _as_npz(whole: dict[str, Any], entries: Sequence[dict[str, Any]]) -> bytes:
    arrays = {f"{entry['id']}.{field}": entry[field] for entry in entries for field in entry if field != "id"}
    np.savez(buffer := io.BytesIO(), **whole, ids=[entry["id"] for entry in entries], **arrays)
    return buffer.getvalue()

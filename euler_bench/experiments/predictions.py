"""Predictions that another program made for exported splits. docs/own-method.md has the file's form."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from euler_bench.data.dataset import Catalogue
from euler_bench.data.readers.array_files import read_variables
from euler_bench.data.readers.files import File
from euler_bench.errors import UserError
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.keys import split_digest
from euler_bench.experiments.record import Outcome
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.splits import Split

FIRST_INDEX = {"mat": 1, "npz": 0}  # of samples and of classes, by the export's format
_ID = re.compile(r"(?:^|\W)(mat|npz)_([0-9a-f]{8})_([0-9a-f]{8})_([0-9a-f]{6})$")


class SplitId(NamedTuple):
    """Users' files hold these, so no release may change how they are made."""

    data: str
    split: str
    treatment: str

    @classmethod
    def of(cls, cell: Cell, catalogue: Catalogue, split: Split) -> SplitId:
        damage = cell.damage and [*cell.damage, cell.seed_of(split.repeat)]
        treatment: list[object] = [cell.preprocess, cell.preprocessing, damage]
        if damage and damage[0] in ("pixels", "salt-and-pepper"):
            treatment.append("white")  # files whose noise stopped at each image's maximum must not match
        if cell.preprocess == "random":
            treatment.append(cell.seed_of(split.repeat))
        return cls(
            digest([catalogue.fingerprint, catalogue.classes, catalogue.order.tolist()])[:8],
            split_digest(split)[:8],
            digest(treatment)[:6],
        )

    def text(self, export_format: str) -> str:
        """Return the id as a valid name for a MATLAB field. It tells how the classes were numbered."""
        return "_".join([export_format, *self])


class PredictionsFile:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise UserError(f"There is no file {path}. Check the path of the predictions.")
        file = File(path.name, str(path.parent), path.stat().st_size, lambda: path.open("rb"))
        self._name = path.name
        variables = {name: value for name, value in read_variables(file).items() if _ID.search(name)}
        meant = [name for name in variables if name.startswith("predictions.")] or variables
        self._entries: dict[SplitId, tuple[str, np.ndarray | str, int]] = {}
        for match in filter(None, map(_ID.search, meant)):
            name, wanted = match.string, SplitId(*match.groups()[1:])
            if wanted in self._entries:
                raise UserError(
                    f"{path.name} has two entries for one split: {self._entries[wanted][0]} and {name}. "
                    "Save each method's predictions in a file of their own."
                )
            self._entries[wanted] = name, variables[name], FIRST_INDEX[match[1]]
        if not self._entries:
            raise UserError(
                f"{path.name} holds no predictions under the id of an exported split. Run `euler-bench "
                "export`, and save each split's labels as predictions.(split.id) in MATLAB, or with "
                "numpy.savez(file, **{id: labels})."
            )

    def outcome(self, cell: Cell, catalogue: Catalogue, split: Split) -> Outcome:
        wanted = SplitId.of(cell, catalogue, split)
        if wanted not in self._entries:
            raise UserError(
                f"{self._name} has no predictions for repeat {split.repeat} of {cell.protocol.name} "
                f"({cell.preprocess}, {len(split.train)} training samples): {self._mismatch(wanted)}"
            )
        name, value, first = self._entries[wanted]
        where, count = f"{self._name}: {name}", len(split.test)
        if isinstance(value, str) or value.dtype.kind not in "iuf" or np.squeeze(value).ndim > 1:
            raise UserError(f"{where} is not a vector of numbers. Save one label for each test sample.")
        if value.size != count:
            raise UserError(f"{where} has {value.size} labels, but its split has {count} test samples.")
        labels = np.arange(len(catalogue.classes)) + first
        if (unknown := value[~np.isin(value, labels)]).size:
            raise UserError(
                f"{where} holds {unknown[0]:g}, which is no label. Number the classes as y_train does, "
                f"from {labels[0]} to {labels[-1]}."
            )
        return Outcome(
            predictions=(value.ravel().astype(int) - first).tolist(),
            abstained=[],
            unconverged=[],
            gaps=None,
            max_gap=None,
            resolved_parameters={},
            warnings=[],
            seconds=0,
        )

    def _mismatch(self, wanted: SplitId) -> str:
        if all(each.data != wanted.data for each in self._entries):
            return "they are for other data. Export this data, and predict again."
        if all(each[:2] != wanted[:2] for each in self._entries):
            return (
                "they are for other splits, or fewer. Give `run` the --train-per-class, --seed and "
                "--repeats that `export` had, and predict every split."
            )
        return (
            "they are for another preprocessing. Give `run` the --preprocess and --set that `export` had, "
            "and predict every split."
        )

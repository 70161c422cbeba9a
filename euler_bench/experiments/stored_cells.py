"""A cell as a run's file holds it: enough to compute it again."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from euler_bench.data.spec import InMemory
from euler_bench.experiments.runner import Result
from euler_bench.experiments.store import relative_path
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import validate
from euler_bench.protocols.entry import Method
from euler_bench.protocols.protocol import Preprocess, Protocol
from euler_bench.shipped import CONFIGS


class StoredCell(BaseModel):
    """Paths start from --out, so that a project may move as a whole."""

    protocol: dict[str, Any]  # without `data` if that, or its splits, were in memory
    preprocess: Preprocess
    method: dict[str, Any]  # without `estimator` if it held an object. With no `takes`, it takes features.
    folder: str | None  # of a user's method
    records: list[str]

    @classmethod
    def of(cls, result: Result, out: Path) -> Self:
        cell, data = result.cell, result.cell.protocol.data
        protocol = cell.protocol.model_dump(mode="json", exclude={"methods", "data"}, exclude_defaults=True)
        if splits := cell.protocol.split.path:
            protocol["split"] = {"path": relative_path(splits.expanduser().resolve(), out.resolve())}
        if occluder := cell.protocol.occluder:
            protocol["occluder"] = relative_path(occluder.expanduser().resolve(), out.resolve())
        if not (isinstance(data, InMemory) or cell.protocol.split.pairs):
            paths = (relative_path(path.resolve(), out.resolve()) for path in data.paths)
            protocol["data"] = data.model_dump(mode="json", exclude_defaults=True)
            protocol["data"] |= zip(("path", "test_path"), paths, strict=False)
        method, is_ours = cell.method, cell.method.folder.is_relative_to(CONFIGS)
        entry = method.model_dump(
            mode="json", exclude={"estimator"} if method.objects else None, exclude_defaults=True
        )
        return cls(
            protocol=protocol,
            preprocess=cell.preprocess,
            method=entry | {"takes": method.takes},
            folder=None if is_ours else relative_path(method.folder, out.resolve()),
            records=[record.key for record in result.records],
        )

    def rebuilt(self, out: Path, run: str) -> Cell | None:
        """Return the cell, or None if its data or its method was an object in a script."""
        if "data" not in self.protocol or "estimator" not in self.method:
            return None
        source, start = f"runs/{run}.json", out.resolve()
        protocol = validate(Protocol, self.protocol, source)
        folder = CONFIGS if self.folder is None else (start / self.folder).resolve()
        return Cell(
            protocol.relative_to(start),
            self.preprocess,
            validate(Method, {"takes": "features", **self.method, "folder": folder}, source),
        )

"""Everything that the report and the figures draw on, computed when first asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from euler_bench.data.dataset import Dataset
from euler_bench.data.known.sets import KNOWN_SETS
from euler_bench.errors import MissingDataError
from euler_bench.experiments.runner import Result, Workspace, compute
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.protocol import Protocol, built_in_protocol
from euler_bench.protocols.splits import Split
from euler_bench.studies.cells import at_most, paper_cells
from euler_bench.studies.measurements import Measurement, measure

ONE_PROTOCOL_A_SET = ("ar-exp1", "coil20", "pie", "lfwcrop")


@dataclass
class Evidence:
    """Whatever needs a missing data set is left out, and noted in `missing`."""

    workspace: Workspace
    full: bool = False  # readings on all of each protocol's splits
    repeats: int | None = None  # at most
    seed: int | None = None
    missing: dict[str, Result] = field(default_factory=dict)  # one that lacks each data set, by its name
    _results: dict[str, Result] = field(default_factory=dict)
    _measurements: dict[type, dict[str, Any]] = field(default_factory=dict)

    @property
    def results(self) -> list[Result]:
        """Return all the results that have been asked for so far."""
        return list(self._results.values())

    def run[Key](self, groups: Mapping[Key, Iterable[Cell]]) -> dict[Key, list[Result]]:
        """Compute all the groups at once, so that they share splits and workers."""
        cells = {key: self._adjusted(group) for key, group in groups.items()}
        wanted = {repr(cell): cell for group in cells.values() for cell in group}
        new = {name: cell for name, cell in wanted.items() if name not in self._results}
        self._results |= zip(new, compute(new.values(), self.workspace), strict=True)
        for result in self.results:
            if result.missing:
                self.missing[str(result.cell.protocol.data.name)] = result
        return {key: [self._results[repr(cell)] for cell in group] for key, group in cells.items()}

    def run_cells(self, cells: Iterable[Cell]) -> list[Result]:
        return self.run({"": cells})[""]

    def protocol(self, name: str) -> Protocol | None:
        """Return a built-in protocol, or None if its data is missing."""
        protocol = built_in_protocol(name)
        try:
            self.workspace.data.catalogue(protocol.data)
        except MissingDataError as error:
            self.missing[str(protocol.data.name)] = Result(
                Cell(protocol, "none", protocol.methods[0]), missing=str(error)
            )
            return None
        return protocol if self.seed is None else protocol.model_copy(update={"seed": self.seed})

    def fingerprints(self, protocols: Iterable[str]) -> dict[str, str | None]:
        """Return the fingerprint of each protocol's data set, or None for one that is missing."""
        found: dict[str, str | None] = {}
        for name in protocols:
            data = built_in_protocol(name).data
            found[str(data.name)] = (
                self.workspace.data.catalogue(data).fingerprint if self.protocol(name) else None
            )
        return found

    @cached_property
    def paper(self) -> list[Result]:
        """Return the results of the paper's 36 cells, those with no data included."""
        return self.run_cells(paper_cells())

    def measure[Kind: Measurement](
        self, kind: type[Kind], take: Callable[[Dataset, Split], Kind], names: Iterable[str]
    ) -> dict[str, Kind]:
        """Return a measurement on the first split of each of these protocols whose data is present."""
        if kind not in self._measurements:
            present = filter(None, map(self.protocol, names))
            self._measurements[kind] = {
                each.name: measure(kind, take, each, self.workspace) for each in present
            }
        return self._measurements[kind]

    def _adjusted(self, cells: Iterable[Cell]) -> list[Cell]:
        cells = at_most(cells, self.repeats) if self.repeats else cells
        return apply_settings(cells, {} if self.seed is None else {"seed": self.seed})


def set_title(protocol: str) -> str:
    """Return the title of a built-in protocol's data set."""
    return KNOWN_SETS[str(built_in_protocol(protocol).data.name)].title.partition(" (")[0]

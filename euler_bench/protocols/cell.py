"""A cell is one method on one protocol, with one preprocessing."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from euler_bench.protocols.entry import Method
from euler_bench.protocols.occluder import Occluder, read_occluder
from euler_bench.protocols.protocol import CorruptionKind, Preprocess, Protocol


class Corruption(NamedTuple):
    kind: CorruptionKind
    level: float
    occluder: Occluder | None = None  # in place of a block's texture

    def recipe(self) -> dict[str, Any]:
        return {"kind": self.kind, "level": self.level} | (
            {"occluder": self.occluder.digest} if self.occluder else {}
        )


class AppliedReading(NamedTuple):
    name: str
    description: str
    before: Cell
    after: Cell


@dataclass(frozen=True)
class Cell:
    protocol: Protocol
    preprocess: Preprocess
    method: Method
    point: dict[str, Any] = field(default_factory=dict)  # its value of each setting that its table varies
    changes: dict[str, Any] = field(default_factory=dict)  # the settings that differ from the YAML files'
    reading: AppliedReading | None = None  # only if the reading changed it

    def __str__(self) -> str:
        reading = f", reading {self.reading.name}" if self.reading else ""
        return f"{self.method.label} on {self.protocol.name} ({self.preprocess}{reading})"

    @property
    def preprocessing(self) -> dict[str, Any]:
        """Return the protocol's preprocessing parameters that bear on this cell."""
        return self.protocol.preprocessing.used_by(self.preprocess)

    @property
    def follows_reading(self) -> bool:
        """Whether it has a reading, whose method and preprocessing no later setting has changed."""
        if self.reading is None:
            return False
        read = self.reading.after
        return (read.preprocessing, read.method.recipe()) == (self.preprocessing, self.method.recipe())

    @property
    def without_reading(self) -> Cell:
        """Return the cell that it is a reading of, or else itself. Both have one published figure."""
        return self.reading.before if self.reading and self.follows_reading else self

    @property
    def corruption(self) -> Corruption | None:
        """Return None at level 0, so that such a cell shares the clean one's records."""
        kind, level, file = self.protocol.corruption, self.protocol.level, self.protocol.occluder
        if not (kind and level):
            return None
        return Corruption(kind, level, read_occluder(file) if file and kind == "block" else None)

    @property
    def damage(self) -> list[Any] | None:
        """Return the values that identify its corruption, for a digest."""
        return list(corruption.recipe().values()) if (corruption := self.corruption) else None

    def seed_of(self, repeat: int) -> int:
        """Return the seed for the corruption, and for estimators that draw random numbers."""
        return int(hashlib.sha256(f"[{self.protocol.seed}, {repeat}]".encode()).hexdigest()[:7], 16)

    def obstacle(self, shape: tuple[int, ...]) -> str | None:
        """Return why samples of this shape cannot be used, if they cannot."""
        if len(shape) == 1 and self.preprocess == "downsample":
            return "downsample needs images"
        if len(shape) == 1 and self.method.overriding(self.method.declared).needs_images:
            return f"{self.method.label} needs images"
        if len(shape) == 1 and self.corruption:
            return "a corruption needs images"
        return None


def grid(
    protocols: Iterable[Protocol], preprocess: Iterable[Preprocess], methods: Iterable[Method]
) -> list[Cell]:
    steps, methods = list(dict.fromkeys(preprocess)), list(methods)
    return [Cell(protocol, step, method) for protocol in protocols for step in steps for method in methods]

"""A table cell to compute."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from euler_bench.protocols.entry import Method
from euler_bench.protocols.protocol import CorruptionKind, Preprocess, Protocol


class Corruption(NamedTuple):
    kind: CorruptionKind
    level: float


class Treatment(NamedTuple):
    """What is done with a split's samples."""

    preprocessing: dict[str, Any]
    recipe: dict[str, Any]


class Reread(NamedTuple):
    """The reading that changed a cell, with the cell's treatment before and after."""

    name: str
    description: str
    written: Treatment
    read: Treatment


@dataclass(frozen=True)
class Cell:
    protocol: Protocol
    preprocess: Preprocess
    method: Method
    changes: tuple[tuple[str, Any], ...] = ()  # the settings that differ from the YAML files'
    reading: Reread | None = None

    def __str__(self) -> str:
        reading = f", reading {self.reading.name}" if self.reading else ""
        return f"{self.method.label} on {self.protocol.name} ({self.preprocess}{reading})"

    @property
    def preprocessing(self) -> dict[str, Any]:
        """The protocol's preprocessing parameters that bear on this cell."""
        return self.protocol.preprocessing.used_by(self.preprocess)

    @property
    def treatment(self) -> Treatment:
        return Treatment(self.preprocessing, self.method.recipe())

    @property
    def corruption(self) -> Corruption | None:
        """None at level 0, so that such a cell shares the clean one's records."""
        kind, level = self.protocol.corruption, self.protocol.level
        return Corruption(kind, level) if kind and level else None

    def seed_of(self, repeat: int) -> int:
        """For the corruption, and for estimators that draw random numbers."""
        return int(hashlib.sha256(f"[{self.protocol.seed}, {repeat}]".encode()).hexdigest()[:7], 16)

    def obstacle(self, shape: tuple[int, ...]) -> str | None:
        """Why samples of this shape cannot be used, if they cannot."""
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

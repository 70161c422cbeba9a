"""A table cell to compute."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from euler_bench.protocols.method import Method
from euler_bench.protocols.protocol import Preprocess, Protocol


@dataclass(frozen=True)
class Cell:
    protocol: Protocol
    preprocess: Preprocess
    method: Method
    changes: tuple[tuple[str, Any], ...] = ()  # the settings that differ from the YAML files'

    def __str__(self) -> str:
        return f"{self.method.label} on {self.protocol.name} ({self.preprocess})"

    @property
    def preprocessing(self) -> dict[str, Any]:
        """The protocol's preprocessing parameters that bear on this cell."""
        return self.protocol.preprocessing.used_by(self.preprocess)

    def obstacle(self, shape: tuple[int, ...]) -> str | None:
        """Why samples of this shape cannot be used, if they cannot."""
        if len(shape) == 1 and self.preprocess == "downsample":
            return "downsample needs images"
        if len(shape) == 1 and self.method.needs_images:
            return f"{self.method.label} needs images"
        return None


def grid(
    protocols: Iterable[Protocol], preprocess: Iterable[Preprocess], methods: Iterable[Method]
) -> list[Cell]:
    steps, methods = list(dict.fromkeys(preprocess)), list(methods)
    return [Cell(protocol, step, method) for protocol in protocols for step in steps for method in methods]

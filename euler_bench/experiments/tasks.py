"""What goes to a worker, what comes back, and the seam between the runner and whatever runs tasks."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from euler_bench.data.dataset import Dataset
from euler_bench.experiments.record import Outcome
from euler_bench.protocols.cell import Corruption
from euler_bench.protocols.method import Method
from euler_bench.protocols.splits import Split


@dataclass(frozen=True)
class Task:
    """One split with one preprocessing and one kind of corruption, and the methods that share them."""

    fingerprint: str  # names the data set
    split: Split
    preprocessing: Mapping[str, Any]
    seed: int  # for estimators that draw random numbers
    methods: Mapping[str, Method]  # by the key of the record that each will make
    own_code: Mapping[str, str]  # likewise: the `keys.own_code_digest` that went into that key
    corruptions: Mapping[str, Corruption | None] = field(default_factory=dict)  # likewise
    device: str = "cpu"

    @property
    def cost(self) -> float:
        """Of one method, roughly: enough to order tasks and to estimate the time remaining."""
        atoms, signals = len(self.split.train), len(self.split.test)
        return atoms * (atoms + signals) * (1.5 if "dimensions" in self.preprocessing else 1)


@dataclass(frozen=True)
class Failure:
    cause: str
    traceback: str = ""


Reply = tuple[str, Outcome | Failure]  # a record's key, and what became of it

# Starts tasks in the order given, on data sets keyed by fingerprint, and yields one reply for each method of
# each task, in any order. Closing the generator stops the work. `evaluation.evaluate` runs one task.
Executor = Callable[[Sequence[Task], Mapping[str, Dataset]], Generator[Reply, None, None]]

"""What goes to a worker, what comes back, and the seam between the runner and whatever runs tasks."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from euler_bench.data.dataset import Dataset
from euler_bench.experiments.record import Outcome
from euler_bench.numerics.memory import MAX_GRAM
from euler_bench.protocols.cell import Corruption
from euler_bench.protocols.entry import Method
from euler_bench.protocols.splits import Split

_WORKER_BYTES = 300_000_000  # before it has any data
_BLOCK = 256  # test samples that are worked on at once, at most


@dataclass(frozen=True)
class Task:
    """One split with one preprocessing and one kind of corruption, and the methods that share them."""

    fingerprint: str  # names the data set
    split: Split
    preprocess: str
    preprocessing: Mapping[str, Any]
    seed: int  # for estimators that draw random numbers
    methods: Mapping[str, Method]  # by the key of the record that each will make
    own_code: Mapping[str, str]  # likewise: the `keys.own_code_digest` that went into that key
    corruptions: Mapping[str, Corruption | None] = field(default_factory=dict)  # likewise

    @property
    def cost(self) -> float:
        """Return one method's cost, well enough to order tasks and to estimate the time remaining."""
        atoms, signals = len(self.split.train), len(self.split.test)
        return atoms * (atoms + signals) * (1.5 if "dimensions" in self.preprocessing else 1)

    def memory(self, dataset: Dataset) -> int:
        """Estimate a worker's peak in bytes, from measurements of our methods."""
        copies = 3 * dataset.samples.nbytes  # as it arrives, as it is held, and split
        if "pixels" in self.preprocessing:
            return _WORKER_BYTES + copies
        images = any(
            method.features or method.overriding(method.declared).takes != "features"
            for method in self.methods.values()
        )
        held = len(self.split.train) + (min(len(self.split.test), _BLOCK) // 2 if images else 0)
        return _WORKER_BYTES + copies + held * dataset.samples[0].size * (56 if images else 24)

    @property
    def pair_memory(self) -> int:
        """What a kernel or Gram matrix may add to `memory`. Not every method has one."""
        return 24 * count**2 if (count := len(self.split.train)) <= MAX_GRAM else 0


@dataclass(frozen=True)
class Failure:
    cause: str
    traceback: str = ""


# A record's key, and what became of it or, before that, the share of it that is done.
Reply = tuple[str, Outcome | Failure | float]

# Starts tasks in the order given, on data sets keyed by fingerprint, and yields a last reply for each method
# of each task, in any order. Closing the generator stops the work. `evaluation.evaluate` runs one task.
Executor = Callable[[Sequence[Task], Mapping[str, Dataset]], Generator[Reply]]

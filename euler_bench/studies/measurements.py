"""Measurements that are not predictions, kept under --out as numbers. They never hold a pixel."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import BaseModel

from euler_bench.data.dataset import Dataset
from euler_bench.experiments.hashing import digest
from euler_bench.experiments.keys import code_digest, package_digest, split_digest
from euler_bench.experiments.runner import Workspace
from euler_bench.experiments.store import refuse_newer, write_atomically
from euler_bench.protocols.protocol import Protocol
from euler_bench.protocols.splits import Split, make_splits

FORMAT = 1


class Measurement(BaseModel):
    format: int = FORMAT


def first_split(protocol: Protocol, workspace: Workspace) -> Split:
    return make_splits(protocol, workspace.data.catalogue(protocol.data))[0]


def measure[Kind: Measurement](
    kind: type[Kind], take: Callable[[Dataset, Split], Kind], protocol: Protocol, workspace: Workspace
) -> Kind:
    """`take` on the protocol's first split, unless it is stored for these data and this code."""
    topic, split = take.__module__.rpartition(".")[2], first_split(protocol, workspace)
    data = [workspace.data.catalogue(protocol.data).fingerprint, split_digest(split)]
    key = digest([data, code_digest(package_digest((f"studies/{topic}.py",)))])[:32]
    assert workspace.out is not None
    path = workspace.out / "measurements" / f"{topic}-{key}.json"
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):  # absent or damaged
        text = path.read_bytes()
        refuse_newer(path, text, FORMAT)
        if not workspace.force:
            return kind.model_validate_json(text)
    workspace.tell(f"Measuring {topic} on {protocol.name}.")
    measurement = take(workspace.data.dataset(protocol.data), split)
    write_atomically(path, measurement.model_dump_json() + "\n")
    return measurement

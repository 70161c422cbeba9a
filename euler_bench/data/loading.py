"""The way in to every data set. Only `load` decodes, and only it imports the readers."""

from pathlib import Path
from typing import TYPE_CHECKING

from euler_bench.data.known.places import has_files, known_files
from euler_bench.data.readers.source import digest, own_digest
from euler_bench.data.spec import DataSpec, InMemory

if TYPE_CHECKING:
    from euler_bench.data.dataset import Dataset


def load(spec: DataSpec, data_dir: Path) -> Dataset:
    """Read and check the data. Raises MissingDataError for an absent known set, else UserError."""
    from euler_bench.data import own
    from euler_bench.data.known import copies

    if isinstance(spec, InMemory):
        return spec.dataset
    if spec.name == "digits":
        return copies.load_digits(spec)
    if spec.name:
        return copies.load_known(spec, data_dir)
    collection = own.read_own(spec)
    own.check_own(collection, spec)
    return own.own_dataset(collection)


def is_present(spec: DataSpec, data_dir: Path) -> bool:
    """Whether there are files to load; not whether they are right."""
    if spec.name:
        return spec.name == "digits" or has_files(spec, data_dir)
    return all(path.exists() for path in spec.paths)


def source_digest(spec: DataSpec, data_dir: Path) -> str:
    """A hash of the names and bytes of every file that `load` may read. Nothing is decoded."""
    if spec.name == "digits":
        from importlib.metadata import version

        return digest([], f"scikit-learn {version('scikit-learn')}")
    if spec.name:
        return digest(known_files(spec, data_dir))
    return digest([], " ".join(own_digest(path, spec) for path in spec.paths))

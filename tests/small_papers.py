"""Cut the shipped tables down, for a test."""

from contextlib import contextmanager

import pytest

from euler_bench.experiments import published
from euler_bench.protocols.documents import as_yaml, read_mapping
from euler_bench.protocols.paper import PAPERS


@contextmanager
def changed_tables(folder, changes):
    """`changes` has the keys to replace, by the name of their table."""
    folder.mkdir()
    for path in PAPERS.folder.iterdir():
        paper = read_mapping(path)
        paper["tables"] = [table | changes.get(str(table["name"]), {}) for table in paper["tables"]]
        (folder / path.name).write_bytes(as_yaml(paper))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PAPERS, "folder", folder)
        published._shipped_figures.cache_clear()
        yield
    published._shipped_figures.cache_clear()

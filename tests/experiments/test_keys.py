import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from euler_bench.data.dataset import Catalogue
from euler_bench.experiments import keys
from euler_bench.experiments.jobs import Planner, group_into_tasks
from euler_bench.experiments.settings import apply_settings
from euler_bench.protocols.cell import Cell, grid
from euler_bench.protocols.method import built_in_method, find_method
from euler_bench.protocols.protocol import built_in_protocol

CATALOGUE = Catalogue("abc", (8, 8), ("a", "b"), np.arange(100) % 2, np.arange(100) // 2 + 1, np.arange(100))
CELL = Cell(built_in_protocol("digits"), "pca", built_in_method("src"))


def key(cell=CELL, catalogue=CATALOGUE, **settings):
    return Planner().jobs(apply_settings([cell], settings)[0], catalogue)[0].key


def test_all_that_bears_on_a_prediction_changes_the_key():
    changed = [
        key(),
        key(alpha=0.1),
        key(dimensions=5),
        key(centre=True),
        key(seed=1),
        key(corruption="block", level=0.1),
        key(corruption="block", level=0.2),
        key(corruption="pixels", level=0.2),
        key(replace(CELL, preprocess="random")),
        key(train_per_class=5),
        key(replace(CELL, preprocess="none")),
        key(catalogue=replace(CATALOGUE, fingerprint="abd")),
    ]
    assert len(set(changed)) == len(changed)


def test_nothing_else_does():
    assert key() == key(pixels=5) == key(repeats=7) == key(corruption="block", level=0)
    assert key() == key(replace(CELL, method=find_method("Mine=src")))


@pytest.mark.parametrize(
    "file", ["solvers/admm/sweeps.py", "features/pca.py", "experiments/tuning.py", "numerics/threads.py"]
)
def test_editing_the_numerical_code_changes_the_key(tmp_path, monkeypatch, file):
    package = shutil.copytree(Path(keys.__file__).parents[1], tmp_path / "copy")
    monkeypatch.setattr(keys, "PACKAGE", package)
    monkeypatch.setattr(keys, "package_digest", keys.package_digest.__wrapped__)
    before = key()
    (package / "reporting" / "latex.py").write_text("")
    assert key() == before
    (package / file).write_text("")
    assert key() != before


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("pack/__init__.py", True),
        ("pack/model.py", True),
        ("pack/inner/deep.py", True),
        ("helper.py", True),
        ("pack/unused.py", False),
    ],
)
def test_a_users_method_is_keyed_by_the_local_modules_that_it_imports(bench, file, counts):
    for name in ("pack/__init__.py", "pack/unused.py", "helper.py"):
        bench.write(name, "raise SystemExit('keys must not run the code')")
    bench.write("pack/model.py", "import os, pytest\nfrom .inner import deep")
    bench.write("pack/inner/deep.py", "def late():\n    from helper import thing")
    cell = replace(CELL, method=find_method("pack.model:Model", bench.folder))
    before = key(cell)
    bench.write(file, (bench.folder / file).read_text() + "\nrank = 2")
    assert (key(cell) != before) == counts


def test_methods_share_a_task_and_long_tasks_go_first():
    cells = grid([CELL.protocol], ["downsample", "pca"], map(built_in_method, ["src", "nn"]))
    tasks = group_into_tasks(job for cell in cells for job in Planner().jobs(cell, CATALOGUE))
    assert [len(task.methods) for task in tasks] == [2] * 10
    assert ["dimensions" in task.preprocessing for task in tasks] == [True] * 5 + [False] * 5


def test_a_path_that_matches_nothing_is_an_error():
    with pytest.raises(FileNotFoundError, match="moved"):
        keys.package_digest(("features/*.py", "moved/*.py"))

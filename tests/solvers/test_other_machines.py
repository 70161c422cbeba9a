"""A full disk under numba's cache, processes that share it, and a BLAS that threadpoolctl cannot see."""

import os
import subprocess
import sys

import joblib
import pytest
from threadpoolctl import ThreadpoolController

from euler_bench.numerics import threads

COMPILE = """
import errno, sys, time
import numpy as np
from numba.core.caching import IndexDataCacheFile as Files
from euler_bench.solvers.duplicates import first_in_gram

def full(*_):
    raise OSError(errno.EDQUOT, "Disk quota exceeded")

def slow(*arguments, save=Files._save_index):
    time.sleep(2)  # so that the other process reads the index meanwhile
    save(*arguments)

fault, *kinds = sys.argv[1:]
Files._save_index = {"full": full, "slow": slow}[fault]
kept = [first_in_gram(np.ones((3, 3), kind)).tolist() for kind in kinds]
print(kept, first_in_gram.stats.cache_hits.total())
"""


def start(folder, *arguments):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    return subprocess.Popen(
        [sys.executable, "-c", COMPILE, *arguments], env=environment, stdout=-1, text=True
    )


def output(process):
    return process.communicate(timeout=300)[0].strip()


@pytest.mark.slow
def test_code_that_cannot_be_saved_still_runs(tmp_path):
    assert output(start(tmp_path, "full", "float")) == "[[0]] 0"


@pytest.mark.slow
def test_two_processes_that_compile_at_once_both_leave_their_code(tmp_path):
    assert (
        list(map(output, [start(tmp_path, "slow", kind) for kind in ("float", "complex")])) == ["[[0]] 0"] * 2
    )
    assert output(start(tmp_path, "slow", "float", "complex")) == "[[0], [0]] 2"


@pytest.mark.parametrize(("variable", "expected"), [("", joblib.cpu_count()), ("3", 3)])
def test_without_a_visible_blas_blocks_get_the_cores_or_the_stated_limit(monkeypatch, variable, expected):
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    monkeypatch.setattr(threads.one_blas_thread, "_blas", ThreadpoolController().select(user_api="none"))
    with threads.one_blas_thread() as count:
        assert count == expected
    with threads.limit_threads(5), threads.one_blas_thread() as count:
        assert count == 5

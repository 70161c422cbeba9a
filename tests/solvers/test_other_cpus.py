"""Nothing that is stored or compiled may depend on the width of this CPU's registers."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_digits

from euler_bench import SRC, EulerSRC
from euler_bench.solvers import simd
from euler_bench.solvers.rows import padded

pytestmark = pytest.mark.slow

# Uncached, since the cache is keyed by the real CPU. Its rows are 24 values long, which 32 bytes divide.
ELSEWHERE = """
import pickle, sys
from numba.core.caching import NullCache
from euler_bench.numerics import compiled
compiled._SharedCache = lambda function: NullCache()
from euler_bench.solvers import simd
simd.REGISTER_BYTES = int(sys.argv[1])
models, images = pickle.load(sys.stdin.buffer)
pickle.dump([model.class_residuals(images) for model in models], sys.stdout.buffer)
"""


@pytest.mark.parametrize("register_bytes", [32, 64])
def test_the_row_kernels_equal_numpy(register_bytes):
    script = Path(__file__).with_name("row_kernel_checks.py")
    subprocess.run([sys.executable, script, str(register_bytes)], check=True)


def test_rows_are_padded_and_aligned_to_64_bytes():
    for dtype in (np.float32, np.float64, np.complex64):
        for width in (0, 1, 8, 9, 24):
            array = padded(3, width, dtype)
            assert array.shape[1] >= width
            assert array.ctypes.data % 64 == array.strides[0] % 64 == 0


def test_a_model_that_has_predicted_gives_the_same_with_registers_of_the_other_width():
    images, labels = load_digits(return_X_y=True)
    models = [
        SRC(n_components=24, tol=1e-9, solver="admm"),
        SRC(n_components=24, tol=1e-9),
        EulerSRC(n_components=12, tol=1e-9, solver="admm"),
    ]
    here = [model.fit(images[:100], labels[:100]).class_residuals(images[-30:]) for model in models]
    command = [sys.executable, "-c", ELSEWHERE, str(32 + 64 - simd.REGISTER_BYTES)]
    there = subprocess.check_output(command, input=pickle.dumps((models, images[-30:])))
    np.testing.assert_allclose(pickle.loads(there), here, atol=1e-5)

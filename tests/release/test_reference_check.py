"""`make check`, against references that are made for the test and hold one quick method."""

import json
import subprocess
import sys

import pytest
from generated_sets import column_major, labelled_images, write_mat

from euler_bench.check import TOLERANCE
from euler_bench.shipped import REFERENCE

pytestmark = pytest.mark.slow


@pytest.fixture
def reference(bench):
    """The shipped tables, and a digits figure that has just been computed."""
    bench.write("reference/reference.json", (REFERENCE / "reference.json").read_text(encoding="utf-8"))
    return bench.cells("run", "digits", "--method", "nn", "--preprocess", "pca", "--jobs", 1)[0]


def check(bench, digits, status):
    bench.write("reference/digits.json", json.dumps([digits]))
    command = [sys.executable, "-P", "-m", "euler_bench.check", "--reference", "reference", "--jobs", "1"]
    result = subprocess.run(command, cwd=bench.folder, env=bench.env, capture_output=True, encoding="utf-8")
    assert "Traceback" not in result.stderr
    assert result.returncode == status, result.stderr
    return result


def test_it_fails_only_when_a_figure_moves_by_more_than_the_tolerance(bench, reference):
    first = reference["accuracies"][0]
    result = check(bench, reference | {"accuracies": [first + 0.9 * TOLERANCE]}, status=0)
    assert "Computing 1 record(s); 0 already stored" in result.stderr
    for sign in (1, -1):
        result = check(bench, reference | {"accuracies": [first + sign * 1.1 * TOLERANCE]}, status=1)
        assert "MOVED" in result.stdout
        assert "1 of 1 figures" in result.stderr


def test_other_data_is_skipped_with_a_word_but_checking_nothing_is_no_pass(bench, reference):
    images, labels = labelled_images(20, 72, (32, 32))
    write_mat(
        bench.folder / "datasets/coil20/COIL20.mat", fea=column_major(images) / 255, gnd=labels[:, None]
    )
    messages = check(bench, reference, status=0).stderr
    assert "Skipping coil20: this copy of it differs" in messages
    assert "Skipping ar: it is not present" in messages
    assert "nothing was checked" in check(bench, reference | {"fingerprint": "0"}, status=1).stderr

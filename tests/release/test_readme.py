"""The README's code and `euler-bench` lines, in a folder without any of the real data sets."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from generated_sets import class_images, write_images

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
DATA_MISSING = 3


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.DOTALL | re.MULTILINE)


LINES = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
COMMANDS = [words[1:] for words in LINES if words[:1] == ["euler-bench"]]


@pytest.fixture
def bench(bench):
    bench.confine_to_loopback()
    shutil.copytree(ROOT / "examples", bench.folder / "examples")
    faces = {
        f"p{who}/{n}.png": face for who in range(3) for n, face in enumerate(class_images(who, 8, (24, 20)))
    }
    write_images(bench.folder / "faces", faces)
    return bench


def test_the_readme_has_commands_and_code_and_names_real_make_targets():
    assert COMMANDS
    assert blocks("python")
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    assert {words[1] for words in LINES if words[:1] == ["make"]} <= set(targets)


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_code(bench, code):
    script = bench.write("example.py", code)
    result = subprocess.run([sys.executable, script], cwd=bench.folder, env=bench.env, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_command(bench, words):
    if words[:2] == ["data", "fetch"]:
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            mirror = f"http://127.0.0.1:{unused.getsockname()[1]}"
            assert bench.error(*words, "--mirror", mirror).count("could not be fetched") == len(words[2:])
    elif {"digits", "list", "--data", "--reference"} & set(words):
        assert bench(*words).stdout
    else:
        assert bench(*words, status=DATA_MISSING).stderr

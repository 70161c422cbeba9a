"""Each page's examples, in order, in a folder without the real data sets that it can do without."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from generated_sets import class_images, column_major, labelled_images, write_images, write_mat

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
DATA_MISSING = 3
NEEDS_REAL_DATA = {"report", "figure", "--all", "ar-exp3"}


def blocks(page):
    return re.findall(
        r"^```(sh|python|yaml|text)\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.S | re.M
    )


@pytest.fixture
def bench(bench):
    bench.confine_to_loopback()
    shutil.copytree(ROOT / "examples", bench.folder / "examples")
    faces = {
        f"p{who}/{n}.png": face for who in range(3) for n, face in enumerate(class_images(who, 8, (24, 20)))
    }
    write_images(bench.folder / "faces", faces)
    return bench


def write_stand_ins(folder):
    images, labels = labelled_images(40, 10, (32, 32))
    write_mat(folder / "orl/ORL_32x32.mat", fea=column_major(images), gnd=labels[:, None])
    images, labels = labelled_images(38, 64, (32, 32))
    kept = np.delete(np.arange(len(images)), np.arange(18) * 64)
    write_mat(folder / "yaleb/YaleB_32x32.mat", fea=column_major(images[kept]), gnd=labels[kept, None])


def run_line(bench, program, *words):
    if program == "make":
        assert re.search(rf"^{words[0]}:", (ROOT / "Makefile").read_text(encoding="utf-8"), re.M)
    elif program == "octave-cli":
        if not shutil.which(program):
            pytest.skip("the rest of the page needs Octave")
        subprocess.run([program, *words], cwd=bench.folder, check=True, capture_output=True)
    elif words[:2] == ("data", "fetch"):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            mirror = f"http://127.0.0.1:{unused.getsockname()[1]}"
            assert bench.error(*words, "--mirror", mirror).count("could not be fetched") == len(words[2:])
    else:
        assert program == "euler-bench"
        missing = NEEDS_REAL_DATA & set(words) and "--reference" not in words
        result = bench(*words, status=DATA_MISSING if missing else 0)
        assert result.stderr if missing or words[0] == "export" else result.stdout
        return result.stdout
    return ""


def words_and_figures(text):
    """Another CPU may turn a near tie, and so move a figure or a mark."""
    words = re.sub(r"[*†]|--+", "", text).split()
    return [pytest.approx(float(w), abs=0.3) if re.fullmatch(r"[-+]?\d+\.\d+", w) else w for w in words]


def is_printed(shown, output):
    wanted = words_and_figures(shown)
    printed = [getattr(word, "expected", word) for word in words_and_figures(output)]
    return any(printed[start : start + len(wanted)] == wanted for start in range(len(printed)))


@pytest.mark.parametrize("page", sorted(page for page in PAGES if blocks(page) and page != "cluster.md"))
@pytest.mark.slow
def test_examples(bench, page):
    output, has_its_data = "", page != "own-method.md" or os.environ.get("EULER_BENCH_DATA")
    if not has_its_data:
        write_stand_ins(bench.folder / "datasets")
    elif page == "own-method.md":
        (bench.folder / "datasets").symlink_to(Path(os.environ["EULER_BENCH_DATA"]).resolve())
    for language, code in blocks(page):
        if file := re.match(r"# (\w+\.(py|yaml))\n", code):
            bench.write(file[1], code)
        elif language == "python":
            command = [sys.executable, bench.write("example.py", code)]
            result = subprocess.run(command, cwd=bench.folder, env=bench.env, capture_output=True)
            assert (result.returncode, b"Warning" in result.stderr) == (0, False), result.stderr
            assert result.stdout
        elif language == "sh":
            lines = code.replace("\\\n", " ").splitlines()
            output = "".join(run_line(bench, *shlex.split(line, comments=True)) for line in lines)
        elif has_its_data and not code.startswith("euler-bench"):  # that would be a command which takes long
            assert is_printed(code, output), output


@pytest.mark.parametrize(
    "page", [*PAGES.values(), ROOT / "benchmarks/results.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

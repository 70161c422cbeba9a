import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from euler_bench.protocols.paper import PAPERS

ROOT = Path(__file__).parents[2]


def dependencies(package, found):
    """All that a plain install of `package` brings, by name."""
    for requirement in map(Requirement, package.requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            needed = distribution(requirement.name)
            if needed.name not in found:
                found[needed.name] = needed
                dependencies(needed, found)
    return found


def link_dependencies(site):
    """Only the declared ones, so that an undeclared import fails; and without a download."""
    (info,) = site.glob("euler_bench-*.dist-info")
    for package in dependencies(Distribution.at(info), {}).values():
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (site / name).exists():
                source = Path(package.locate_file(name))
                (site / name).symlink_to(source, target_is_directory=source.is_dir())


@pytest.mark.slow
def test_the_wheel_works_in_a_clean_environment(tmp_path):
    env = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "EULER_BENCH_DATA")
    }
    env["PIP_CONFIG_FILE"] = os.devnull

    def run(*command, cwd=tmp_path):
        result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, timeout=600)
        assert result.returncode == 0, result.stderr.decode(errors="replace")
        return result.stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    paths = sysconfig.get_paths("venv", vars=dict.fromkeys(("base", "platbase"), tmp_path / "env"))
    python = shutil.which("python", path=paths["scripts"])
    run(python, "-m", "pip", "install", "--no-index", "--no-deps", "--disable-pip-version-check", wheel)
    link_dependencies(Path(paths["purelib"]))

    places = run(
        python, "-c", "import json, sys, euler_bench; print(json.dumps([euler_bench.__file__, *sys.path]))"
    )
    package, *import_path = json.loads(places)
    assert Path(package).is_relative_to(tmp_path)
    assert not any(Path(place).is_relative_to(ROOT) for place in import_path)

    command = shutil.which("euler-bench", path=paths["scripts"])
    cells = json.loads(run(command, "run", "digits", "--repeats", "1", "--format", "json"))
    assert len(cells) == 6
    assert all(cell["mean"] > 85 for cell in cells)
    shipped = json.loads(
        run(
            command,
            "table",
            *sorted(set(PAPERS.names()) - {"euler-bench"}),
            "rivals",
            "--reference",
            "--format",
            "json",
        )
    )
    reference = json.loads((ROOT / "results" / "reference" / "reference.json").read_bytes())["cells"]
    assert [cell["mean"] for cell in shipped if cell["source"] != "claimed"] == [
        cell["mean"] for cell in reference
    ]

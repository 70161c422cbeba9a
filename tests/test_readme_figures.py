import json
import subprocess
import sys
from pathlib import Path


def test_the_readme_shows_the_reference_results():
    command = [sys.executable, "-m", "euler_bench", "table", "--all", "--reference", "--format", "json"]
    cells = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    readme = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")
    assert len(cells) == 42
    for cell in cells:
        published = cell["paper_mean"]
        close = published and cell["comparable"] and abs(cell["mean"] - published) <= 2
        suffix = (f" ({published:.2f})" if published else "") + (" ✓" if close else "")
        assert f"| {cell['mean']:.2f} ± {cell['std']:.2f}{suffix} |" in readme

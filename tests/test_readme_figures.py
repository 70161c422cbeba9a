import json
import re
import subprocess
import sys
from pathlib import Path

README = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")


def is_close(cell):
    return cell["paper_mean"] and cell["comparable"] and abs(cell["mean"] - cell["paper_mean"]) <= 2


def as_shown(cell):
    published = f" ({cell['paper_mean']:.2f})" if cell["paper_mean"] else ""
    return f"{cell['mean']:.2f} ± {cell['std']:.2f}{published}" + (" ✓" if is_close(cell) else "")


def test_the_readme_shows_each_reference_cell_in_its_place_and_counts_them_rightly():
    command = [sys.executable, "-m", "euler_bench", "table", "--all", "--reference", "--format", "json"]
    cells = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    header, _, *rows = [
        [text.strip() for text in line.split("|")[1:-1]]
        for line in re.findall(r"^(?:\|[^|\n]*){5}\|$", README, re.M)
    ]
    shown, table = {}, None
    for first, protocol, *figures in rows:
        table = re.search(r"table-\d", first)[0] if first else table
        for method, figure in zip(header[2:], figures, strict=True):
            shown[table, protocol.partition(" (")[0], method] = figure
    assert shown == {(c["table"], c["protocol_label"], c["method_label"]): as_shown(c) for c in cells}

    papers = [cell for cell in cells if cell["paper_mean"]]
    close, comparable = sum(map(is_close, papers)), sum(cell["comparable"] for cell in papers)
    best = [max(papers[start : start + 3], key=lambda cell: cell["mean"]) for start in range(0, 36, 3)]
    assert f"{close} of the {comparable} comparable cells" in README
    assert f"highest mean in {sum(cell['method'] == 'euler-src' for cell in best)} of the 12 rows" in README


def test_the_readme_shows_the_reference_results_of_the_rivals(bench):
    rows = {}
    for cell in bench.cells("table", "rivals", "--reference"):
        rows.setdefault(cell["method_label"], []).append(f"{cell['mean']:.1f}")
    assert len(rows) == 7
    for label, figures in rows.items():
        assert f"| {label} | {' | '.join(figures)} |" in README

"""Where the files that come with the package are: inside it in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE / "_shipped" if (PACKAGE / "_shipped").is_dir() else PACKAGE.parent

CONFIGS = _ROOT / "configs"
REFERENCE = _ROOT / "results" / "reference"

# Each output format, with the suffix under which a table is saved in it. `tabular` is not saved.
FORMATS = {"text": ".txt", "markdown": ".md", "csv": ".csv", "json": ".json", "latex": ".tex", "tabular": ""}

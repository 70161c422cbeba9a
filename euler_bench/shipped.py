"""Where the files that come with the package are: inside it in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE / "_shipped" if (PACKAGE / "_shipped").is_dir() else PACKAGE.parent

CONFIGS = _ROOT / "configs"
REFERENCE = _ROOT / "results" / "reference"

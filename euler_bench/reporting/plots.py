"""One Matplotlib style for every plot. Nothing here touches pyplot or leaves a setting behind.

Draw inside `style()`, which also works as a decorator: Matplotlib reads its settings as it makes each artist.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe set. Markers and dashes keep the lines apart in grey.
COLOURS = ("#0072B2", "#009E73", "#D55E00", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
WIDTH = 6.9  # inches: a two-column page's text

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "errorbar.capsize": 2,
    "figure.constrained_layout.use": True,
    "figure.titlesize": "medium",
    "figure.labelsize": "medium",
    "font.size": 9,
    "grid.color": "0.9",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 200,
    "text.parse_math": False,  # a user's label may hold dollar signs
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield


def new_figure(height: float = 2.8, width: float = WIDTH) -> Figure:
    """Sizes are in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def series(index: int) -> dict[str, Any]:
    """The colour, marker and dashes of a plot's line number `index`, as keywords of `plot`."""
    choices = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    return {keyword: values[index % len(values)] for keyword, values in choices.items()}


@style()
def render(figure: Figure, format_name: str = "png") -> bytes:
    """As png, pdf or svg."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the box drawn in its place says as much
        figure.savefig(buffer, format=format_name, metadata=_UNDATED.get(format_name))
    return buffer.getvalue()


def files(figure: Figure, name: str, folder: str = "figures") -> dict[str, bytes]:
    return {f"{folder}/{name}.{suffix}": render(figure, suffix) for suffix in ("png", "pdf")}

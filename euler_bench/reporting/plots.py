"""One Matplotlib style for every plot. Nothing here touches pyplot or leaves a setting behind.

Draw inside `style()`, which also works as a decorator: Matplotlib reads its settings as it makes each artist.
"""

import io
import math
import textwrap
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text

# Okabe and Ito's colour-blind-safe set. Markers and dashes keep the lines apart in grey.
COLOURS = ("#0072B2", "#009E73", "#D55E00", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
# A method looks the same in every figure. A tuned one has its fixed twin's colour, and hollow marks.
_METHOD_COLOURS = {
    "src": COLOURS[0],
    "rsr": COLOURS[1],
    "euler-src": COLOURS[2],
    "orientation-src": "#555555",
    "robust-src": COLOURS[4],
    "crc": COLOURS[5],
    "nrc": COLOURS[6],
    "rsr-regions": "#999933",
    "lrc": "#117733",
    "procrc": "#882255",
    "crnrc": "#332288",
    "nn": "#999999",
    "linear-svm": "#8C510A",
}
_USERS_COLOURS = ("#000000", "#E4002B", "#7B2FBE", "#00A3A3", "#B8860B", "#FF69B4")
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


def new_panels(titles: Sequence[str], columns: int, **sharing: bool) -> tuple[Figure, list[Axes]]:
    columns = 2 if len(titles) == 4 and columns == 3 else min(len(titles), columns)
    rows = math.ceil(len(titles) / columns)
    figure = new_figure(0.7 + 2 * rows, WIDTH if columns > 1 else 4.6)
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).ravel())  # type: ignore[call-overload]
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(textwrap.fill(title, int(13 * figure.get_figwidth() / columns)))
    for axes in grid[len(titles) :]:
        axes.remove()
    return figure, grid[: len(titles)]


def add_legend(figure: Figure, keys: Mapping[str, Artist]) -> None:
    """Above the panels, in as many columns as fit, with the figure made taller to hold it."""
    for columns in range(len(keys), 0, -1):
        legend = figure.legend(keys.values(), keys, loc="outside upper center", ncols=columns, handlelength=3)
        width, height = (side / figure.dpi for side in legend.get_window_extent().size)
        if width < figure.get_figwidth() - 0.1 or columns == 1:
            break
        legend.remove()
    figure.set_figheight(figure.get_figheight() + height)


def typeset(figure: Figure, latex_labels: Iterable[str]) -> Figure:
    """Draw the mathematics in labels that the user marked as LaTeX, if Matplotlib knows it."""
    for label, text in product(set(latex_labels), figure.findobj(Text)):
        if label in (words := text.get_text()) and words.count("$") == label.count("$"):
            with suppress(ValueError):
                MathTextParser("path").parse(words.replace("\n", " "))
                text.set_parse_math(True)
    return figure


def method_series(names: Sequence[str]) -> list[dict[str, Any]]:
    """A user's method takes its look from its name, unless another in the figure has that look already."""
    looks, taken = [], set[int]()
    for name in names:
        base = name.removesuffix("-tuned")
        if base in _METHOD_COLOURS:
            look = series(list(_METHOD_COLOURS).index(base)) | {"color": _METHOD_COLOURS[base]}
            looks.append(
                look if base == name else look | {"markerfacecolor": "white", "linestyle": (0, (1, 1))}
            )
            continue
        number = zlib.crc32(name.encode(errors="replace")) % len(_USERS_COLOURS)
        while number % len(_USERS_COLOURS) in taken and len(taken) < len(_USERS_COLOURS):
            number += 1
        taken.add(number % len(_USERS_COLOURS))
        looks.append(
            series(number + 3) | {"color": _USERS_COLOURS[number % len(_USERS_COLOURS)], "linewidth": 1.8}
        )
    return looks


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


def files(figure: Figure, name: str, folder: str = "figures/") -> dict[str, bytes]:
    return {f"{folder}{name}.{suffix}": render(figure, suffix) for suffix in ("png", "pdf")}

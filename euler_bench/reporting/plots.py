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

from euler_bench.protocols.entry import TUNED
from euler_bench.protocols.protocol import PAPER_METHODS

# Okabe and Ito's colour-blind-safe set. Markers and dashes keep the lines apart in grey.
COLOURS = ("#0072B2", "#009E73", "#D55E00", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MORE_COLOURS = ("#332288", "#882255", "#999933", "#8C510A", "#999999")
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
    """Return an empty figure of this size in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def new_panels(titles: Sequence[str], **sharing: bool) -> tuple[Figure, list[Axes]]:
    columns = {4: 2, 8: 4}.get(len(titles), min(len(titles), 3))
    rows = math.ceil(len(titles) / columns)
    figure = new_figure(0.7 + 2 * rows, WIDTH if columns > 1 else 4.6)
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).ravel())  # type: ignore[call-overload]
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(textwrap.fill(title, int(13 * figure.get_figwidth() / columns)))
    for axes in grid[len(titles) :]:
        axes.remove()
    return figure, grid[: len(titles)]


def add_legend(figure: Figure, keys: Mapping[str, Artist]) -> None:
    """Put a legend above the panels, in as many columns as fit, and make the figure taller to hold it."""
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
    """Return a look for each method. A tuned one has its fixed twin's colour, and hollow marks.

    The paper's methods always look the same. Any other takes its look from its name, if that look is free.
    """
    colours = (*COLOURS, *_MORE_COLOURS)
    numbers = {name: number for number, name in enumerate(PAPER_METHODS)}
    for base in sorted({name.removesuffix(TUNED) for name in names} - numbers.keys()):
        # The first looks differ in their markers too.
        free = [number for number in range(len(MARKERS)) if number not in numbers.values()]
        wanted = zlib.crc32(base.encode(errors="replace"))
        numbers[base] = min(free, key=lambda each: (each - wanted) % len(MARKERS), default=len(numbers))
    looks = []
    for name in names:
        base = name.removesuffix(TUNED)
        look = series(numbers[base]) | {"color": colours[numbers[base] % len(colours)]}
        looks.append(look if base == name else look | {"markerfacecolor": "white", "linestyle": (0, (1, 1))})
    return looks


def series(index: int) -> dict[str, Any]:
    """Return the colour, marker and dashes of a plot's line number `index`, as keywords of `plot`."""
    choices = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    return {keyword: values[index % len(values)] for keyword, values in choices.items()}


@style()
def render(figure: Figure, format_name: str = "png") -> bytes:
    """Return the figure as the bytes of a png, pdf or svg file."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the box drawn in its place says as much
        figure.savefig(buffer, format=format_name, metadata=_UNDATED.get(format_name))
    return buffer.getvalue()


def files(figure: Figure, name: str, folder: str = "figures/") -> dict[str, bytes]:
    return {f"{folder}{name}.{suffix}": render(figure, suffix) for suffix in ("png", "pdf")}

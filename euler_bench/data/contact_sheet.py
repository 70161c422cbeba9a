"""A picture with one row of samples a class, in which a transposed or mislabelled set shows at once."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from euler_bench.data.dataset import Dataset

MAX_CLASSES = 120
PER_CLASS = 10
_ROWS_PER_PANEL = 40
_TILE, _GAP, _LABEL_WIDTH, _FONT_SIZE, _LABEL_LENGTH = 56, 2, 150, 12, 22


def contact_sheet(dataset: Dataset) -> bytes:
    """As a PNG file."""
    catalogue = dataset.catalogue
    shown = _spread(np.arange(len(catalogue.classes)), MAX_CLASSES)
    panels = -(-len(shown) // _ROWS_PER_PANEL)
    rows = -(-len(shown) // panels)
    height, width = (max(1, round(side * _TILE / max(catalogue.shape))) for side in catalogue.shape)
    panel_width, row_height = _LABEL_WIDTH + PER_CLASS * (width + _GAP), _TILE + _GAP
    sheet = Image.new("L", (panels * panel_width, rows * row_height), "white")
    draw, font = ImageDraw.Draw(sheet), _font()
    for place, label in enumerate(shown):
        left, top = place // rows * panel_width, place % rows * row_height
        members = np.flatnonzero(catalogue.labels == label)
        caption = f"{catalogue.classes[label][:_LABEL_LENGTH]}\n({len(members)})"
        draw.text((left + 4 * _GAP, top + 4 * _GAP), caption.encode(errors="replace").decode(), "black", font)
        for column, index in enumerate(_spread(members, PER_CLASS)):
            tile = Image.fromarray(np.rint(dataset.samples[index] * 255).astype(np.uint8))
            corner = (left + _LABEL_WIDTH + column * (width + _GAP), top)
            sheet.paste(tile.resize((width, height), Image.Resampling.BOX), corner)
    stream = io.BytesIO()
    sheet.save(stream, "png")
    return stream.getvalue()


def _spread(items: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` items from first to last, since labels that slipped show at a class's ends."""
    return items[np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def _font() -> ImageFont.FreeTypeFont:
    import matplotlib  # its DejaVu Sans has many more scripts than Pillow's own font

    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), _FONT_SIZE)

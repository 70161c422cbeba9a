"""Settings and sizes, as headings and notes put them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from euler_bench.reporting.summary import Summary

# For each setting: the axis of a plot, and a heading for one value.
_WORDS = {
    "train_per_class": ("training samples a class", "{} a class"),
    "train_fraction": ("share of each class for training", "{:.4g}% for training"),
    "n_train": ("training samples", "{} for training"),
    "dimensions": ("axes", "{} axes"),
    "pixels": ("pixels after downsampling", "{} pixels"),
    "corruption": ("corruption", "{}"),
    "level": ("level of corruption", "level {}"),
    "seed": ("seed", "seed {}"),
}
# For each corruption: its name, and what its level is.
CORRUPTIONS = {
    "pixels": ("uniform noise", "share of the pixels replaced by noise"),
    "salt-and-pepper": ("salt and pepper", "share of the pixels turned black or white"),
    "block": ("occluding block", "share of the image under a block"),
    "lighting": ("uneven gain", "swing of the gain across the image"),
}
_SYMBOLS = {"alpha": "α", "gamma": "γ", "sigma": "σ"}


def settings_text(settings: Mapping[str, Any]) -> str:
    """Return them as --set takes them."""
    return ", ".join(f"{key}={value_text(value)}" for key, value in settings.items())


def value_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def setting_words(key: str, corruption: str | None = None) -> str:
    """Return the words for a setting on the axis of a plot."""
    if key == "level" and corruption in CORRUPTIONS:
        return CORRUPTIONS[corruption][1]
    if key in _WORDS:
        return _WORDS[key][0]
    scope, _, name = key.rpartition(".")
    return _SYMBOLS.get(name, name.replace("_", " ")) + (f" of {scope}" if scope else "")


def point_words(point: Mapping[str, Any]) -> str:
    if point.get("corruption") in CORRUPTIONS:
        point = {**point, "corruption": CORRUPTIONS[point["corruption"]][0]}
    return ", ".join(
        _WORDS[key][1].format(100 * value if key == "train_fraction" else value_text(value))
        if key in _WORDS
        else f"{setting_words(key)} = {value_text(value)}"
        for key, value in point.items()
    )


def size_used(cells: Iterable[Summary]) -> str:
    """Return words such as "61–62 axes" for cells with one preprocessing, or nothing if it reduced none."""
    used = [(count, cell.preprocess) for cell in cells if not cell.whole for count in cell.dimensions]
    if not used:
        return ""
    counts = [count for count, _ in used]
    one, many = ("pixel", "pixels") if used[0][1] == "downsample" else ("axis", "axes")
    return f"{span(counts)} {one if max(counts) == 1 else many}"


def span(counts: Sequence[int]) -> str:
    return f"{min(counts)}–{max(counts)}" if min(counts) < max(counts) else str(counts[0])

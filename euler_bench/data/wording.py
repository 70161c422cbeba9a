"""Phrases that the messages about data share."""

from collections.abc import Iterable, Sequence


def some(items: Iterable[object], limit: int = 5) -> str:
    """The first few items, and how many more there are."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - limit} more" if len(words) > limit else ""
    return ", ".join(words[:limit]) + rest


def times(shape: Sequence[int]) -> str:
    return "×".join(map(str, shape))

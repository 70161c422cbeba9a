"""Text about data: how names are spelt and sorted, and phrases that messages share."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def some(items: Iterable[object], limit: int = 5) -> str:
    """The first few items, and how many more there are."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - limit} more" if len(words) > limit else ""
    return ", ".join(words[:limit]) + rest


def distinct[Item](items: Iterable[Item]) -> list[Item]:
    """Return the items in their order, without repeats. They need not be hashable."""
    listed = list(items)
    return [item for number, item in enumerate(listed) if listed.index(item) == number]


def times(shape: Sequence[int]) -> str:
    return "×".join(map(str, shape))


def normal(text: str) -> str:
    """One spelling for accented letters, which macOS stores in two parts."""
    return unicodedata.normalize("NFC", text)


def natural_key(text: str) -> tuple[list[str | int], str]:
    """Sorts s2 before s10, whatever the letter case."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], text

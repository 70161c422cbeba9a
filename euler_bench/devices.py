"""Which array library an array belongs to."""

from typing import Any


def namespace(array: Any) -> Any:
    """The array API's functions for this array."""
    return array.__array_namespace__()

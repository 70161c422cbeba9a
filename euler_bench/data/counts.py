"""Checks what was found against the counts that a protocol expects."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from euler_bench.data.spec import DataSpec, option
from euler_bench.data.wording import some
from euler_bench.errors import UserError


@dataclass(frozen=True)
class Counts:
    classes: int | None = None
    per_class: int | None = None
    images: int | None = None


def stated_counts(spec: DataSpec) -> Counts:
    return Counts(spec.classes, spec.per_class, spec.images)


def count_mismatch(labels: Sequence[str], expected: Counts) -> str | None:
    """What was found and what was expected, or None where they agree."""
    sizes = Counter(labels)
    odd = [f"{label} has {size}" for label, size in sizes.items() if expected.per_class not in (None, size)]
    if not odd and expected.classes in (None, len(sizes)) and expected.images in (None, len(labels)):
        return None
    odd += [f"{number} is absent" for number in _absent_numbers(list(sizes), expected.classes)]
    detail = f" (class {some(odd)})" if odd else ""
    return f"found {len(labels)} images in {len(sizes)} classes{detail}, but expected {describe(expected)}"


def labels_in_order(where: str, count: int, per_class: int) -> list[str]:
    if count % per_class:
        raise UserError(
            f"{where} has {count} samples, which {option('per_class', str(per_class))} does not divide."
        )
    return [str(number // per_class + 1) for number in range(count)]


def _absent_numbers(classes: list[str], expected: int | None) -> list[int]:
    """Which classes are missing, where they are numbered from 1 as in s1, obj2 and AR003."""
    found = {int(match[1]) for label in classes if (match := re.fullmatch(r"\D*(\d{1,6})", label))}
    wanted = set(range(1, (expected or 0) + 1))
    return sorted(wanted - found) if len(found) == len(classes) and found <= wanted else []


def describe(counts: Counts) -> str:
    parts = {"classes": counts.classes, "images a class": counts.per_class, "images": counts.images}
    return " and ".join(f"{number} {unit}" for unit, number in parts.items() if number)

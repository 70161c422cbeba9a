"""Names that mark the training or the test half of a set: of folders and files, or in a CSV's column."""

import re
from collections.abc import Collection

_ROLES = {
    "train": "train(?:ing)?|gallery",
    "test": "test(?:ing)?|t10k|probes?|query",
    "validation": "val(?:id(?:ation)?)?|eval(?:uation)?|dev",
}
_FILLERS = "data(?:base)? db set split image img face sample pic photo folder dir public private"
_FILLER = f"(?:(?:{_FILLERS.replace(' ', '|')})s?)*"
_ANSWERS = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no"), False
)
_WORD = re.compile(r"t10k|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def _parsed(name: str) -> tuple[str, str] | None:
    """The role, and what else the name says: nothing in TrainDatabase, "kilmer" in Val_Kilmer."""
    words = [word.lower() for word in _WORD.findall(name)]
    for role, spellings in _ROLES.items():
        rest = [word for word in words if not re.fullmatch(f"{_FILLER}(?:{spellings}){_FILLER}", word)]
        if len(rest) < len(words):
            return role, " ".join(word for word in rest if not re.fullmatch(_FILLER, word))
    return None


def role_of(name: str) -> str | None:
    """Of any name that has such a word in it."""
    return found[0] if (found := _parsed(name)) else None


def roles(names: Collection[str]) -> dict[str, str]:
    """Of names that say nothing else, or that differ from another only in their role, as orl_train may."""
    parsed = {name: found for name in names if (found := _parsed(name))}
    return {
        name: role
        for name, (role, rest) in parsed.items()
        if not rest or any(other != role and same == rest for other, same in parsed.values())
    }


def halves(names: Collection[str]) -> dict[str, bool] | None:
    """Whether each name is for training, if they make a pair. Validation serves only for want of a test."""
    found = roles(names)
    tested = "test" if "test" in found.values() else "validation"
    if not {"train", tested} <= set(found.values()):
        return None
    return {name: role == "train" for name, role in found.items() if role in ("train", tested)}


def flag_role(name: str) -> str | None:
    """Train or test, for the name of a yes-or-no variable or column such as isTest."""
    role, rest = _parsed(re.sub(r"^is(?=[a-z])", "is_", name, flags=re.I)) or (None, "")
    return role if role in ("train", "test") and rest in ("is", "mask", "flag", "") else None


def flag_parts(heading: str, cells: Collection[str]) -> dict[str, str]:
    """The part that each cell of such a column stands for. Empty for any other column."""
    answers = {cell: _ANSWERS.get(cell.casefold()) for cell in cells} if (role := flag_role(heading)) else {}
    if set(answers.values()) != {True, False}:
        return {}
    return {cell: "train" if yes == (role == "train") else "test" for cell, yes in answers.items()}

"""The words that mark the training or the test half of a set, in the name of a folder, column or variable."""

import re
from collections.abc import Collection

SAMPLE_NAMES = {"x", "fea", "data", "dat", "images", "image", "imgs", "img", "faces", "features", "samples"}
LABEL_NAMES = {"y", "gnd", "labels", "label", "target", "targets", "gt", "truth", "class", "classes", "ls"}
INDEX_NAMES = {"idx", "ind", "inds", "index", "indices", "indexes", "mask", "masks"}

_SPELLINGS = {
    "train": "training|train|gallery|trn|tra|tr",
    "test": "testing|test|t10k|probes?|query|tst|tes|te|ts|tt",
    "validation": "validation|valid|val|evaluation|eval|dev",
}
_FILLER = (
    r"(?:(?:data(?:base)?|db|set|split|image|img|face|sample|pic|photo|folder|dir|public|private)s?|\d+)"
)
# Other spellings hide in ordinary words, so only a known word may touch them, as in Xtr and ttls.
_AFFIX = f"(?:{'|'.join(sorted(SAMPLE_NAMES | LABEL_NAMES | INDEX_NAMES))}|{_FILLER})?"
_WORD = re.compile(r"t10k|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def parsed(name: str) -> tuple[str | None, list[str]]:
    """Return the half that a name speaks of, if any, and its other words: train and ["x"] for Xtr."""
    words = [word.lower() for word in _WORD.findall(name)]
    for role, spellings in _SPELLINGS.items():
        for place, word in enumerate(words):
            match = re.fullmatch(f"({_AFFIX})(?:{spellings})({_AFFIX})", word)
            if match := match or re.fullmatch(f"(.*){role}(?:ing)?(.*)", word):
                return role, [*words[:place], *filter(None, match.groups()), *words[place + 1 :]]
    return None, words


def role_of(name: str) -> str | None:
    return parsed(name)[0]


def roles(names: Collection[str]) -> dict[str, str]:
    """Return the half that each name stands for, of those that plainly stand for one.

    Such a name says nothing else, as TrainDatabase does, or has a partner, as orl_train has in orl_test.
    """
    found = {}
    for name in names:
        role, words = parsed(name)
        if role:
            found[name] = role, [word for word in words if not re.fullmatch(_FILLER + "+", word)]
    return {
        name: role
        for name, (role, rest) in found.items()
        if (not rest and len(name) > 2)  # two letters alone may be someone's initials
        or any(other != role and same == rest for other, same in found.values())
    }


def halves(names: Collection[str]) -> dict[str, bool] | None:
    """Whether each name is for training, if they make a pair. Validation serves only for want of a test."""
    found = roles(names)
    tested = "test" if "test" in found.values() else "validation"
    if not {"train", tested} <= set(found.values()):
        return None
    return {name: role == "train" for name, role in found.items() if role in ("train", tested)}


def flag_role(name: str) -> str | None:
    """Return train or test, for the name of a yes-or-no variable or column such as isTest."""
    role, words = parsed(name)
    is_flag = words in (["is"], ["mask"], ["flag"]) or (not words and name.lower().startswith(str(role)))
    return role if is_flag and role != "validation" else None

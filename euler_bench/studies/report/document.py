"""What a report is made of, whichever format it takes."""

from collections.abc import Sequence
from dataclasses import dataclass

from euler_bench.reporting.layout import Layout
from euler_bench.studies.claims import Claim


@dataclass(frozen=True)
class Picture:
    name: str  # of its file, beside the Markdown
    title: str
    caption: str
    png: bytes


@dataclass(frozen=True)
class Folded:
    """Tables that the page shows when asked."""

    title: str
    tables: Sequence[Layout]


@dataclass(frozen=True)
class Caveats:
    """The footnotes of all the tables and captions, numbered from 1."""

    texts: Sequence[str]


# A string is a paragraph. In it and in a caption, `backticks` mark code.
Block = str | Layout | Picture | Folded | Claim | Caveats


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    introduction: Sequence[str]
    sections: Sequence[Section]

    @property
    def pictures(self) -> list[Picture]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Picture)]

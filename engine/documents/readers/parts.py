"""What every reader yields, and how that becomes sections."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from engine.documents.metadata import FrontMatter
from engine.documents.model import Block, Link, Section


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


Part = Heading | Block | Link


@dataclass
class Content:
    """`title` is one that the file states apart from its headings. `incomplete`: some of its text was not read."""

    parts: list[Part]
    title: str = ""
    front_matter: FrontMatter = field(default_factory=FrontMatter)
    warnings: list[str] = field(default_factory=list)
    incomplete: bool = False


_WARNING = re.compile(
    r"\W*(?:(?i:warning|caution|danger|attention|important)\s*(?:[:!\n]|[-–—] )|(?:WARNING|CAUTION|DANGER)\b)|⚠"
)
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]*$")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|approx|ca|cf|figs?|nos?|max|min|vs|inc|ref|[a-z])\.$", re.IGNORECASE)
_LABELLED = re.compile(r"[A-Z][\w /()#.-]{0,30}: \S")


def squeeze(text: str) -> str:
    """On one line, with single spaces and no invisible characters."""
    if not text.isascii() or not text.isprintable():
        text = re.sub("[\x00-\x08\x0e-\x1b\u00ad\u200b\u2060\ufeff]", "", text)
    return " ".join(text.split())


def unwrap(lines: Iterable[str]) -> str:
    """Joins hard-wrapped lines. A break stays between sentences, and between `Label: value` lines."""
    pieces: list[str] = []
    for line in filter(None, map(squeeze, lines)):
        if pieces:
            before = pieces[-1]
            ends = _SENTENCE_END.search(before[-8:]) and not _ABBREVIATION.search(before[-12:])
            apart = (ends and not line[0].islower()) or (_LABELLED.match(before) and _LABELLED.match(line))
            pieces.append("\n" if apart else " ")
        pieces.append(line)
    return "".join(pieces)


def paragraph(text: str, page: int | None = None) -> Block:
    return Block(kind="warning" if _WARNING.match(text) else "paragraph", text=text, page=page)


def list_block(lines: Sequence[str], page: int | None = None) -> Block:
    """From lines that already open with their marks."""
    return Block(kind="steps" if lines[0][0].isdigit() else "list", text="\n".join(lines), page=page)


def sections_of(parts: Iterable[Part]) -> tuple[Section, ...]:
    """Text before the first heading gets an empty path, for the title to fill."""
    groups: list[tuple[tuple[Heading, ...], list[Block], list[Link]]] = [((), [], [])]
    for part in parts:
        above, blocks, links = groups[-1]
        if isinstance(part, Heading):
            groups.append(((*(heading for heading in above if heading.level < part.level), part), [], []))
        elif isinstance(part, Block):
            blocks.append(part)
        else:
            links.append(part)
    return tuple(
        Section(
            number=number, path=tuple(h.text for h in path), blocks=tuple(blocks), links=tuple(dict.fromkeys(links))
        )
        for number, (path, blocks, links) in enumerate((group for group in groups if group[1]), start=1)
    )

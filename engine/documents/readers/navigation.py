"""Menus, tables of contents, links to the next page and a video's chapters, told by their shape."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from engine.documents.model import Block, Link
from engine.documents.readers.parts import Heading, Part

_ITEM_MARK = re.compile(r"^\s*(?:-|\d+(?:\.\d+)*\.?)\s+", re.MULTILINE)
_STAMP = r"[(\[]?((?:\d:)?\d{1,2}[:.][0-5]\d)[)\]]?"
_CHAPTER = re.compile(rf"{_STAMP}\s.*|.*\s{_STAMP}")
_PAGE = re.compile(r"(?:[^:#?]*/)?(?:[^:/.#?]*|[^:/#?]*\.(?:mdx?|markdown|html?|\d+))(?:[#?].*)?", re.IGNORECASE)
_TURN = re.compile(r"^\W*(?:next|previous|prev|back)\b(?: \w+)?\W*$", re.IGNORECASE)
_INTRODUCES = re.compile(r":$|\b(?:following|below)\b[^.\n]*\.?$")
_MENU_SHARE = 0.8


def with_navigation(parts: Sequence[Part], has_video: bool) -> Iterator[Part]:
    """A block's links are the parts that follow it."""
    introduced = False
    for place, part in enumerate(parts):
        if isinstance(part, Block) and part.kind not in ("warning", "code"):
            after = (parts[index] for index in range(place + 1, len(parts)))
            links = [link for link in takewhile(lambda p: isinstance(p, Link), after) if isinstance(link, Link)]
            if _is_menu(part, links, introduced) or (has_video and _is_chapters(part)):
                part = Block(kind="navigation", text=part.full_text)
        if isinstance(part, Block | Heading):
            introduced = isinstance(part, Block) and bool(_INTRODUCES.search(part.text[-200:]))
        yield part


def _lines(block: Block) -> list[str]:
    if block.table:
        return [" ".join(row) for row in block.table.rows]
    return _ITEM_MARK.sub("", block.text).split("\n")


def _is_menu(block: Block, links: list[Link], introduced: bool) -> bool:
    """Nearly every line is only links to pages of the site. A download or an outside address is worth quoting."""
    inner = [link for link in links if _PAGE.fullmatch(link.target) and not link.target.startswith("//")]
    if not inner or (introduced and not all(link.target.startswith("#") for link in inner)):
        # After "You will need:", links are the rest of the sentence.
        return False
    lines, bare = _lines(block), []
    texts = [_ITEM_MARK.sub("", link.text) for link in reversed(inner)]
    for line in lines:
        rest = line
        while texts and texts[-1] in rest:
            rest = rest.replace(texts.pop(), "", 1)
        bare.append(rest != line and (not re.search(r"\w", rest) or bool(_TURN.match(rest))))
    return sum(bare) >= _MENU_SHARE * len(lines)


def _is_chapters(block: Block) -> bool:
    """Every line has a time at one end, and the times rise from near the start."""
    found = [_CHAPTER.fullmatch(line) for line in _lines(block)]
    times = [_seconds(match[1] or match[2]) for match in found if match]
    rising = sum(a < b for a, b in pairwise(times))
    return (
        len(times) >= max(2, _MENU_SHARE * len(found)) and times[0] < 180 and rising >= _MENU_SHARE * (len(times) - 1)
    )


def _seconds(stamp: str) -> int:
    return sum(int(part) * int(60**place) for place, part in enumerate(reversed(re.split("[:.]", stamp))))

"""Undoes line wrapping."""

import re
from collections.abc import Sequence, Set

_BROKEN_WORD = re.compile(r"([^\W\d_]{2,})[-‐\u00ad]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")


def join_lines(lines: Sequence[str], vocabulary: Set[str] | None = None) -> str:
    """A hyphen at a line's end stays, unless the document's `vocabulary` shows that it only splits a word."""
    pieces: list[str] = []
    for line in lines:
        if pieces and not re.search(r"\w[-‐–\u00ad]$", pieces[-1]):
            pieces.append(" ")
        elif pieces and vocabulary is not None and _splits_a_word(pieces[-1], line, vocabulary):
            pieces[-1] = pieces[-1][:-1]
        pieces.append(line)
    return "".join(pieces).replace("\u00ad", "")


def _splits_a_word(line: str, following: str, vocabulary: Set[str]) -> bool:
    head, tail = _BROKEN_WORD.search(line), _FIRST_WORD.match(following)
    if not head or not tail or not tail[0].islower():
        return False
    first, second = head[1].casefold(), tail[0]
    return first + second in vocabulary or not (f"{first}-{second}" in vocabulary or {first, second} <= vocabulary)


def vocabulary_of(lines: Sequence[str]) -> set[str]:
    """The words that are whole for certain."""
    text = re.sub(r"\S+[-‐\u00ad]\n\S+", " ", "\n".join(lines)).casefold()
    return set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", text))

"""Rewrites a question for "what about the other one": the new words replace the words that they stand in for."""

import re
from collections.abc import Iterator, Sequence

from engine.answer.findings import Question
from engine.conversation.phrasing import content_words
from engine.documents.model import Section
from engine.search.view import View
from engine.text.normalise import fold, words

_KINDS = [
    re.compile(pattern)
    for pattern in (
        "front|rear|back",
        "left|right",
        "upper|lower|top|bottom",
        "inner|outer|inside|outside|internal|external|indoor|outdoor",
        "inlet|outlet|input|output",
        "hot|cold|warm|hottest|coldest",
        "min|max|minimum|maximum|lowest|highest|smallest|largest|cheapest|average|avg|mean|total|sum",
        "length|width|height|depth|weight|long|wide|tall|high|deep|heavy",
        "install|remove|installing|removing|enable|disable|open|close|start|stop",
        "january|february|march|april|may|june|july|august|september|october|november|december"
        "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|q[1-4]",
        r"(?:19|20)\d\d",
        r"\d{1,3}(?:\.\d+)?[a-z]{0,3}",
    )
]
_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")
_SECTIONS = 5
_ROWS = 2000


def swap_words(earlier: Question, fragment: str, view: View) -> str:
    """`earlier.text` holds no product's name. The documents decide which of its words the fragment replaces."""
    new = [word for word in _WORD.findall(fold(fragment)) if content_words(word)]
    text, unplaced = earlier.text, []
    for word in new:
        if (swapped := _swap_within_kind(text, word)) is not None:
            text = swapped
        elif word not in words(text):
            unplaced.append(word)
    if not unplaced:
        return text
    hits = view.search(f"{' '.join(unplaced)} {text}", earlier.products, limit=_SECTIONS)
    hits += view.search(" ".join(unplaced), earlier.products, limit=_SECTIONS)
    sections = [hit.section for hit in hits]
    fresh, old = _roots(" ".join(unplaced)), _roots(text) - _roots(fragment)
    replaced = _same_column(sections, fresh, old) or _not_beside(sections, fresh, old, view, text)
    kept = _WORD.sub(lambda match: "" if _roots(match[0]) & replaced else match[0], text)
    return " ".join([*kept.rstrip("?. ").split(), *unplaced])


def has_siblings(word: str) -> bool:
    return word.isalpha() and any(kind.fullmatch(word) for kind in _KINDS)


def _swap_within_kind(text: str, word: str) -> str | None:
    kind = next((kind for kind in _KINDS if kind.fullmatch(word)), None)
    for match in _WORD.finditer(text):
        if kind and kind.fullmatch(match[0].casefold()) and match[0].casefold() != word:
            return text[: match.start()] + word + text[match.end() :]
    return None


def _roots(text: str) -> set[str]:
    return {word.removesuffix("s") for word in content_words(text)}


def _same_column(sections: Sequence[Section], fresh: set[str], old: set[str]) -> set[str]:
    """The old words that another cell holds, in a column (or header row) where one cell holds the fresh ones."""
    for column in _columns(sections):
        cells = [_roots(cell) for cell in dict.fromkeys(column)]
        if holding := [cell for cell in cells if fresh <= cell]:
            best = max(holding, key=lambda cell: len(cell & old))
            if replaced := set().union(*cells) & old - best:
                return replaced
    return set()


def _columns(sections: Sequence[Section]) -> Iterator[Sequence[str]]:
    for table in (block.table for section in sections for block in section.blocks if block.table):
        yield from zip(*table.rows[:_ROWS], strict=True)
        yield table.headers


def _not_beside(sections: Sequence[Section], fresh: set[str], old: set[str], view: View, text: str) -> set[str]:
    """The old words of the documents' own that are missing from the best sentence about the fresh ones."""
    sentences = [
        _roots(f"{section.heading} {sentence}")
        for section in sections
        for sentence in re.split(r"\n|(?<=[.!?]) ", section.text)[:_ROWS]
    ]
    beside = max((roots & old for roots in sentences if fresh <= roots), key=len, default=set())
    known = [word for word in content_words(text) if view.knows_word(word)]
    # With nothing to go on, only the last word stays: it usually names what is wanted, and not the thing.
    return _roots(" ".join(known)) & old - (beside or _roots(" ".join(known[-1:])))

"""Ranges in a table that lost its borders, as one copied from a web page has. They give hits, and clear nothing."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from engine.documents.notice import Rule, Span
from engine.recalls import phrases
from engine.recalls.reading.tokens import TO
from engine.recalls.serials import form

_JOINT = re.compile(rf"(?<=[A-Z0-9])(?: {TO} |-)(?=[A-Z0-9])")
_LAST_RUN = re.compile(r"[A-Z0-9]*$")
_FIRST_RUN = re.compile(r"[A-Z0-9]*")
_SHORTEST = 5
_LONGEST = 24
RUN_TOGETHER = "the cells of its table have run together"


def glued_ranges(text: str, blank: Rule, models: Sequence[str]) -> list[Rule]:
    """Each is for the models that stand last before it."""
    if phrases.SPARES.search(text) or phrases.EXCEPT.search(text):
        return []
    rules, position, own = [], 0, blank.models
    for joint in _JOINT.finditer(text):
        before = _LAST_RUN.search(text, max(joint.start() - _LONGEST, position), joint.start())
        after = _FIRST_RUN.match(text, joint.end(), joint.end() + _LONGEST)
        if not (before and after and (span := _ends(before[0], after[0]))):
            continue
        own = tuple(name for name in models if name in text[position : joint.start() - len(span.first)]) or own
        position = joint.end() + len(span.last)
        found = {"spans": (span,), "models": own, "doubt": RUN_TOGETHER, "is_at_least": True}
        rules.append(blank.model_copy(update=found))
    return rules


def _ends(before: str, after: str) -> Span | None:
    """The end of the one and the start of the other that are most alike, and in order."""
    cuts = [(before[-n:], after[:n]) for n in range(_SHORTEST, min(len(before), len(after)) + 1)]
    fitting = [(low, high) for low, high in cuts if form(low) == form(high) and low < high and low[0] == high[0]]
    best = max(fitting, key=lambda ends: (Prefix.similarity(*ends), len(ends[0])), default=None)
    return Span(first=best[0], last=best[1]) if best and form(best[0]).count("9") >= _SHORTEST - 1 else None

"""A model's text read as a route, or as statements with their evidence."""

import re
from collections.abc import Sequence

from engine.answer.findings import Evidence, RouteName
from engine.answer.lines import plain
from engine.answer.writer import Statement
from engine.llm.prompts import ROUTES

_ROUTE_LINE = re.compile(rf"\W*(?:(?:route|way)\W+)?({'|'.join(ROUTES)})(?:[^\w\n]*(?:\n|$)|:)", re.IGNORECASE)
_LABELS = re.compile(r"((?:\s*\[[^\[\]\n]+\](?!\())+)([.!]?)")
_DECORATION = re.compile(r"^\s*[-*•] |\*\*|`")


class UnknownLabel(Exception):
    """The message is the objection, for the model and the trace."""


def split_route(text: str) -> tuple[RouteName | None, str]:
    """The route that opens a reply, if any, and the rest."""
    match = _ROUTE_LINE.match(text)
    if match is None:
        return None, text
    return next(name for name in ROUTES if name == match[1].lower()), text[match.end() :]


def read_statements(draft: str, evidence: Sequence[Evidence]) -> list[Statement]:
    """Labels close a statement. Words that no label follows on their line become one with no evidence."""
    statements = []
    for line in draft.splitlines():
        pieces = [*_LABELS.split(_DECORATION.sub("", line)), "", ""]
        for words, labels, stop in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            if re.search(r"\w", words):
                text = " ".join(f"{words}{stop}".split())
                statements.append(Statement((plain(text),), _resolve(labels, evidence)))
    return statements


def _resolve(labels: str, evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
    cited: list[Evidence] = []
    known = {passage.label.casefold() for passage in evidence}
    for inside in re.findall(r"\[([^\]]+)\]", labels.casefold()):
        for label in [inside] if inside in known else map(str.strip, re.split(r"[,;]", inside)):
            if label not in known:
                choices = ", ".join(dict.fromkeys(passage.label for passage in evidence))
                raise UnknownLabel(f"A label names no passage that was given. The labels are: {choices}.")
            cited += [passage for passage in evidence if passage.label.casefold() == label]
    return tuple(cited)

"""How a reply misses what a turn expects."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from bot.evaluation.cases import Place, Turn
from engine.answer.reply import Citation, Reply
from engine.documents.model import Document
from engine.text.normalise import fold, words

_OPENING = 300
_MOST_CHARACTERS = 3000
_MOST_SECTIONS = 5
_VERDICT_WORDS = {
    "affected": "affected",
    "not_affected": "not affected",
    "no_recall": "no recall found",
    "unknown": "cannot tell",
}


def faults(kind: str, turn: Turn, reply: Reply, documents: Sequence[Document]) -> list[str]:
    return [*_wording(kind, turn, reply), *_sources(turn, reply), *_outcome(turn, reply), *_form(reply, documents)]


@lru_cache(maxsize=256)
def _bare(text: str) -> str:
    return fold(re.sub(r"[*_`\\]", "", text))


def says(text: str, phrase: str) -> bool:
    """Whether the phrase stands there as itself: 5 is not in 15, 5.5 or "section 5", nor A-1 in A-1S."""
    phrase = _bare(phrase)
    # A unit may stand apart from its number, but the last letter of a name may not: A-1S is not in "A-1 sheet".
    parts = re.findall(r"[\d.,]+|[^\d., ]+", phrase) if phrase[:1].isdigit() else phrase.split()
    pattern = " ?".join(map(re.escape, parts))
    if phrase[:1].isdigit():
        pattern = rf"(?<![^\W_x])(?<!\d[.,])(?<!section )(?<!page )(?<!§){pattern}"
    elif phrase[:1].isalpha():
        pattern = rf"(?<![^\W\d]){pattern}"
    if phrase[-1:].isdigit():
        pattern += r"(?!\d|[.,]0*[1-9])" + (r"(?!\w)" if phrase[0].isalpha() and " " not in phrase else "")
    return re.search(pattern, _bare(text)) is not None


def _wording(kind: str, turn: Turn, reply: Reply) -> Iterator[str]:
    text = reply.text[:_OPENING] if kind == "table" else reply.text
    where = f" in its first {_OPENING} characters" if kind == "table" else ""
    for choices in turn.says:
        if not any(says(text, choice) for choice in choices):
            yield f"does not say {' or '.join(map(repr, choices))}{where}"
    shown = [reply.text]
    if kind == "access":
        shown += [*reply.options, *(text for c in reply.citations for text in (c.source, c.section, c.quote))]
    yield from (f"says {phrase!r}" for phrase in turn.never_says if any(says(part, phrase) for part in shown))
    offered = {"".join(words(option)) for option in reply.options}
    yield from (f"does not offer {option!r}" for option in turn.options if "".join(words(option)) not in offered)


def _is_at(citation: Citation, place: Place) -> bool:
    heading = words(place.section or "")
    return citation.file == place.file and (not heading or words(citation.section)[-len(heading) :] == heading)


def _sources(turn: Turn, reply: Reply) -> Iterator[str]:
    yield from (f"does not cite {place}" for place in turn.cites if not any(_is_at(c, place) for c in reply.citations))
    if turn.cites_first is not None and not any(_is_at(c, p) for c in reply.citations[:1] for p in turn.cites_first):
        yield f"does not cite {' or '.join(map(str, turn.cites_first))} first"
    yield from (f"cites {file}" for file in turn.never_cites if any(c.file == file for c in reply.citations))


def _outcome(turn: Turn, reply: Reply) -> Iterator[str]:
    if turn.status is not None and reply.status not in turn.status:
        yield f"the status is {reply.status}, not {' or '.join(turn.status)}"
    if turn.urgent is not None and reply.urgent != turn.urgent:
        yield "is taken for an emergency" if reply.urgent else "is not taken for an emergency"
    if turn.route is not None and reply.route != turn.route:
        yield f"the route is {reply.route}, not {turn.route}"
    if turn.tools is not None and (tools := [step.tool for step in reply.steps]) != turn.tools:
        yield f"the tools are {tools}, not {turn.tools}"
    if turn.value is not None and (reply.value is None or not math.isclose(reply.value, turn.value, rel_tol=0.005)):
        yield f"the value is {reply.value}, not {turn.value:g}"
    results = [verdict.result for verdict in reply.verdicts]
    if turn.verdicts is not None and (
        len(results) != len(turn.verdicts) or any(r not in ok for r, ok in zip(results, turn.verdicts, strict=True))
    ):
        yield f"the verdicts are {results}, not {[' or '.join(ok) for ok in turn.verdicts]}"


def _form(reply: Reply, documents: Sequence[Document]) -> Iterator[str]:
    """What holds for every reply."""
    if len(reply.verdicts) == 1 and not " ".join(words(reply.text)).startswith(
        _VERDICT_WORDS[reply.verdicts[0].result]
    ):
        yield "does not open with its verdict"
    for file in dict.fromkeys(citation.file for citation in reply.citations):
        texts = (f"{' '.join(s.path)} {s.text}" for d in documents if d.file == file for s in d.sections)
        known = {word for text in texts for word in words(text)}
        if any(not known.issuperset(words(c.quote)) for c in reply.citations if c.file == file):
            yield f"a quote is not from {file}"
    if reply.route not in ("list", "calculate", "compare") and len(reply.verdicts) <= _MOST_SECTIONS:
        if len(reply.text) > _MOST_CHARACTERS:
            yield f"runs to {len(reply.text):,} characters"
        if len({(citation.source, citation.number) for citation in reply.citations}) > _MOST_SECTIONS:
            yield f"cites more than {_MOST_SECTIONS} sections"

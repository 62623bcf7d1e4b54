"""Finds the words that a planner quotes in what it was shown. The reply then has the document's own sentences."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.answer.findings import Evidence
from engine.text.normalise import fold
from engine.text.sentences import sentence_spans

_GAP = re.compile(r"…|\.\.\.|\n")
# Typography, spacing and list marks may differ. A digit's sign, point or comma may not.
_TOKEN = re.compile(r"(?:(?<![^\s(])-(?=\d))?\d+(?:[.,]\d+)*|[^\W\d_]+|[<>≤≥]")
_SHORT_LINE = 300


def located(quote: str, shown: Sequence[Evidence]) -> Evidence | None:
    """The whole sentences and rows that hold the quote, so that no "not" or "unless" is cut off. `shown` is of one
    section. None if any of the quote is not there."""
    pieces = [(passage, *span) for passage in shown for span in _sentences(passage.quote)]
    tokens = [(token, n) for n, (e, start, end) in enumerate(pieces) for token in _tokens(e.quote[start:end])]
    text, held, after = [token for token, _ in tokens], set(), 0
    for wanted in filter(None, map(_tokens, _GAP.split(quote))):
        places = [at for at in range(len(text)) if text[at] == wanted[0] and text[at : at + len(wanted)] == wanted]
        if not places:
            return None
        at = next((place for place in places if place >= after), places[0])
        after = at + len(wanted)
        held |= {n for _, n in tokens[at:after]}
    if not held:
        return None
    lines: list[str] = []
    for n in sorted(held | {lead for n in held if (lead := _lead_in(pieces, n)) is not None}):
        passage, start, end = pieces[n]
        runs_on = n - 1 in held and start and "\n" not in passage.quote[pieces[n - 1][2] : start]
        lines.append(f"{lines.pop()} {passage.quote[start:end]}" if runs_on else passage.quote[start:end])
    first, start, end = pieces[min(held)]
    paged = (line for block in first.section.blocks if block.page for line in block.lines())
    page = next((page for line, page in paged if first.quote[start:end] in line), first.page)
    return replace(first, quote="\n".join(dict.fromkeys(lines)), lead="", page=page, aside=False)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold(text))


def _sentences(text: str) -> list[tuple[int, int]]:
    """A row, a step or a short paragraph stays whole."""
    spans = []
    for line in re.finditer(r"[^\n]+", text):
        if len(line[0]) <= _SHORT_LINE or " · " in line[0]:
            spans.append(line.span())
        else:
            spans += [(line.start() + start, line.start() + end) for start, end in sentence_spans(line[0])]
    return spans


def _lead_in(pieces: Sequence[tuple[Evidence, int, int]], n: int) -> int | None:
    """The line that a list's item hangs on, such as "Never use:"."""
    lines = [passage.quote[start:end] for passage, start, end in pieces[: n + 1]]
    above = next((at for at in range(n, -1, -1) if not lines[at].lstrip().startswith("- ")), n)
    return above if above < n and lines[above].endswith(":") else None

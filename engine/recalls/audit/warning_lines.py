"""Which lines of a document tell a shop to stop using, to stop selling or to pull some units."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.recalls import phrases
from engine.recalls.audit.classifier import load_classifier, tokens
from engine.recalls.audit.orders import names_a_topic
from engine.recalls.audit.suspects import is_a_mail
from engine.recalls.audit.text import LONGEST_STATEMENT, Line, Text
from engine.text.english import phrase
from engine.text.identifiers import identifiers
from engine.text.normalise import spaced

_A_BULLETIN = phrase(r"bulletins?|notices?|advisor(?:y|ies)|alerts?")
# The backstop: with these words, a line of a note counts unless the classifier is sure that it is calm.
_PLAIN = phrase(
    rf"{phrases.NOTICE.pattern}(?![^.!]*\?)|{phrases.HELD.pattern}"
    r"|(?:stop|cease|discontinue) (?:use|\w+ing)|(?:not|\w+n't) (?:to )?(?:be )?"
    r"(?:used?|sell|sold)(?! (?:for|as|with|[io]n)\b)|out of (?:service|use)"
    r"|(?:return|pull|replace|swap|exchange|scrap) (?:all|every)"
)
# The log odds from which a line counts. Each further line of a note is one more chance of a needless hold.
_SURELY_CALM, _IN_A_LINE, _IN_A_NOTE, _IN_A_MANUAL = -2.5, -1.0, -0.5, 3.0
# A bulletin that gives no number has left everything to its words.
_IN_A_BARE_BULLETIN = -1.75
# The mean log odds of a manual's manner up to which a page is a note, and from which it is a manual.
_NOTE, _MANUAL = 0.3, 1.5
_FEW = 3


def warning_lines(text: Text) -> Iterator[Line]:
    said = [line.text[:LONGEST_STATEMENT] for line in text.lines]
    odds = [load_classifier().odds(words) for words in said]
    is_a_bulletin = _A_BULLETIN.search(spaced(f"{text.document.title} {text.document.file.rpartition('/')[2]}"))
    in_a_note = _IN_A_LINE if len(said) <= _FEW else _IN_A_NOTE
    if is_a_bulletin and not identifiers(text.prose):
        in_a_note = _IN_A_BARE_BULLETIN
    manner = _NOTE if is_a_bulletin or is_a_mail(text) else _manner(text, [manual for _, manual in odds])
    # A manual says "take them out" and "do not use" all the time, and means one step of a job.
    least, least_if_plain = (np.interp(manner, (_NOTE, _MANUAL), (x, _IN_A_MANUAL)) for x in (in_a_note, _SURELY_CALM))
    for line, words, (warning, _) in zip(text.lines, said, odds, strict=True):
        is_backed = warning >= least_if_plain and _PLAIN.search(words)
        if (warning >= least or is_backed) and not (phrases.SPARES.search(words) or names_a_topic(line, text)):
            yield line


def _manner(text: Text, odds: Sequence[float]) -> float:
    """By its sentences, since a list of stock does not make a note a manual. A few of them prove little."""
    lines = zip(text.lines, odds, strict=True)
    prose = [manual for line, manual in lines if not line.table and len(tokens(line.text[:LONGEST_STATEMENT])) > _FEW]
    return sum(prose) / (len(prose) + 1)

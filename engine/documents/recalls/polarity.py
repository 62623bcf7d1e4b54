"""Whether a statement covers the values in it or spares them. Values stand in the text as ¤."""

import re

from engine.documents.recalls import phrases
from engine.documents.recalls.phrases import phrase
from engine.documents.recalls.spans import blot

_IF = phrase(
    r"if|unless|provided|once|when|only|(?:with|without|bearing|having|showing|marked|that (?:have|has|bear|show"
    r"|carry))"
    rf"(?! (?:the |a |an |these |any of the )?(?:following|{phrases.FIELD.pattern}|models?)| ?\W?¤)"
    r"|(?:made|built|manufactured|produced|sold|shipped) (?:after|before|since|from|between|in|at)"
)


_PLAIN_EXCEPTION = re.compile(
    rf"(?:[\W¤]|\b(?:{phrases.FIELD.pattern}|the|following|these|those|listed|below|any|numbers?|units?|with|and|or"
    r"|in|ranges?|\w+s(?= ¤| with| listed|:)|which|whose|that)\b)*",
    re.IGNORECASE,
)


def polarity(rest: str, position: int, inherited: bool) -> tuple[bool, str]:
    """Whether the value at this place is spared, and any doubt of that."""
    clause, before = _clause(rest, position)
    is_excepted = phrases.EXCEPT.search(before) is not None
    main = phrases.EXCEPT.split(clause)[0]
    spares = phrases.SPARES.search(main.strip()) is not None
    covers = phrases.COVERS.search(phrases.SPARES.sub("", main.strip())) is not None
    if spares and phrases.THE_REST.search(before) and not is_excepted:
        return False, ""
    if spares and covers and not re.search(r"\b(?:in|within|inside|from) \w+ (?:affected|recalled) \w+", main):
        return False, "it both covers and spares units in one sentence"
    if is_excepted and not _PLAIN_EXCEPTION.fullmatch(phrases.EXCEPT.split(before)[-1]):
        return False, "it is not clear what its exception applies to"
    excludes = (spares or (inherited and not covers)) != is_excepted
    if excludes and _IF.search(clause[len(main) :] if is_excepted else clause):
        return True, "it spares units on a condition that a serial does not show"
    if not excludes and phrases.THE_REST.search(before[-30:]) and re.search(r"\boutside\b", before):
        return False, "it speaks of units outside a range"
    return excludes, ""


def _clause(rest: str, position: int) -> tuple[str, str]:
    """The clause around a place, and its words before that place, without any remarks in brackets elsewhere."""
    for aside in re.finditer(r"\([^()]*\)", rest):
        if not aside.start() < position < aside.end():
            rest = blot(rest, aside, " ")
        elif phrases.SPARES.search(aside[0]):
            return aside[0], rest[aside.start() : position]
    breaks = [
        m
        for m in re.finditer(r";|,? (?:but|while|whereas|however|and(?= (?:all |any |no )?other))\b(?! not)", rest)
        if _parts_clauses(rest, m)
    ]
    start = max((match.end() for match in breaks if match.end() <= position), default=0)
    end = min((match.start() for match in breaks if match.start() > position), default=len(rest))
    return rest[start:end], rest[start:position]


def _parts_clauses(rest: str, match: re.Match[str]) -> bool:
    sides = rest[: match.start()], rest[match.end() :]
    return all(phrases.COVERS.search(side) or phrases.SPARES.search(side) for side in sides)

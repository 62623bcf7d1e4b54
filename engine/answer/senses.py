"""Whether a claim keeps its quote's order of events, its negations and its directions. All text is in lower case.

Words are compared only to find which clause of the quote a clause of the claim is about. New words are no fault.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.answer import cues
from engine.text.normalise import words
from engine.text.terms import terms

_SENTENCE = re.compile(r"[.!?](?: |$)|\n")
_CLAUSE = re.compile(
    r"[.!?](?: |$)|[;\n·|()]| - |,? \b(?=(?:but|because|since|so|if|when|while|whereas|which|otherwise|as it|or it"
    r"|or you|or the)\b)|,? and (?=(?:do|don't|never|must|is|are|it|the|should|can)\b)|, (?!(?:or|nor) )"
)
_NOT, _LIKE_NOT = re.compile(cues.NOT), re.compile(f"{cues.LIKE_NOT}|¬")
_ORDER = re.compile(rf"(?P<then>{cues.THEN})|(?P<before>{cues.BEFORE})|(?P<after>{cues.AFTER})|(?P<until>{cues.UNTIL})")
# A negation carries on through a list: "do not use oil, grease or wax".
_LISTING = re.compile(r",(?= (?:(?:[\w-]+ )?[\w-]+, )*(?:(?:[\w-]+ ){1,2})?(?:or|nor) (?!it|you|the))")
_UNDOES = re.compile(r"^(?:un(?=\w{3,}(?:ed|ble)$)|dis(?=\w{4}))")
# They carry a negation to the word that matters: "do not try to open it".
_LIGHT = frozenset(terms("use let allow try attempt must may need get make sure ever always put first only keep"))


@dataclass(frozen=True)
class _Order:
    earlier: frozenset[str]
    later: frozenset[str]
    word: str


def order_faults(claim: str, quote: str, *, same_language: bool) -> Iterator[str]:
    given = list(_orders(quote))
    for own in _orders(claim):
        if same_language:
            fits = [_fit(own, other) for other in given]
            is_turned = bool(fits) and -min(fits) > max(max(fits), 0)
        else:
            is_turned = {own.word, *(other.word for other in given)} == {"before", "after"}
            is_turned &= all(other.word != own.word for other in given)
        if is_turned:
            yield "The quote has these in the other order."


def negation_faults(claim: str, quote: str, *, same_language: bool) -> Iterator[str]:
    claim, quote = _without_orders(claim), _without_orders(quote)
    if same_language:
        is_added, is_dropped = _affirms(quote, claim), _affirms(claim, quote)
    else:
        sentences = [sentence for sentence in _SENTENCE.split(quote) if sentence.strip()]
        is_added = bool(_NOT.search(claim)) and not (_NOT.search(quote) or _LIKE_NOT.search(quote))
        is_dropped = all(map(_NOT.search, sentences)) and not (_NOT.search(claim) or _LIKE_NOT.search(claim))
    if is_added:
        yield "It denies what the quote says."
    if is_dropped:
        yield "It says what the quote denies."


def direction_faults(claim: str, quote: str) -> Iterator[str]:
    if bool(_NOT.search(claim)) != bool(_NOT.search(quote)):
        return
    for pair in cues.OPPOSITES:
        for one, other in (pair, pair[::-1]):
            said, given = one.search(claim), other.search(quote)
            if said and given and not one.search(quote) and not other.search(claim):
                yield f"It says {said[0]!r} where the quote says {given[0]!r}."
    claimed, quoted = set(words(claim)), set(words(quote))
    for own, others in ((claimed, quoted), (quoted, claimed)):
        for word in sorted(own - others):
            if (root := _UNDOES.sub("", word)) != word and root in others - own:
                yield f"One says {word!r} and the other {root!r}."


def _things(text: str) -> list[str]:
    return [term for term in terms(_ORDER.sub(" ", _NOT.sub(" ", text))) if term not in _LIGHT]


def _orders(text: str) -> Iterator[_Order]:
    previous = ""
    for sentence in re.split(r"[.!?](?: |$)|[\n;]", text):
        for match in _ORDER.finditer(sentence):
            main, other = sentence[: match.start()], sentence[match.end() :]
            word = match.lastgroup or ""
            if word == "then":
                main = main if _things(main) else previous
            elif not _things(main):
                # "Before you open it, drain it."
                other, _, main = other.partition(",")
            is_denied = bool(_NOT.search(re.split(r", ", main)[-1] if main else "")) and word != "then"
            comes_first = (word != "after") != is_denied
            first, second = frozenset(_things(main)), frozenset(_things(other))
            first, second = first - second, second - first
            yield _Order(first, second, word) if comes_first else _Order(second, first, word)
        if re.search(r"\bfirst\b(?! \w+ (?:of|is))", sentence) and not _ORDER.search(sentence):
            own = next(part for part in sentence.split(",") if "first" in part)
            yield _Order(frozenset(_things(own)), frozenset(_things(sentence)) - frozenset(_things(own)), "first")
        previous = sentence


def _fit(own: _Order, other: _Order) -> int:
    """Above zero where the two agree, and below where they are crossed."""
    kept = len(own.earlier & other.earlier), len(own.later & other.later)
    crossed = len(own.earlier & other.later), len(own.later & other.earlier)
    # A match at both ends outweighs any number of words that only go with the verb.
    return 100 * (all(kept) - all(crossed)) + sum(kept) - sum(crossed)


def _without_orders(text: str) -> str:
    """ "Do not open it until it is cool" gives an order, and does not forbid opening it."""
    ordering = rf"(?:{cues.NOT})(?=[^.;,\n]*(?:{cues.UNTIL}|{cues.BEFORE}))"
    return re.sub(ordering, "¬", text)


def _affirms(text: str, denying: str) -> bool:
    """Whether the text plainly says something that the other denies."""
    clauses, own = ([(set(_things(c)), c) for c in _CLAUSE.split(_LISTING.sub(" ", t))] for t in (text, denying))
    for whole, clause in own:
        if not (match := _NOT.search(clause)):
            continue
        denied = _things(clause[match.end() :]) or _things(clause)
        if any(_NOT.search(other) and _covers(things, denied) for things, other in clauses):
            continue
        shared = max(len(things & whole) for things, _ in clauses)
        for things, other in clauses:
            if not denied or not shared or len(things & whole) < shared:
                continue
            if _NOT.search(other) or set(_LIKE_NOT.findall(other)) - set(_LIKE_NOT.findall(clause)):
                break
            # It may be about another clause, which denies nothing: "grease the thread, but not the seal".
            is_of_another = any(len(things & rival) >= shared for rival, said in own if not _NOT.search(said))
            is_opposite = any(a.search(other) and b.search(clause) for p in cues.OPPOSITES for a, b in (p, p[::-1]))
            if _covers(things, denied) and not is_opposite and not (is_of_another and denied[0] not in things):
                return True
    return False


def _covers(things: set[str], denied: list[str]) -> bool:
    """Whether these words hold what a negation bears on: its first word, or most of them."""
    return bool(denied) and (denied[0] in things or 2 * len(things.intersection(denied)) > len(set(denied)))

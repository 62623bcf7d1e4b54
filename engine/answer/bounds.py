"""Whether each number of a claim has the bound that it has in the quote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.answer import cues
from engine.answer.literals import Amount, amounts

BREAK = re.compile(
    r"(?<!max)(?<!min)(?<!approx)[.!?](?: |$)|[;\n·|]"
    r"|,? (?:but|and|while|whereas) (?![\d-]|above|below|over|under|up\b)|, "
)
_FIRM = re.compile(rf"(?P<most>{cues.MOST}|≤|<=)|(?P<least>{cues.LEAST}|≥|>=)")
_TURNABLE = re.compile(
    rf"(?:(?P<below>{cues.BELOW}|{cues.WITHIN}|<)|(?P<above>{cues.ABOVE}|>))(?: ?[^\s\d]+){{0,4}} ?[$€£]?$"
)
_VERB_LAST = re.compile(r"(?: \w+){0,3} (?:(?P<below>unterschreit)|(?P<above>überschreit|übersteig))")
_POSTFIX = re.compile(rf"(?P<most>{cues.OR_LESS})|(?P<least>{cues.OR_MORE}|^\+)")
# A bound that closes one number, just before the next: "6 A max (150 W)".
_CLOSING = re.compile(rf"^(?: [^\s\d]+){{0,2}} (?:{cues.MOST}|{cues.LEAST})(?=[.⋅]? ?\(| and )")
_NOT = re.compile(cues.NOT)
_WORDS = {1: "a lower bound", -1: "an upper bound", 0: "no bound"}


@dataclass(frozen=True)
class _Figure:
    amount: Amount
    # 1 for "above", -1 for "below", as the words by the number have it.
    side: int
    # A negation turns the side round: "never above" is "at most".
    is_turned: bool
    # Its sentence is negative, wherever the negation stands.
    is_denied: bool
    is_a_limit: bool

    @property
    def bound(self) -> int:
        return -self.side if self.is_turned else self.side


def faults(claim: str, quote: str, place: str) -> Iterator[str]:
    """All three are in lower case, with numbers in digits."""
    given, claimed = _figures(quote), _figures(claim)
    for figure in claimed:
        said = claim[figure.amount.start : figure.amount.end]
        same = [other for other in given if other.amount.equals(figure.amount)]
        # "Keep it at 5 or more; below 5 it stalls" needs to be right once.
        repeats = [other for other in claimed if other.amount.equals(figure.amount) and not figure.side]
        if same and not any(_agree(own, other, place) for own in (figure, *repeats) for other in same):
            yield f"The quote gives {said} with {_WORDS[same[0].bound]}, and the claim with {_WORDS[figure.bound]}."


def without_bounds(text: str) -> str:
    """Without the negations that only set a bound, as in "no more than 5" and "must not exceed 5"."""
    for figure in _figures(text):
        if figure.side and figure.is_denied:
            start, end = _sentence(text, figure.amount)
            start = _last_break(text, start, figure.amount.start) if figure.is_turned else start
            end = figure.amount.start if figure.is_turned and _NOT.search(text, start, figure.amount.start) else end
            text = text[:start] + _NOT.sub(lambda match: "¬".ljust(len(match[0])), text[start:end]) + text[end:]
    return text


def _agree(own: _Figure, other: _Figure, place: str) -> bool:
    if own.side and other.side:
        if own.is_turned == other.is_turned and own.is_denied != other.is_denied and own.side != other.side:
            # "Above 40 it must not run" is "keep it below 40".
            return True
        return own.bound == other.bound or (own.side == other.side and own.is_denied and other.is_denied)
    if own.side:
        return other.amount.is_joined or other.is_a_limit or _side(_FIRM.search(place)) == own.bound
    return not other.side or own.is_a_limit or own.amount.is_joined


def _figures(text: str) -> list[_Figure]:
    found = amounts(text)
    figures: list[_Figure] = []
    for index, amount in enumerate(found):
        first, last = _sentence(text, amount)
        clause = _last_break(text, first, amount.start)
        ending = BREAK.search(text, amount.end, last)
        stop = ending.start() if ending else last
        earlier = found[index - 1].end if index else 0
        later = found[index + 1].start if index + 1 < len(found) else len(text)
        is_alike = bool(figures and amount.unit and (unit := figures[-1].amount.unit) and unit.kind == amount.unit.kind)
        if is_alike and earlier > clause and re.fullmatch(r"\.? ?[(/] ?", text[earlier : amount.start]):
            # The same again in other units.
            figures.append(replace(figures[-1], amount=amount))
            continue
        before, after = text[max(clause, earlier) : amount.start], text[amount.end : min(last, later)]
        before = _CLOSING.sub("", before) if earlier > clause else before
        near = _TURNABLE.search(before) or _VERB_LAST.match(after)
        # What follows is its own, unless it opens the clause's next number.
        own = text[amount.end : stop] if later >= stop else closing[0] if (closing := _CLOSING.match(after)) else ""
        firm = [_FIRM.search(own) or _FIRM.match(after.lstrip(", ")) if later >= last or own else None]
        firm += _FIRM.finditer(before)
        side = _side(near) or _side(_POSTFIX.search(text[amount.end : min(stop, later)])) or _side(firm[-1])
        negated = _NOT.search(text, clause, amount.end + near.end() if near and near.re is _VERB_LAST else amount.start)
        figures.append(
            _Figure(
                amount,
                0 if amount.is_joined and re.search(cues.WITHIN, before) else side,
                is_turned=bool(near and negated),
                is_denied=bool(_NOT.search(text, first, last)),
                is_a_limit=bool(re.search(cues.LIMIT, text[clause:stop])),
            )
        )
    return figures


def _side(match: re.Match[str] | None) -> int:
    return 0 if match is None else -1 if match.lastgroup in ("most", "below") else 1


def _sentence(text: str, amount: Amount) -> tuple[int, int]:
    ends = [match.end() for match in BREAK.finditer(text) if match[0][0] in ".!?;\n·|"]
    before, after = (end for end in ends if end <= amount.start), (end for end in ends if end > amount.end)
    return max(before, default=0), min(after, default=len(text))


def _last_break(text: str, start: int, end: int) -> int:
    return max((match.end() for match in BREAK.finditer(text, start) if match.end() <= end), default=start)

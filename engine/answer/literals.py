"""The numbers, units, identifiers and links of a claim that its quote does not hold. All text is normalised."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from text_to_num import alpha2digit

from engine.answer.request import Request
from engine.text.identifiers import identifier_pattern, identifiers
from engine.text.numbers import plain_number
from engine.text.units import Unit, converted, unit_at, unit_named

_DIGITS = re.compile(r"(?:(?<![^\s(])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*")
_NUMBER = re.compile(
    r"(?P<sign>(?<![^\s(:=])(?<!\d )-|\bminus )?"
    r"(?:(?:(?P<whole>\d+)[ -])?(?P<over>\d\d?)/(?P<under>2|3|4|8|16|32|64)(?!\d)"
    r"|(?P<plain>(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*(?: 000\b)*))"
)
_JOINS_A_RANGE = re.compile(r" ?(?:-|to|and|or|x|×|±|\+/-|/|bis|und|à|a|y|et|e|tot|en) ?\+?", re.IGNORECASE)
_SPELLED = {
    r"one and a half": "1.5",
    r"(?:a |one[ -])?half(?: an?|(?=[ -]\w))": "0.5",
    r"three[ -]quarters?(?: of an?)?": "0.75",
    r"(?:a |one[ -])?quarter(?: of an?)?": "0.25",
    r"a dozen": "12",
    r"twice": "2 times",
    r"(?:once )?(?:a|per|every|each) (?=(?:hour|day|week|month|year)\b)": "every 1 ",
    r"\b(?<!half )an? (?=(?:minute|hour|day|week|month|year)\b)": "1 ",
    r"daily": "every 1 day",
    r"weekly": "every 1 week",
    r"monthly": "every 1 month",
    r"yearly|annually": "every 1 year",
    r"one(?=[ -](?:minute|hour|day|week|month|year|turn|inch|met|lit|full))": "1",
}
# Whatever a chat client might turn into a link or a mention.
_LINK = re.compile(r"[^\s<>()\[\]\"]*(?:://|@|\b(?:mailto|tel):|[^\W_]{2}\.[^\W\d_]{2})[^\s<>()\[\]\"]*|<[!#][^>]*>?")
_MEASURE = re.compile(r"[\d.,/]+(?:[^\W\d_]{0,3}[-x][\d.,/]+)*-?(?P<unit>[^\W\d_][^\d]*)?")
_LETTERED = re.compile(r"(?<![\w.,-])\d{3,}-?([A-Z]{1,2})\b")
_CODE_IN_TWO = re.compile(r"\b(?:[A-Z]{2,5} \d+\b|(?i:class|type|grade|group|port|pin|terminal|position) [A-Z]\b)")
_BRACKETED = re.compile(r"[(\[,] ?(?:in )?([^()\[\],:\d]{1,20})[)\]:]")


@dataclass(frozen=True)
class Amount:
    """A number. `1,500` has two `values`, since languages differ on it. `end` is after its unit."""

    values: frozenset[Fraction]
    unit: Unit | None
    start: int
    end: int
    # It is one end of a range, or one side of a size.
    is_joined: bool = False

    def equals(self, other: "Amount") -> bool:
        if self.unit is None or other.unit is None or self.unit == other.unit:
            return not self.values.isdisjoint(other.values)
        if self.unit.kind == other.unit.kind:
            # A year is 12 months. What is only rounded to the same is for the compute tool.
            own = [converted(float(value), self.unit, other.unit) for value in self.values]
            return len(self.values) == 1 and any(math.isclose(own[0], value) for value in other.values)
        units = self.unit.kind, other.unit.kind
        # "60 degrees" may be a temperature.
        return set(units) == {"angle", "temperature"} and not self.values.isdisjoint(other.values)


def numbers(text: str) -> set[str]:
    return set(_DIGITS.findall(text))


def without_echoes(text: str, question: Request) -> str:
    """Of all that a question holds, only its identifiers may be repeated: its numbers may be the asker's guess."""
    return without(text, [*names(question.text), *question.products])


def in_digits(text: str, language: str = "en") -> str:
    """With number words as digits, but for a lone "one", which is often no number."""
    for spelling, digits in _SPELLED.items() if language == "en" else ():
        text = re.sub(rf"\b(?:{spelling})(?:\b|(?<= ))", digits, text, flags=re.IGNORECASE)
    pieces = re.split(r"(?i)\b(first|second|third|erste\w*|premi\w+|primer\w*|segundo\w*|second[eio]\w*)\b", text)
    pieces[::2] = [alpha2digit(piece, language, threshold=2) for piece in pieces[::2]]
    text = re.sub(r"(\d+) and 0\.5\b", r"\1.5", "".join(pieces))
    return re.sub(r"\b(\d{1,3}) 1(000|000000)\b", r"\1\2", text)


def amounts(text: str) -> list[Amount]:
    """Of text whose identifiers are gone. Both ends of a range have its unit."""
    found: list[Amount] = []
    following = None
    for match in reversed(list(_NUMBER.finditer(text))):
        unit, end = unit_at(text, match.end()) or (None, match.end())
        sign = text[: match.start()].rstrip()[-1:]
        unit = unit_named(sign) if sign and sign in "$€£" else unit
        is_joined = bool(following and _JOINS_A_RANGE.fullmatch(text, end, following.start))
        if following and is_joined:
            found[-1] = Amount(following.values, following.unit, following.start, following.end, True)
            unit = unit or following.unit
        found.append(following := Amount(_values(match), unit, match.start(), end, is_joined))
    return found[::-1]


def unsupported(claim: str, quote: str, place: str) -> list[str]:
    """`place` names where the quote stands: its title, headings and products. Numbers are in digits."""
    source = f"{quote}\n{place}"
    strange_links = [link for link in links(claim) if link not in links(source)]
    claim = _LINK.sub(" ", claim)
    coded = [*names(claim), *(name for name in _CODE_IN_TWO.findall(claim) if not name[-1].isdigit())]
    ungrouped = re.sub(r"(?<=\d)[,. ](?=\d{3}\b)", "", source)
    strange_names = [name for name in coded if not identifier_pattern(name).search(f"{source}\n{ungrouped}")]
    claim = measures(claim, source)
    given = amounts(measures(quote, claim)) + amounts(place)
    wrong = [claim[a.start : a.end] for a in amounts(claim) if not any(_backs(b, a, source) for b in given)]
    return list(dict.fromkeys([*strange_links, *strange_names, *wrong, *_other_units(claim, given, source)]))


def measures(text: str, beside: str) -> str:
    """Without its identifiers, also those that only the other text spells as one: the 36 of AB-36 measures nothing."""
    return without(_LINK.sub(" ", text), [*names(text), *names(beside)])


def links(text: str) -> list[str]:
    return [link.rstrip(".,;:!?") for link in _LINK.findall(text)]


def names(text: str) -> list[str]:
    """Identifiers, but for ranges such as 10-12mm, sizes such as 20x30, and such as 24-month."""
    lettered = [match[0] for match in _LETTERED.finditer(text) if not unit_named(match[1]) or "-" in match[0]]
    return [name for name in identifiers(text) if not _is_a_measure(name)] + lettered


def without(text: str, names: list[str]) -> str:
    for name in names:
        text = identifier_pattern(name).sub(lambda match: re.sub(r"\d", "x", match[0]), text)
    return text


def _is_a_measure(token: str) -> bool:
    match = _MEASURE.fullmatch(token)
    if not match or re.search(r"(?<![\d.])0\d", token):
        return False
    return bool(match["unit"] and (unit_named(match["unit"]) or "-" in token)) or not re.search(r"\d{5}|-.*-", token)


def _values(match: re.Match[str]) -> frozenset[Fraction]:
    sign = -1 if match["sign"] else 1
    if match["over"]:
        return frozenset([sign * (int(match["whole"] or 0) + Fraction(int(match["over"]), int(match["under"])))])
    readings = filter(None, (plain_number(match["plain"][:30], mark) for mark in (".", ",")))
    # Such as a version, 1.2.3, equals only itself.
    whole = Fraction(int.from_bytes(match["plain"][:30].encode()), 7)
    return frozenset(sign * Fraction(reading) for reading in readings) or frozenset([whole])


def _backs(given: Amount, claimed: Amount, source: str) -> bool:
    """A number with no unit of its own may take one that the source names elsewhere, as a column's header does."""
    if not given.equals(claimed):
        return False
    return given.unit is not None or claimed.unit is None or claimed.unit in _loose_units(source)


def _loose_units(text: str) -> set[Unit]:
    starts = (match.start() for match in re.finditer(r"(?<![^\s(\[])(?<!\d )(?![aA] |in )[^\s\d]", text))
    return {found[0] for start in starts if (found := unit_at(text, start))}


def _other_units(claim: str, given: list[Amount], source: str) -> list[str]:
    """A unit in brackets, as in "12 (in ft-lb)"."""
    known = {amount.unit for amount in given} | _loose_units(source)
    return [name for name in _BRACKETED.findall(claim) if (unit := unit_named(name)) and unit not in known]

"""The numbers that a question could mean: a column, or what can be worked out from two or more."""

from collections.abc import Iterator
from functools import reduce
from itertools import permutations, product

from engine.tables.columns import TIMES, Column, Computed, Converted
from engine.tables.english import SAME_STEM, stem_set
from engine.tables.matching import Match
from engine.tables.parser.draft import Draft
from engine.text.terms import stem
from engine.text.units import unit_named

_SIGNS = {
    "+": "and plus & + with including inc incl",
    "*": "times x multiplied * × at by",
    "-": "minus less vs over than after except without",
}
# What a repair's cost is made of.
_COMPONENTS = stem_set("parts labor materials callout travel")
_MOST_PLAIN, _MOST_PAIRED = 12, 4


def amounts(draft: Draft) -> list[Column]:
    sheet = draft.sheet
    plain = _named_first(draft, sheet.measures)[:_MOST_PLAIN]
    spans = [span for span in sheet.durations if draft.headers.get(span) or any(map(draft.headers.get, span.parts))]
    found = [*plain, *spans, *_combined(draft), *_what_it_comes_to(draft)]
    for place, unit in product(range(len(draft.wording.tokens)), TIMES):
        # Two dates tell no hours.
        timed = (column for column in (*plain, *spans * (unit == "weeks")) if column.seconds not in (0, TIMES[unit]))
        if unit_named(draft.word(place)) == unit_named(unit):
            found += [_named_at(place, Converted(column, unit), draft) for column in timed]
    if draft.last and (earlier := draft.column(draft.last.column)) and earlier.is_measure:
        found.append(earlier)
    return list({column.header: column for column in reversed(found)}.values())[::-1]


def _named_at(place: int, column: Column, draft: Draft) -> Column:
    """The "hours" of a column of minutes, and the "minus" between two columns, are words for what is worked out."""
    draft.headers[column] = [Match(range(place, place + 1), SAME_STEM, column)]
    return column


def _named_first(draft: Draft, columns: list[Column]) -> list[Column]:
    return sorted(columns, key=lambda column: -max((match.strength for match in draft.mentions(column)), default=0))


def _what_it_comes_to(draft: Draft) -> Iterator[Column]:
    """A price times how many, and parts plus labour."""
    sheet = draft.sheet
    money = [column for column in sheet.measures if column.is_money]
    prices = sorted(_named_first(draft, money), key=lambda column: not column.is_for_one)[:3]
    counts = [column for column in sheet.measures if not (column.is_money or column.is_level or column.via)]
    counts = sorted(_named_first(draft, counts), key=lambda column: column is not sheet.quantity)[:3]
    products = [Computed(count, "*", price) for price in prices if "total" not in price.words for count in counts]
    yield from (each for each in products if each.parts[0] is sheet.quantity or each.parts[1].is_for_one)
    components = [column for column in money if column.stems & _COMPONENTS and not (column.is_for_one or column.via)]
    # "Labour cost" is not that of parts and labour.
    said = {stem(token.text) for token in draft.wording.tokens} & _COMPONENTS
    components = [] if len(said) == 1 and not draft.says("inc\\w*|with|plus|and") else components
    if components[1:]:
        yield reduce(lambda a, b: Computed(a, "+", b), components[:4])
    wages = [each for each in products if each.parts[0].seconds and each.parts[1].is_for_one]
    yield from (Computed(column, "+", each) for each in wages[:1] for column in components[:1])


def _combined(draft: Draft) -> Iterator[Column]:
    named = [column for column in _named_first(draft, draft.sheet.measures) if column in draft.headers][:_MOST_PAIRED]
    for left, right in permutations(named, 2):
        pairs = ((a.places, b.places) for a, b in product(draft.headers[left], draft.headers[right]))
        for place in dict.fromkeys(p for a, b in pairs if b.start - a.stop < 4 for p in range(a.stop, b.start)):
            sign = next((sign for sign, words in _SIGNS.items() if draft.word(place) in words.split()), "")
            is_whole = "total" in left.words or left is draft.sheet.total
            sign = "" if draft.word(place) in ("except", "without") and not is_whole else sign
            if sign == "*" or (sign and left.is_money == right.is_money):
                yield _named_at(place, Computed(left, sign, right), draft)
    if draft.cues("difference", "unended", "above", "below") or draft.says("minus|less|left|never|net|after|drop"):
        # What is owed is the amount due less the amount paid.
        for left, right in permutations(_named_first(draft, draft.sheet.measures)[:_MOST_PAIRED], 2):
            if (left.is_money, left.seconds) == (right.is_money, right.seconds):
                yield Computed(left, "-", right)

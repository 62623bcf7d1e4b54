"""Which words of a question name a table, its columns and its values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.search.models import load_encoders
from engine.search.view import View
from engine.tables import english
from engine.tables.columns import NAMING, Column
from engine.tables.english import EXACT, GRAMMAR, SAME_STEM, SHORTENED, SYNONYM, is_akin, is_small, likeness, name_words
from engine.tables.sheets import Sheet
from engine.tables.wording import Wording
from engine.text.english import number_of, word_set
from engine.text.identifiers import identifier_key
from engine.text.normalise import normalise
from engine.text.terms import stem
from engine.text.units import unit_named

_STOCK, _OF_TIME = english.stem_set(english.STOCK), word_set(f"{english.DURATION} times hours turnaround")
_ASKING = ("where", "wheres", "when", "whens", "who", "whos", "whose", "whoever")
# People say "waiting on parts" for "Waiting for parts".
_BETWEEN = ("the", "a", "an", "on", "for")
_NAMED = ("did will", "has will", "by will", "for will", "did may", "has may", "in it")
_LONGEST_PHRASE = 6
_FEW_VALUES = 3000
_PART = 0.25
_MOST_ALIKE = 6


@dataclass(frozen=True)
class Match:
    """Words that name the table (no column), a column (no values), or values of a column."""

    places: range
    strength: float
    column: Column | None = None
    values: tuple[str, ...] = ()
    whole: bool = True
    # The word had "un" or "non" in front.
    negated: bool = False
    # Every value that holds the words, if there are more: "Acme Ltd" may be another spelling of "Acme".
    wider: tuple[str, ...] = ()

    @property
    def sort(self) -> str:
        if self.values:
            return "value" if self.whole else "part value"
        return "table" if not self.column else "money" if self.column.is_money else self.column.kind

    def against(self, other: "Match") -> int:
        """1 if the other is longer or surer, -1 if this one is, and 0 for a tie."""
        own, theirs = ((len(each.places), round(each.strength, 2)) for each in (self, other))
        return (theirs > own) - (theirs < own)


def find_matches(wording: Wording, sheet: Sheet, view: View) -> list[Match]:
    """All that each word may name, the longest and surest first."""
    found = list(_titles(wording, sheet, view))
    # The 3 of "over 3" and the "last" of "last month" are part of no value, but May may be.
    numbers = wording.fixed - {*wording.places(*wording.names, "may")}
    for column in (*sheet.columns, *sheet.durations):
        found += _longest(_headers(wording, column, sheet, view))
        if column.kind == "text" and column not in sheet.notes:
            found += _longest(m for m in _values(wording, column, view) if m.whole or numbers.isdisjoint(m.places))
    # The "cost" of "labour cost" is no part of "Parts cost".
    headers = [{*match.places} for match in found if match.column and match.whole and not match.values]
    found = [m for m in found if m.values or not m.column or not any({*m.places} < other for other in headers)]
    found.sort(key=lambda match: (-len(match.places), -match.strength))
    alike = Counter[tuple[range, bool]]()
    strongest = []
    for match in found:
        kind = match.places, bool(match.values)
        alike[kind] += 1
        if alike[kind] <= _MOST_ALIKE:
            strongest.append(match)
    return strongest


def _longest(matches: Iterable[Match]) -> list[Match]:
    """Of one column's matches, those that no other holds and beats."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (-len(match.places), -match.strength)):
        if not any({*match.places} <= {*other.places} and other.whole >= match.whole for other in kept):
            kept.append(match)
    return kept


def alike(said: str, written: str, view: View) -> float:
    """Like `likeness`, but a word that no document holds may be a slip of the finger."""
    if found := likeness(said, written):
        return found
    if len(said) < 3 or not said.isalpha() or said[0] != written[0] or is_small(said):
        return 0
    distance = min(OSA.distance(said, written), OSA.distance(said.removesuffix("s"), written))
    slipped = len(said) > 4 and distance <= 1 + (len(said) > 7)
    if not (slipped or written.startswith(said)) or view.knows_word(said):
        return 0
    # A "margin" is no slip for "Marlin".
    is_a_word = not written.startswith(said) and (encoders := load_encoders()) and encoders.is_english(said)
    return 0 if is_a_word else SHORTENED


def names_table(word: str, sheet: Sheet, view: View) -> float:
    return 0 if word in GRAMMAR else max((alike(word, written, view) for written in sheet.title_words), default=0)


def _titles(wording: Wording, sheet: Sheet, view: View) -> Iterator[Match]:
    for place, token in enumerate(wording.tokens):
        if not token.product and (strength := names_table(token.text, sheet, view)):
            yield Match(range(place, place + 1), min(strength, SAME_STEM) - 0.11)


def header_likeness(word: str, column: Column, sheet: Sheet, view: View) -> float:
    if word in GRAMMAR and word not in _ASKING:
        return 0
    is_no_time = column.is_money or column.kind == "date" or column is sheet.threshold or word == "times"
    if word in _OF_TIME and is_no_time and word not in column.words:
        return 0
    written = [each for each in column.words if each not in GRAMMAR or word in _ASKING]
    if column.kind == "number":
        written += name_words(column.unit)
    meant = (stem(word) in english.MONEY and column.is_money) or (stem(word) in _STOCK and column is sheet.stock)
    meant |= word == column.header.lower()
    if word.endswith("ed") and column.kind == "date":
        # A plain "Date" is when the row was opened, logged or raised.
        is_start = column.words == ["date"] or not column.stems.isdisjoint(english.BEGINNING)
        meant |= is_start and stem(word) in english.BEGINNING
    scores = [alike(word, each, view) or SHORTENED * is_akin(word, each) for each in written]
    # An "order" may be a purchase, but it is no "Purchase cost".
    is_strict = column.is_money and len(column.words) > 1 and not unit_named(word)
    return max([SYNONYM * meant, *(score for score in scores if score != SYNONYM or not is_strict)])


def _headers(wording: Wording, column: Column, sheet: Sheet, view: View) -> Iterator[Match]:
    words = [token.text for token in wording.tokens]
    scores = [0 if word in _ASKING else header_likeness(word, column, sheet, view) for word in words]
    essential = [word for word in column.words if word not in {*GRAMMAR - {"non"}, *name_words(column.unit)}]
    for start, word in enumerate(words):
        if word + wording.word(start + 1) in column.words and start + 1 < len(words):
            yield Match(range(start, start + 2), SAME_STEM, column)
        if not scores[start]:
            bare = "paid" if stem(word) in ("owe", "outstand") else opposite_of(word)
            is_deniable = column.kind in ("flag", "date") or (bare and column.kind == "text" and column.has_blanks)
            if bare and is_deniable and header_likeness(bare, column, sheet, view) >= SYNONYM:
                yield Match(range(start, start + 1), SAME_STEM, column, negated=True)
            continue
        for end in range(start, min(len(words), start + _LONGEST_PHRASE)):
            if scores[end] or _is_sort_of(words[end].removesuffix("s"), column):
                said = words[start : end + 1]
                covered = sum(any(alike(w, each, view) or is_akin(w, each) for w in said) for each in essential)
                # "Charged per litre" is all of "Price per litre".
                share = covered / len(essential) if essential and not (column.is_for_one and "per" in said[1:]) else 1
                strength = max(scores[start : end + 1]) - _PART * (1 - share)
                yield Match(range(start, end + 1), strength, column, whole=share == 1)
            elif words[end] not in column.words:
                break


def _is_sort_of(word: str, column: Column) -> bool:
    """The last word of "order number", "promised date" and "iron level" may be missing from the header."""
    if column.kind == "text":
        return word in NAMING and column.holds_identifiers
    return word == "date" if column.kind == "date" else word in ("level", "point") and column.is_measure


def opposite_of(word: str) -> str:
    """ "Paid" for "unpaid"; nothing for a word with no such prefix."""
    return match[1] if (match := re.fullmatch(r"(?:un|non|in(?=act|comp|val))(\w{4,})", word)) else ""


def _values(wording: Wording, column: Column, view: View) -> Iterator[Match]:
    tokens = wording.tokens
    held = [_holders(wording, place, column, view) for place in range(len(tokens))]
    for start, token in enumerate(tokens):
        if wording.word(start - 1) == "per" and unit_named(token.text):
            continue
        yield from _spelled_apart(wording, start, column)
        values, strength = held[start]
        # "Unpaid", where no value says so.
        bare, word = "" if values else opposite_of(token.text), range(start, start + 1)
        if bare and (match := _value_match(word, [bare], column, *_with_word(bare, column, view), view)):
            yield replace(match, negated=True)
        for end in range(start, min(len(tokens), start + _LONGEST_PHRASE)):
            if end > start and tokens[end].text in _BETWEEN and not held[end][0]:
                continue
            values, strength = values & held[end][0], min(strength, held[end][1])
            if not values:
                break
            said = [each.text for each in tokens[start : end + 1]]
            after_header = wording.word(start - 1) in column.words
            # A small word may be a name: "in IT", "did Will".
            is_name = token.text in wording.names or f"{wording.word(start - 1)} {token.text}" in _NAMED
            is_name = is_name and all(value.count(" ") < 3 for value in values)
            places = range(start, end + 1)
            if token.product and start == end:
                yield Match(places, EXACT + column.holds_identifiers / 10, column, tuple(sorted(values)))
            elif after_header or is_name or not GRAMMAR.issuperset(said):
                match = _value_match(places, said, column, values, strength + after_header / 10, view, is_name)
                yield from filter(None, [match])


def _value_match(
    places: range, said: list[str], column: Column, values: set[str], strength: float, view: View, is_name: bool = False
) -> Match | None:
    parts = [part for word in said for part in name_words(word)]

    def is_whole(value: str) -> bool:
        *words, last = name_words(value) or [value]
        needed = (*(word for word in words if word not in _BETWEEN), last)
        return all(any(alike(part, word, view) for part in parts) for word in needed)

    if not 0 < len(values) <= _FEW_VALUES:
        return None
    if any(map(is_whole, values)):
        # "Filter, fine" is a filter too, but "Partly paid" is not paid.
        kinds = [value for value in values if is_whole(value) or is_whole(re.split(r", | \(| - ", value)[0])]
        has_more = len({*map(str.lower, values)}) > len({*map(str.lower, kinds)})
        strength += 0.02 + column.is_unique / 100
        return Match(places, strength, column, tuple(sorted(kinds)), wider=tuple(sorted(values)) * has_more)
    telling = [word for word in said if word not in GRAMMAR]
    is_idle = said[0] in _BETWEEN or said[-1] in GRAMMAR or all(0 < number_of(word) < 100 for word in telling)
    if is_idle and not is_name:
        return None
    return Match(places, strength - 0.35, column, tuple(sorted(values)), whole=False)


def _spelled_apart(wording: Wording, start: int, column: Column) -> Iterator[Match]:
    """ "ab 12 3" for AB-12-3, and "back order" for backordered."""
    for end in range(start + 2, min(len(wording.tokens), start + 4) + 1):
        said = [token.text for token in wording.tokens[start:end]]
        is_key = column.holds_identifiers
        values = column.equal_to(" ".join(said)) if is_key and said[-1][0].isdigit() else []
        if len(said) == 2 and not is_key and len(column.values) <= _FEW_VALUES:
            values = column.by_letters.get(stem("".join(said)), [])
        if values and (is_key or any(map(str.isalnum, values))):
            yield Match(range(start, end), EXACT + column.is_unique / 100, column, tuple(values))


def _holders(wording: Wording, place: int, column: Column, view: View) -> tuple[set[str], float]:
    token = wording.tokens[place]
    if token.product:
        few = column.values if len(column.values) <= _FEW_VALUES else column.holding(token.product)
        return {value for value in few if token.product in view.products.named_in(normalise(value))}, EXACT
    if token.text.isalpha():
        if column.holds_identifiers and len(column.values) > _FEW_VALUES:
            return set(), 0
        values, strength = _with_word(token.text, column, view)
        # The letters of an identifier are no word, unless they are all that was typed of it.
        return (set(), 0) if column.holds_identifiers and strength < SAME_STEM else (values, strength)
    if not identifier_key(token.text):
        return set(), 0
    singular = re.sub(r"(?<=\d)s$", "", token.text)
    found = column.holding(token.text) or (column.holding(singular) if not view.knows_word(token.text) else [])
    found = found or column.numbered(token.text, wording.word(place - 1))
    return (set(found), EXACT) if found else (set(column.with_piece(singular)), SAME_STEM)


def _with_word(word: str, column: Column, view: View) -> tuple[set[str], float]:
    vocabulary = column.vocabulary
    if word in GRAMMAR:
        return set(column.with_word(word)) if word in vocabulary else set(), EXACT
    near = vocabulary
    if len(vocabulary) > _FEW_VALUES:
        near = frozenset(found for found, _, _ in process.extract(word, vocabulary, scorer=OSA.distance, limit=30))
    scores = {written: score for written in near if (score := alike(word, written, view))}
    # A word that the documents hold is not short for another, and only a state has synonyms.
    barred = (SYNONYM, SHORTENED) if SHORTENED in scores.values() and view.knows_word(word) else (SYNONYM,)
    scores = {each: score for each, score in scores.items() if score not in barred or english.is_one_state(word, each)}
    # "Repairs" are not all "Repairable".
    scores = {each: score for each, score in scores.items() if word.endswith("able") or not each.endswith("able")}
    best = max(scores.values(), default=0)
    meant = [written for written, score in scores.items() if score >= min(best, SAME_STEM)]
    return {value for written in meant for value in column.with_word(written)}, best

"""What "how many" counts: rows, different values, or pieces."""

from functools import reduce

from engine.answer.query import Operation, QueryError
from engine.tables.columns import Column, Computed
from engine.tables.draft import Draft
from engine.tables.english import CONSUMED, GOODS, OCCASIONS, PAYABLE, PLACES, SAME_STEM, stem_set
from engine.tables.measures import chosen_measure
from engine.tables.select import find_column
from engine.text.terms import stem
from engine.text.units import unit_named

_MOST_PLACES = 5
_DIFFERENT = "different|distinct|unique|kinds|types|skus|numbers"


def count(draft: Draft, cue: range) -> None:
    """What is counted decides: rows, different values, or the things that a column of numbers holds."""
    wording, phrase = draft.wording, draft.phrase_after(cue)
    draft.operation = "count"
    # The "made" of "how many made last year" counts no makers.
    nouns = [place for place in phrase if wording.word(place) != "made"]
    kinds = ("number", "text", "date") if wording.says("dates") else ("number", "text")
    named = [(m, c) for m, c in draft.columns(*kinds) if m.places[-1] in nouns]
    is_rows = bool(phrase) and draft.means_rows(phrase[-1])
    if not named and len(nouns) == len(phrase) and (asked := draft.asked_values()):
        draft.operation, draft.column = "distinct", asked[1]
        return
    for match, column in named[-1:]:
        word = wording.word(match.places[-1])
        if is_rows and not (phrase[-1] in match.places and wording.says(_DIFFERENT)):
            break
        if column.is_measure and not (column.is_money or column.is_level):
            # The "floors" of a column called Floor are not added up.
            is_label = [word] == [f"{each}s" for each in column.words] and not unit_named(word)
            draft.operation, draft.column = "distinct" if is_label else "sum", chosen_measure(draft)
            return
        if (column.is_money and not column.stems & PAYABLE) or (column.is_level and unit_named(word)):
            raise QueryError(f"{column.label} does not tell how many {word}.")
        if column.kind != "number":
            draft.use(match.places)
            # "Door faults" are rows, though a column is called Fault. "Black cartridges" may be pieces.
            is_label = any(m.column is column and m.places.stop == match.places.start for m in draft.matches)
            # So are those of "type GL".
            is_label |= word[-1] != "s" and any(m.values and m.places.start == match.places.stop for m in draft.matches)
            if not (column.is_unique or is_label or draft.tests(draft.sheet.quantity)):
                draft.choose_figure(ways_to_count(draft, column))
                return
            is_rows = not is_label or bool(column.stems & OCCASIONS)
    _count_things(draft, phrase, is_rows or (not named and any(map(draft.names_rows, phrase))))


def ways_to_count(draft: Draft, column: Column) -> list[tuple[Operation, Column | None]]:
    """The different values of a column of text, its rows, or the pieces that they stand for."""
    says, quantity = draft.says, draft.sheet.quantity
    is_filtered, is_occasion = bool(draft.filters or draft.either or draft.by), bool(column.stems & OCCASIONS)
    if says(_DIFFERENT):
        return [("distinct", column)]
    if quantity and (column.stems & GOODS or (is_filtered and not (draft.is_shared(column) or is_occasion))):
        return [("sum", quantity)] if says(CONSUMED) else [("distinct", column), ("sum", quantity)]
    if draft.is_shared(column) or (not is_occasion and (not is_filtered or says(r"\w+s (?:have|had)"))):
        return [("distinct", column)]
    is_each_row = is_filtered and is_occasion and not column.holds_identifiers
    return [("count", None)] if is_each_row else [("distinct", column), ("count", None)]


def _count_things(draft: Draft, phrase: range, is_rows: bool) -> None:
    """ "How many filters in stock" asks for pieces, and "how many filters are out of stock" for rows."""
    sheet, wording, first = draft.sheet, draft.wording, draft.sheet.columns[0]
    kinds = [m for m in draft.matches if m.values and m.places[-1] in phrase]
    things = [m for m in kinds if not wording.word(m.places[-1]).endswith(("ed", "ing"))]
    named = [c for _, c in draft.columns("number") if c.is_measure and not (c.is_money or c.is_level or draft.tests(c))]
    is_limited = draft.tests(sheet.quantity) or (any(map(draft.tests, sheet.measures)) and not things)
    is_consumed = wording.says(CONSUMED) and any(stem(wording.word(place)) in GOODS for place in phrase)
    several = [
        m.column for m in things if len(m.values) > 1 and m.places == phrase and wording.word(phrase[0])[-1] == "s"
    ]
    if several and several[0] and several[0].stems & stem_set(PLACES):
        # "How many vans" counts Van 1 and Van 2, and not what they hold.
        draft.operation, draft.column = "distinct", several[0]
    elif wording.says("different|distinct|unique"):
        # Rows all differ, so in a table of "part orders" the "different parts" are a column's values.
        spelled = [c for c in sheet.of_kind("text") if any(draft.likeness(place, c) >= SAME_STEM for place in phrase)]
        draft.operation, draft.column = "distinct", min(spelled or [first], key=lambda column: len(column.words))
    elif (last := draft.last) and (not phrase or (wording.word(phrase[0]) == "of" and not kinds)):
        # The same things are counted as before.
        if last.column and (last.operation == "distinct" or last.column == (sheet.quantity and sheet.quantity.header)):
            draft.column = find_column(last.column, sheet)
            draft.operation = "distinct" if last.operation == "distinct" else "sum"
    elif named and not is_rows and named[0] is not sheet.stock and (things or not phrase):
        draft.operation, draft.column = "sum", chosen_measure(draft)
    elif not sheet.quantity:
        # A thing that has one row of its own is not counted by its rows. Some column of numbers counts it.
        places = [column for column in sheet.counts if not (column.unit or draft.tests(column))]
        if places and not is_rows and any(m.column and m.column.is_unique and len(m.values) == 1 for m in things):
            whole = [reduce(lambda a, b: Computed(a, "+", b), places)] if len(places) < _MOST_PLACES else []
            draft.operation, draft.column = "sum", draft.choose_column([*whole, *places])
    elif is_limited or wording.says(f"{_DIFFERENT}|lines?|rows|entries"):
        return
    elif (things and (sheet.stock or not is_rows)) or (not is_rows and sheet.stock) or is_consumed:
        draft.operation, draft.column = "sum", sheet.quantity
    elif sheet.stock:
        draft.choose_figure([("distinct", first), ("sum", sheet.stock)])

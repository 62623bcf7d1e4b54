"""Turns a question's values, limits, dates and negations into filters."""

import datetime
import re
from collections import defaultdict

from engine.answer.query import Test
from engine.tables.columns import NO, YES, Column
from engine.tables.draft import Draft
from engine.tables.english import NEGATIONS, stem_set
from engine.tables.matching import header_likeness
from engine.tables.wording import Limit, amount
from engine.text.identifiers import is_identifier, shape
from engine.text.normalise import normalise

_OPPOSITE: dict[Test, Test] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "is": "is_not"}
_DEADLINE = stem_set("due expiry expires expiration next eta until deadline")
_ENDING = stem_set("closed completed finished resolved returned")


def add_filters(draft: Draft, today: datetime.date) -> None:
    _add_values(draft)
    _add_absent_values(draft)
    for limit in draft.wording.limits:
        _add_limit(draft, limit)
    _add_periods(draft, today)
    _add_stock_levels(draft)
    _add_deadline(draft, today)
    _add_flags(draft)
    _add_column_tests(draft)


def _add_values(draft: Draft) -> None:
    chosen: defaultdict[tuple[Column, bool], list[tuple[range, set[str]]]] = defaultdict(list)
    last: tuple[Column, bool, int] | None = None
    for match in draft.matches:
        if not (column := match.column) or not match.values:
            continue
        negated = draft.take_negation(match.places.start) != match.negated
        if last and last[0] is column and match.places.start - last[2] <= 1:
            negated = negated or last[1]
        last = column, negated, match.places.stop
        earlier = chosen[column, negated]
        # A product beside a kind of part narrows it: "the X-1's battery".
        is_mixed = bool(earlier) and _is_product(draft, earlier[-1][0]) != _is_product(draft, match.places)
        if earlier and (is_mixed or not match.whole) and earlier[-1][1] & set(match.values):
            earlier[-1][1].intersection_update(match.values)
        else:
            earlier.append((match.places, set(match.values)))
    for (column, negated), found in chosen.items():
        values = sorted({value for _, some in found for value in some})
        draft.add(found[0][0], column, "is_not" if negated else "is", values)
        # The column's own name beside its value, as in "status open", asks for nothing more.
        beside = {place for places, _ in found for place in (places.start - 2, places.start - 1, places.stop)}
        for match, named in draft.columns():
            if named is column and not beside.isdisjoint(match.places):
                draft.use(match.places)


def _is_product(draft: Draft, places: range) -> bool:
    return draft.wording.tokens[places.start].product is not None


def _add_absent_values(draft: Draft) -> None:
    """A product or part that exists, but that no row names: the true count is then 0."""
    view, tokens = draft.view, draft.wording.tokens
    for place, token in enumerate(tokens):
        if draft.at(place) or not draft.sheet.is_data or not draft.names_table:
            continue
        for column in draft.sheet.of_kind("text"):
            if token.product:
                naming = [bool(view.products.named_in(normalise(value))) for value in column.sample[:20]]
                fits = 2 * sum(naming) > len(naming)
            else:
                like = (
                    not column.is_unique
                    and is_identifier(token.text)
                    and shape(token.text) in map(shape, column.sample)
                )
                fits = like and bool(view.mentions(token.text))
            if fits:
                _add_absent(draft, place, column, token.product or token.text.upper())
                break


def _add_absent(draft: Draft, place: int, column: Column, value: str) -> None:
    test: Test = "is_not" if draft.take_negation(place) else "is"
    same = [entry for entry in draft.filters if (entry[1].column, entry[1].test) == (column.header, test)]
    draft.filters = [entry for entry in draft.filters if entry not in same]
    draft.add(range(place, place + 1), column, test, [*(v for _, each in same for v in each.values), value])


def _add_limit(draft: Draft, limit: Limit) -> None:
    if any(map(draft.at, limit.places)) or not (column := _limited_column(draft, limit)):
        return
    negated = len(limit.tests) == 1 and draft.take_negation(limit.places.start)
    for test, number in limit.tests:
        draft.add(limit.places, column, _OPPOSITE[test] if negated else test, f"{number:.12g}")


def _limited_column(draft: Draft, limit: Limit) -> Column | None:
    numeric = [column for column in draft.sheet.of_kind("number") if column.is_money or not limit.is_money]
    start, stop = limit.places.start, limit.places.stop
    said = " ".join(map(draft.wording.word, limit.places))
    if unit := re.search(r"\d ?(?!k\b|or\b|and\b|to\b)([a-z]+)", said):
        numeric = [column for column in numeric if header_likeness(unit[1], column, draft.sheet, draft.view)]
    named = [(match, column) for match, column in draft.columns("number") if column in numeric]
    if named:
        match, column = min(
            named, key=lambda n: min(abs(n[0].places.start - stop), abs(start - n[0].places.stop) + 0.5)
        )
        for other, same in named:
            if same is column and (other is match or abs(start - other.places.stop) < 2):
                draft.use(other.places)
        return column
    hinted = [column for column in numeric if draft.likeness(start, column)] or numeric
    if len(hinted) == 1:
        return hinted[0]
    return draft.sheet.quantity if draft.sheet.quantity in numeric else None


def date_column(draft: Draft, near: int) -> Column | None:
    """The column of dates that the nearest word hints at, or else the fullest."""
    dated = draft.sheet.of_kind("date")
    places = sorted(range(len(draft.wording.tokens)), key=lambda place: abs(place - near))
    for place in places:
        if not draft.names_rows(place) and (hinted := [column for column in dated if draft.likeness(place, column)]):
            for match, column in draft.columns("date"):
                draft.use(match.places if column is hinted[0] else ())
            return hinted[0]
    return max(dated, key=lambda column: column.filled, default=None)


def _add_periods(draft: Draft, today: datetime.date) -> None:
    for stretch, places in draft.wording.periods:
        if any(map(draft.at, places)):
            continue
        if not (column := date_column(draft, places.start)):
            _add_period_as_value(draft, places)
            continue
        dates = set(column.dates.values())

        def year_of(month: int, dates: set[datetime.date] = dates) -> int:
            years = sorted({date.year for date in dates if date.month == month})
            past = [year for year in years if (year, month) <= (today.year, today.month)] or years[:1]
            year = past[-1] if past else min(max(dates, default=today), today).year
            if len(years) > 1:
                draft.remarks.append(f"No year was given, so I took {year}. The table has other years too.")
            return year

        first, last = stretch.bounds(today, year_of)
        if first:
            draft.add(places, column, ">=", str(first))
        if last:
            draft.add(places, column, "<=", str(last))


def _add_period_as_value(draft: Draft, places: range) -> None:
    """With no column of dates, a year may be a column of its own, or stand in the table's title."""
    year = draft.wording.word(places[-1])
    column = next((column for column in draft.sheet.columns if "year" in column.stems), None)
    if column and len(places) == 1 and year.isdigit():
        draft.add(places, column, "is", year)
    if all(draft.wording.word(place) in draft.sheet.title_words for place in places) and len(draft.sheet.sources) == 1:
        draft.use(places)


def _add_stock_levels(draft: Draft) -> None:
    sheet = draft.sheet
    if places := draft.cue("none"):
        named = draft.column_after(places.stop, "number") or next(iter(draft.columns("number")), None)
        if column := named[1] if named else sheet.stock:
            draft.add(places, column, "is_not" if draft.take_negation(places.start) else "is", "0")
            draft.use(named[0].places if named else ())
    if (places := draft.cue("low")) and sheet.stock and sheet.threshold:
        draft.add(places, sheet.stock, "<=", sheet.threshold.header)
    for name, places in draft.cues:
        right = draft.column_after(places.stop, "number") if name in ("below", "above") else None
        if (
            name in ("below", "above")
            and not right
            and sheet.threshold
            and draft.likeness(places.stop, sheet.threshold)
        ):
            draft.cues = [cue for cue in draft.cues if cue[1].start != places.stop]
            draft.add(range(places.start, places.stop + 1), sheet.stock or sheet.threshold, "<", sheet.threshold.header)
        elif right:
            before = [column for match, column in draft.columns("number") if match.places.stop <= places.start]
            if (left := before[-1] if before else sheet.quantity) and left is not right[1]:
                equal = "=" * draft.wording.says("at or")
                tests: dict[str, Test] = {"below": "<", "below=": "<=", "above": ">", "above=": ">="}
                draft.add(places, left, tests[name + equal], right[1].header)
                draft.use(right[0].places)


def _add_deadline(draft: Draft, today: datetime.date) -> None:
    due = next((column for column in draft.sheet.of_kind("date") if column.stems & _DEADLINE), None)
    if due and (places := draft.cue("overdue")):
        draft.add(places, due, ">=" if draft.take_negation(places.start) else "<", str(today))
        for column in draft.sheet.of_kind("date"):
            if column.stems & _ENDING:
                draft.add(places, column, "blank")


def _add_flags(draft: Draft) -> None:
    wording = draft.wording
    # A "not" may stand in the midst of a header's words, so all of them are read before the filter is made.
    said: defaultdict[Column, list[tuple[range, bool]]] = defaultdict(list)
    for match, column in draft.columns("flag"):
        if wording.word(match.places.start - 1) in ("by", "per"):
            continue
        answer = next((p for p in (match.places.stop, match.places.stop + 1) if wording.word(p) in ("yes", "no")), None)
        negated = wording.word(answer) == "no" if answer else draft.take_negation(match.places.start)
        said[column].append((match.places, negated))
        draft.use([*match.places, *([answer] if answer else [])])
    for column, mentions in said.items():
        if not any(each.column == column.header for _, each in draft.filters):
            draft.add(mentions[0][0], column, "is", "no" if any(negated for _, negated in mentions) else "yes")
    for place, token in enumerate(wording.tokens):
        bare = re.sub(r"^(?:un|non)", "", token.text)
        for column in draft.sheet.of_kind("flag") if bare != token.text and not draft.at(place) else []:
            if bare not in YES | NO and header_likeness(bare, column, draft.sheet, draft.view):
                draft.add(range(place, place + 1), column, "is", "no")


def _add_column_tests(draft: Draft) -> None:
    """ "no tracking id", "bay 3", "any status"."""
    wording = draft.wording
    for match, column in draft.columns():
        start, stop = match.places.start, match.places.stop
        before = wording.word(start - 1)
        number = next((p for p in (stop, start - 1) if re.fullmatch(r"\d+(\.\d+)?", wording.word(p))), None)
        if column.kind == "number" and number is not None and number not in draft.used and not _is_rank(draft, number):
            draft.add(match.places, column, "is", f"{amount(wording.word(number)):.12g}")
            draft.use([number])
        elif before in ("blank", "empty") or wording.word(stop) in ("blank", "empty", "missing"):
            draft.add(
                range(start - (before in ("blank", "empty")), stop + (before not in ("blank", "empty"))),
                column,
                "blank",
            )
        elif not draft.names_rows(start) and draft.take_negation(start):
            is_zero = (
                column.kind == "number" and before in NEGATIONS - {"missing"} | {"in"} and 0 in column.numbers.values()
            )
            draft.add(match.places, column, "is" if is_zero else "blank", "0" * is_zero)
        elif column.kind == "text" and (before in ("any", "whatever") or wording.word(start - 2) == "regardless"):
            draft.use(match.places if start > 1 else ())


def _is_rank(draft: Draft, place: int) -> bool:
    return draft.wording.word(place - 1) in ("top", "bottom")

"""Every filter on dates that a question could stand for: periods, deadlines, and one date against another."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations, product

from engine.answer.query import Filter, QueryError, Test
from engine.tables.columns import TIMES, Column
from engine.tables.english import ENDED
from engine.tables.parser.draft import Clause, Draft
from engine.tables.periods import Stretch
from engine.text.terms import stem
from engine.text.units import unit_named

_ORDERS: dict[str, Test] = {"after": ">", "before": "<", "late": ">", "on time": "<=", "early": "<"}
_ORDERS |= {"on or before": "<=", "missed": ">", "met": "<="}
_MOST_DATES = 5


def date_clauses(draft: Draft) -> Iterator[Clause]:
    dates = sorted(draft.sheet.of_kind("date"), key=lambda column: column not in draft.headers)[:_MOST_DATES]
    for stretch, places in draft.wording.periods:
        yield from _of_period(draft, stretch, places, dates)
    for (name, places), (left, right) in product(draft.wording.cues, permutations(dates, 2)):
        named = [place for match in draft.mentions(right) for place in match.places]
        if name in _ORDERS and (named or right is draft.sheet.deadline):
            signs = [f"against:{word}" for word in (*right.stems, bool(named), right is draft.sheet.deadline)]
            signs += [draft.how_often(left, right), f"against what follows:{places.stop <= max(named, default=0)}"]
            yield from draft.clauses(places, left, _ORDERS[name], right.header, [name, *signs], named)
    for places, span in product(draft.cues("same day"), draft.sheet.durations):
        yield from draft.clauses(places, span, "is", "0", ["same day"])
    for places, column in product(draft.cues("unended"), draft.sheet.endings):
        yield from draft.clauses(places, column, "blank", "", ["unended"])
    for places, column in product(draft.cues("overdue", "late"), dates):
        yield from _overdue(draft, places, column)
    for limit, column in product(draft.wording.limits, dates):
        # "Waiting for over 30 days", and "due within 2 weeks".
        (test, number), unit = limit.tests[0], unit_named(draft.word(limit.places.stop))
        if unit and unit.kind == "duration" and TIMES["days"] <= unit.size * number < 1e9 and test != "is":
            length, also = datetime.timedelta(seconds=unit.size * number), [limit.places.stop]
            since: Test = "<" if test == ">" else "<=" if test == ">=" else ">="
            yield from draft.clauses(limit.places, column, since, str(draft.today - length), ["ago"], also)
            if since == ">=":
                ends = [str(draft.today), str(draft.today + length)]
                yield from draft.clauses(limit.places, column, "between", ends, ["ahead"], also)


def _of_period(draft: Draft, stretch: Stretch, places: range, dates: list[Column]) -> Iterator[Clause]:
    sheet = draft.sheet
    age = re.fullmatch(r"last (\d+) years?", stretch.first) if stretch.side == "before" else None
    for column in (column for column in sheet.measures if age and "age" in column.words):
        yield from draft.clauses(places, column, ">", age[1] if age else "", ["age"])
    is_in_years = all(re.fullmatch(r"\d{4}|\w+ year|", end) for end in (stretch.first, stretch.last))
    for column in (*dates, *sheet.years * (is_in_years or bool(age))):
        remarks: list[str] = []
        try:
            first, last = stretch.bounds(draft.today, partial(_year_of, draft, column, remarks))
        except QueryError as error:
            draft.problem = str(error)
            return
        ends = [str(end.year - bool(age) if column in sheet.years else end) for end in (first, last) if end]
        test: Test = "between" if first and last else ">=" if first else "<="
        signs = ["period", f"ahead:{bool(first and first >= draft.today)}", f"in years:{is_in_years}"]
        # A column called just Year may hold model years.
        assumed = stretch.first if column.words == ["year"] and stretch.first.endswith(" year") else ""
        for clause in draft.clauses(places, column, test, ends if ends[1:] else ends[0], signs):
            yield (clause := replace(clause, remark="".join(remarks[:1]), assumed=assumed))
            # "Opened and closed in May".
            for other in (other for other in dates if other is not column and column in draft.headers):
                for match in (match for match in draft.mentions(other) if draft.word(match.places.stop) == "and"):
                    both = (*clause.filters, clause.filters[0].model_copy(update={"column": other.header}))
                    also = clause.also | {*match.places}
                    yield replace(clause, filters=both, signs=(*clause.signs, "both"), also=also)
    if len(sheet.sources) == 1 and sheet.title_words.issuperset(map(draft.word, places)):
        yield Clause(places, (), None, ("in the title",))


def _year_of(draft: Draft, column: Column, remarks: list[str], month: int) -> int:
    """A month with no year is in the year last asked about, or else its latest in the data, up to today."""
    asked = {v[:4] for f in draft.earlier if f.column == column.header for v in f.values}
    if len(asked) == 1 and (given := asked.pop()).isdecimal():
        return int(given)
    today, dates = draft.today, set(column.readings.values()) if column.kind == "date" else set()
    years = sorted({date.year for date in dates if date.month == month})
    past = [year for year in years if (year, month) <= (today.year, today.month)] or years[:1]
    year = past[-1] if past else min(max(dates, default=today), today).year
    if len(years) > 1:
        remarks.append(f"No year was given, so I took {year}. The table has other years too.")
    return year


def _overdue(draft: Draft, places: range, due: Column) -> Iterator[Clause]:
    """Past its date, and perhaps also not yet done."""
    sheet, ends = draft.sheet, [end for end in draft.sheet.endings if end is not due]
    undone = {"no end": Filter(column=ends[-1].header, test="blank")} if ends else {}
    for column in (column for column in sheet.of_kind("text") if not column.is_open_ended):
        if over := [value for value in column.values[:30] if stem(value.lower()) in ENDED]:
            undone.setdefault("not ended", Filter(column=column.header, test="is_not", value=over))
    signs = ["overdue", *(f"could add:{way}" for way in undone)]
    for clause in draft.clauses(places, due, "<", str(draft.today), signs):
        yield clause
        for way, each in undone.items() if "denied" not in clause.signs else ():
            yield replace(clause, filters=(*clause.filters, each), signs=(*clause.signs, way))

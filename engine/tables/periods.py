"""Stretches of time in a question: "in march", "q2 2026", "since last month", "between 1 may and 3 june"."""

import calendar
import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.answer.query import QueryError
from engine.text.dates import read_date
from engine.text.english import MONTHS, ORDINALS, number_of

Date = datetime.date
Span = tuple[Date, Date]

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:i|we|be|have|need)\b)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?:this|last) year))?"
_POINT = (
    rf"(?:{_YEAR}-\d\d(?:-\d\d)?|\d\d?[/.]\d\d?[/.]{_YEAR}|{_YEAR} q[1-4]"
    rf"|(?:(?:the )?{_DAY} (?:of )?{_MONTH}|(?:last )?{_MONTH}(?: {_DAY}\b)?|q[1-4]|h[12]"
    rf"|(?:the )?(?:{'|'.join(ORDINALS[:4])}|1st|2nd|3rd|4th) (?:quarter|half)(?: of the year)?){_OF_YEAR}"
    rf"|(?:the )?(?:(?:last|past|next) \d{{1,3}}|past) (?:day|week|month|year)s?"
    r"|(?:this|last|next) (?:week|month|quarter|year)"
    rf"|yesterday|today|ytd|year to date|{_YEAR})"
)
_PHRASE = re.compile(
    r"(?<![\w$€£.-])(?:(?P<side>on or (?:before|after)|before|prior to|(?:old|new)er than|after|since"
    r"|until|till|through|up to|by|from"
    r"|(?P<between>between))"
    rf" (?:the )?(?:(?P<edge>start|beginning|end) of )?)?(?P<first>{_POINT})"
    rf"(?:(?: (?:to|through|thru|until|till|-) |-|(?(between) and |(?!)))(?P<last>{_POINT}))?"
    r"(?P<onward> onwards?)?(?![\w-]|\.\d)"
)


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int
    side: str
    first: str
    edge: str
    last: str

    def bounds(self, today: Date, year_of: Callable[[int], int]) -> tuple[Date | None, Date | None]:
        """The first and last day, both included. `year_of` gives the year of a month that came without one."""
        day = datetime.timedelta(days=1)
        if self.last:
            closing = _span(self.last, today, year_of)
            opening = _span(self.first, today, lambda month: closing[0].year - (month > closing[1].month))
            return opening[0], closing[1]
        first, last = _span(self.first, today, year_of)
        if self.edge:
            first = last = last if self.edge == "end" else first
            first += day * (self.edge == "end")
        if self.side in ("before", "prior to", "older than"):
            return None, first - day
        if self.side in ("on or before", "until", "till", "through", "up to", "by"):
            return None, last
        if self.side in ("after", "newer than"):
            return last + day, None
        return (first, None) if self.side in ("since", "on or after") or self.edge else (first, last)


def stretches(text: str) -> Iterator[Stretch]:
    for match in _PHRASE.finditer(text):
        side = "since" if match["onward"] else match["side"] or ""
        yield Stretch(*match.span(), side, match["first"], match["edge"] or "", match["last"] or "")


def _span(text: str, today: Date, year_of: Callable[[int], int]) -> Span:
    try:
        return _relative(text.removeprefix("the "), today) or _named(text, today, year_of)
    except ValueError:
        raise QueryError(f"“{text}” is no date.") from None


def _months(year: int, month: int, count: int) -> Span:
    (year, first), (last_year, last) = (divmod(12 * year + month - 1 + n, 12) for n in (0, count - 1))
    return Date(year, first + 1, 1), Date(last_year, last + 1, calendar.monthrange(last_year, last + 1)[1])


def _relative(text: str, today: Date) -> Span | None:
    if text in ("today", "yesterday"):
        return (today - datetime.timedelta(days=text == "yesterday"),) * 2
    if text in ("ytd", "year to date"):
        return Date(today.year, 1, 1), today
    if match := re.fullmatch(r"(last|past|next) (\d+) (\w+?)s?", re.sub(r"past (?=\D)", "past 1 ", text)):
        days = round(int(match[2]) * {"day": 1, "week": 7, "month": 30.44, "year": 365.25}[match[3]])
        length = datetime.timedelta(days=days)
        return (today, today + length) if match[1] == "next" else (today - length, today)
    if not (match := re.fullmatch(r"(this|last|next) (week|month|quarter|year)", text)):
        return None
    shift = {"last": -1, "this": 0, "next": 1}[match[1]]
    if match[2] == "week":
        monday = today + datetime.timedelta(days=7 * shift - today.weekday())
        return monday, monday + datetime.timedelta(days=6)
    count = _MONTHS_IN[match[2]]
    return _months(today.year, ((today.month - 1) // count + shift) * count + 1, count)


def _named(text: str, today: Date, year_of: Callable[[int], int]) -> Span:
    if re.fullmatch(r"\d+[-/.]\d+[-/.]\d+", text):
        if not (date := read_date(text)):
            raise QueryError(f"“{text}” is no single date. Write it year first, as in {today}.")
        return date, date
    text = text.replace("this year", str(today.year)).replace("last year", str(today.year - 1))
    year = int(given[0]) if (given := re.search(_YEAR, text)) else None
    rest = re.sub(_YEAR, "", text)
    day = None
    if part := re.search(r"\b([qh])(\d)|(\w+) (quarter|half)", rest):
        count = 3 if (part[1] or part[4])[0] == "q" else 6
        month = (int(part[2] or number_of(part[3])) - 1) * count + 1
    elif named := re.search(_MONTH, rest):
        month, count, day = MONTHS.index(named[0][:3]) + 1, 1, re.search(r"\d+", rest)
    else:
        month, count = (Date(1, int(rest[1:]), 1).month, 1) if rest else (1, 12)
    year = year or year_of(month)
    return (Date(year, month, int(day[0])),) * 2 if day else _months(year, month, count)

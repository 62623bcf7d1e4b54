"""The `compute` tool: the end of a term, and a figure in another unit. Both start from a passage's own words."""

import calendar
import datetime
import re
from dataclasses import replace

from pydantic import Field

from engine.agent.ending import quoted
from engine.agent.tool import Arguments, Observation, Run, ToolError, tool
from engine.answer import literals
from engine.answer.findings import Fact
from engine.answer.lines import Line, headline, note
from engine.answer.lines import quoted as quoted_lines
from engine.text.dates import date_readings
from engine.text.normalise import normalise
from engine.text.units import Unit, converted, unit_named

_MONTHS = {"months": 1, "years": 12}
_DAYS = {"days": 1, "weeks": 7}
_LONGEST_DATE = 6


class Compute(Arguments):
    source: str = Field(description="A passage's label.")
    quote: str = Field(max_length=1000, description="Its exact words that give the amount.")
    amount: str = Field(max_length=50, description="With its unit: 24 months, 38 Nm.")
    start: str = Field(default="", max_length=60, description="For a term: its first day, as typed or shown.")
    unit: str = Field(default="", max_length=30, description="Or the unit to convert to.")


@tool("compute", Compute, "Working it out", free_text=tuple(Compute.model_fields), essential=True)
def compute(run: Run, arguments: Compute) -> Observation:
    """Work out when a quoted term ends and whether it has, or convert a quoted figure. The asker is sent the result."""
    passage = quoted(run, arguments.source, arguments.quote)
    amount = literals.in_digits(normalise(arguments.amount))
    found = literals.amounts(amount)
    if len(found) != 1 or (unit := found[0].unit) is None:
        raise ToolError("Give one number with its unit, such as 24 months.", guard="bad_arguments")
    if literals.unsupported(amount, literals.in_digits(normalise(passage.quote)), ""):
        raise ToolError(f"The quote does not give {amount}.", guard="unsupported_claim")
    # 1,500 is read as English has it.
    value = float(max(found[0].values) if "," in amount else min(found[0].values))
    if bool(arguments.start) == bool(arguments.unit):
        raise ToolError("Give either start or unit.", guard="bad_arguments")
    if arguments.unit:
        lines = _conversion(value, unit, arguments.unit)
        return Observation(facts=(Fact((*lines, *quoted_lines(passage.quote)), (passage,)),))
    if re.search(rf"\b{value:g} (?:working|business)\b", literals.in_digits(passage.quote), re.IGNORECASE):
        raise ToolError("Working days cannot be counted, as the holidays are not known. Quote the term instead.")
    start, seen = _start(run, arguments.start)
    fact = Fact((*_term(value, unit, start), *quoted_lines(passage.quote)), (passage,))
    return replace(seen, facts=(fact,))


def today() -> datetime.date:
    return datetime.date.today()


def _conversion(value: float, unit: Unit, name: str) -> list[Line]:
    into = unit_named(normalise(name))
    if into is None or into.kind != unit.kind:
        raise ToolError(f"{unit.symbol} cannot be converted to {name!r}.", guard="bad_arguments")
    result = float(f"{converted(value, unit, into):.4g}")
    us = " Gallons, quarts, pints and fluid ounces are US ones." * bool(
        {unit.symbol, into.symbol} & {"gal", "qt", "pt", "floz", "gpm", "gph"}
    )
    return [headline(f"{value:,.10g} {unit.symbol} is {result:,.10g} {into.symbol}"), note(f"Converted by code.{us}")]


def _start(run: Run, typed: str) -> tuple[datetime.date, Observation]:
    """The date, which the asker typed or a passage gave, with that passage's document."""
    wanted = set(filter(None, date_readings(typed)))
    sources = [(run.typed, Observation())]
    sources += [(e.quote, Observation(consulted=(e.document,))) for result in run.results for e in result.citable]
    for text, origin in sources:
        if readings := next((found for found in _dates(text) if found & wanted), None):
            if len(readings) > 1:
                raise ToolError(f"{typed} can be read as two dates. Quote the term, and name the date as missing.")
            return readings.pop(), origin
    raise ToolError(f"Neither the asker nor a passage gives the date {typed!r} in full.", guard="unseen_identifier")


def _dates(text: str) -> list[set[datetime.date]]:
    words = text.split()
    spans = (" ".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_DATE))
    return [set(filter(None, date_readings(span.strip(".,;:?!()")))) for span in spans]


def _term(value: float, unit: Unit, start: datetime.date) -> list[Line]:
    try:
        if unit.symbol in _MONTHS and (months := value * _MONTHS[unit.symbol]).is_integer():
            year, month = divmod(start.year * 12 + start.month - 1 + int(months), 12)
            end = datetime.date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
        else:
            end = start + datetime.timedelta(days=value * _DAYS[unit.symbol])
    except (KeyError, ValueError, OverflowError):
        raise ToolError("A term is in days, weeks, whole months or years.", guard="bad_arguments") from None
    left = (end - today()).days
    term = f"{value:g} {unit.symbol.removesuffix('s' * (value == 1))} from {_spelled(start)}"
    standing = f"Within the term: {term} ends" if left > 0 else f"Past the term: {term} ended"
    if left == 0:
        return [headline(f"{term} ends today, {_spelled(end)}")]
    days = f"{abs(left):,} {'day' if abs(left) == 1 else 'days'} {'from now' if left > 0 else 'ago'}"
    return [headline(f"{standing} on {_spelled(end)}"), note(f"That is {days}. Only the dates were checked.")]


def _spelled(date: datetime.date) -> str:
    return f"{date.day} {calendar.month_name[date.month]} {date.year}"


TOOL = compute

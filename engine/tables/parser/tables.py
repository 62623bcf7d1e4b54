"""The few tables that a question's words fit best, each joined to those that it needs."""

import datetime
from collections import defaultdict
from collections.abc import Sequence

from engine.answer.query import TableQuery
from engine.search.view import View
from engine.tables.matching import Match, find_matches
from engine.tables.parser.draft import Draft
from engine.tables.sheets import Sheet, sheets
from engine.tables.wording import Wording

_MOST_TABLES = 3
_MOST_JOINED = 3


def drafts(
    wording: Wording, tables: Sequence[Sheet], view: View, today: datetime.date, last: TableQuery | None = None
) -> list[Draft]:
    others = [sheet for sheet in sheets(view) if sheet.is_data and sheet not in tables]
    matches = {sheet: find_matches(wording, sheet, view) for sheet in (*tables, *others)}
    titles = {sheet: {match.places for match in matches[sheet] if not match.column} for sheet in tables}
    # Another table takes over a follow-up only if it is named.
    tables = [s for n, s in enumerate(tables) if not (last and n) or titles[s]]
    # One of several files that continue each other answers alone only if a word singles it out.
    wholes = {source: sheet for sheet in tables if sheet.sources[1:] for source in sheet.sources}
    tables = [s for s in tables if (whole := wholes.get(s.sources[0], s)) is s or titles[s] - titles[whole]]
    likely = sorted(tables, key=lambda sheet: (-_fit(matches[sheet]), not sheet.is_data))[: 2 * _MOST_TABLES]
    fits = {}
    for sheet in likely:
        # A table's own words count for more than those of the tables that it points to.
        wide = _joined(sheet, matches)
        fits[wide] = _fit(matches[sheet]) + max((_fit(matches[link.other]) for link in wide.links), default=0) / 2
    found = []
    for sheet in sorted(fits, key=lambda sheet: (-round(fits[sheet], 1), not sheet.is_data))[:_MOST_TABLES]:
        elsewhere = defaultdict(set)
        for other in (other for other in matches if other.is_data and set(other.sources).isdisjoint(sheet.sources)):
            for match, place in ((each, place) for each in matches[other] if each.whole for place in each.places):
                elsewhere[place].add("value" if match.values else "header" if match.column else "table")
        own = matches[sheet] if sheet in matches else find_matches(wording, sheet, view)
        found.append(Draft(wording, sheet, own, view, today, elsewhere, last))
    return found


def _strengths(matches: Sequence[Match]) -> dict[int, float]:
    ordered = sorted(matches, key=lambda match: match.strength)
    return {place: match.strength for match in ordered for place in match.places}


def _fit(matches: Sequence[Match]) -> float:
    return sum(_strengths(matches).values()) + 0.5 * any(not match.column for match in matches)


def _joined(sheet: Sheet, matches: dict[Sheet, list[Match]]) -> Sheet:
    """To each table that it points to, directly or through another, and that has a word which it has not as surely."""
    own = _strengths(matches[sheet])

    def adds(other: Sheet) -> bool:
        theirs = _strengths([match for match in matches[other] if match.column])
        return any(strength > own.get(place, 0) for place, strength in theirs.items())

    for other in [each for each in matches if each.is_data and sheet.is_data] * 2:
        taken = [sheet, *(link.other for link in sheet.links)]
        is_taken = any(source in each.sources for each in taken for source in other.sources)
        if len(sheet.links) < _MOST_JOINED and not is_taken and (link := sheet.link_to(other)):
            onward = (each for each in matches if other.link_to(each) and not sheet.link_to(each))
            sheet = sheet.joined(link) if adds(other) or any(map(adds, onward)) else sheet
    return sheet

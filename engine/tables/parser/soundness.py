"""What is not left to the network: a rate is pooled, no amount is added up twice, and only needed tables are joined."""

from itertools import permutations

from engine.answer.query import QueryError, TableQuery
from engine.search.view import View
from engine.tables.columns import Column
from engine.tables.english import stem_set
from engine.tables.parser.draft import Draft
from engine.tables.select import find_column, find_sheet
from engine.tables.sheets import sheets
from engine.text.english import word_set

_RATES = stem_set("rate % percent pct ratio")
# These rank by no number of rows, and those of size only by a column of that size.
_OF_AN_AMOUNT = word_set("longest shortest fastest quickest slowest cheapest dearest priciest costliest")
_OF_A_SIZE = word_set("heaviest lightest tallest furthest farthest")


def made_sound(query: TableQuery, draft: Draft) -> TableQuery:
    column = find_column(query.column, draft.sheet) if query.column else None
    if column and query.operation == "sum" and not draft.says("all rows"):
        _refuse_repeats(column, draft)
    for place in draft.wording.places(*_OF_AN_AMOUNT, *_OF_A_SIZE):
        is_named = column and any(place in match.places for match in draft.mentions(column))
        if not is_named and (draft.word(place) in _OF_A_SIZE or query.operation in ("count", "distinct")):
            raise QueryError(f"I found no column of {draft.sheet.title} that tells which is {draft.word(place)}.")
    is_a_rate = column and not column.is_money and (column.stems & _RATES or column.unit == "%")
    if column and is_a_rate and query.operation == "average":
        query = _pooled(query, column, draft)
    return with_every_group(_without_idle_joins(query, draft), draft.view)


def with_every_group(query: TableQuery, view: View) -> TableQuery:
    """The table that lists the groups gives each its name, and knows of those with no rows."""
    if not query.group_by:
        return query
    links = filter(None, map(find_sheet(query, view).link_to, sheets(view)))
    lists = [link.other.name for link in links if link.column.header == query.group_by]
    return query.model_copy(update={"join": [*dict.fromkeys([*query.join, *lists[:1]])][:3]})


def _refuse_repeats(column: Column, draft: Draft) -> None:
    """An export of order lines may repeat the order's own total on each. Few values repeat by chance."""
    sheet, key = draft.sheet, draft.sheet.repeated_key()
    for part in column.parts if key else ():
        is_varied = len(part.values) > 10 and not (part.is_for_one or part.via or part is sheet.quantity)
        if key and is_varied and part.constancy(key) > 0.6:
            why = f"{part.label} repeats on the rows of one {key.label}, so a total may count it several times."
            raise QueryError(f"{why} To add it up anyway, ask again with “for all rows”.")


def _pooled(query: TableQuery, rate: Column, draft: Draft) -> TableQuery:
    """A rate over many rows is the ratio of two totals, and not the average of each row's rate."""
    for above, below in permutations([each for each in draft.sheet.measures if not each.stems & _RATES][:8], 2):
        if any(rate.follows_from((above, below), lambda n, k=k: k * n[0] / (n[1] or 1), 0.006 * k) for k in (1, 100)):  # type: ignore[misc]
            return query.model_copy(update={"operation": "rate", "column": above.header, "per": below.header})
    remark = f"This is a plain average of {rate.label}: the table has no counts to pool."
    return query.model_copy(update={"remarks": (*query.remarks, remark)})


def _without_idle_joins(query: TableQuery, draft: Draft) -> TableQuery:
    """A join that gives the groups their names stays."""
    tested = (name for each in (*query.where, *query.either, *query.share) for name in (each.column, *each.values))
    named = f" {' '.join(filter(None, [query.column, query.per, query.group_by, *tested]))} "
    used = [column for column in draft.sheet.columns if column.via and f" {column.header} " in named]
    # Only from the end, since a table that is joined later may rest on an earlier one, or be named against it.
    links = list(draft.sheet.links)
    while links and links[-1].column.header != query.group_by and all(c.via is not links[-1].column for c in used):
        links.pop()
    return query.model_copy(update={"join": [link.other.name for link in links]})

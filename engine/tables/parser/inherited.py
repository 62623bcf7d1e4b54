"""The filters that a follow-up may keep of the last query. Each has a place of its own after the words."""

from collections.abc import Iterator
from itertools import count

from engine.answer.query import Filter, QueryError, TableQuery
from engine.search.view import View
from engine.tables.execute import execute
from engine.tables.parser.draft import Clause, Draft, Role
from engine.tables.select import find_sheet

# With these, the last rows are meant.
_THOSE = "those|these|them|their|they"


def inherited(draft: Draft, last: TableQuery) -> Iterator[Clause]:
    wording, places = draft.wording, (range(place, place + 1) for place in count(len(draft.wording.tokens)))
    kept = [*(("where", [each]) for each in (*last.where, *last.share)), ("either", last.either)]
    kept = [entry for entry in (*kept, ("leaders", _leaders(last, draft.view))) if entry[1]]
    for sort, filters in kept:
        columns = list(filter(None, (draft.column(each.column) for each in filters)))
        if len(columns) < len(filters):
            raise QueryError(f"{draft.sheet.title} has no {filters[0].column}.")
        column, is_dated = columns[0], columns[0].kind == "date" or columns[0] in draft.sheet.years
        signs = [sort, f"{column.kind}:{filters[0].test}", f"was share:{filters == last.share}"]
        signs += [f"newest:{filters == last.where[-1:]}", f"of {min(len(kept), 3)}"]
        signs += [f"again:{bool(match.values)}" for match in draft.matches if match.column is column]
        signs += ["again:True"] * bool(wording.periods if is_dated else column.is_measure and wording.limits)
        renamed = tuple(f.model_copy(update={"column": c.header}) for f, c in zip(filters, columns, strict=True))
        role: Role = "either" if sort == "either" else "where"
        told, assumed = tuple(f"kept:{sign}" for sign in signs), last.assumed.get(column.header, "")
        is_needed = sort != "leaders" and draft.says(_THOSE) and not any("again" in sign for sign in signs)
        yield Clause(next(places), renamed, column, told, role=role, assumed=assumed, is_needed=is_needed)
    if last.having:
        limit = Filter(column="", test=last.having.test, value=str(last.having.value))
        yield Clause(next(places), (limit,), None, ("kept:having",), role="having")


def _leaders(last: TableQuery, view: View) -> list[Filter]:
    """What singled out the rows of the last answer, besides its filters: a top few, or the leading group."""
    if last.problem or last.period or not (last.having or last.order or last.operation in ("min", "max")):
        return []
    result = execute(last, sheet := find_sheet(last, view))
    if last.group_by:
        names = [name for name, _ in result.groups[: last.limit]] if last.limit or last.having else result.leaders
        return [Filter(column=last.group_by, value=names)]
    column = sheet.columns[0] if sheet.columns[0].is_unique else result.column
    return [Filter(column=column.header, value=sorted({column.cells[row] for row in result.shown}))] if column else []

"""Whether a query gives the answer that a label asks for."""

import re

from engine.answer.query import QueryError, TableQuery
from engine.tables.execute import execute
from engine.tables.parser.soundness import with_every_group
from engine.tables.select import find_column, find_sheet
from engine.tables.sheets import sheets
from tests.evals.tables.notation import read_query

NO_QUERY = {"none": "unanswerable", "search": "elsewhere"}


def right_queries(question, view, either_way=False):
    """Those that can be run."""
    queries = [read_query(label, sheets(view)[0].name) for label in question.labels if label not in NO_QUERY]
    if not re.search(r"many|count|number|no\.? of|#|list|which|show|what|who", question.text.lower()):
        # "Open jobs" is answered by their number and by their list alike.
        swapped = {"count": "list", "list": "count"}
        bare = [query for query in queries if query.operation in swapped and not (query.group_by or query.order)]
        queries += [query.model_copy(update={"operation": swapped[query.operation]}) for query in bare * either_way]
    return [_plainest(query, view) for query in queries if answer_of(query, view) is not None]


def _plainest(query, view):
    """To rank groups of one row each is to rank the rows, and the first of those is a maximum or minimum."""
    sheet, fields = find_sheet(query, view), query.model_dump()
    by, column = (name and find_column(name, sheet) for name in (query.group_by, query.column))
    if query.order and by and by.is_unique and query.operation in ("sum", "average", "min", "max"):
        fields |= {"operation": "list", "group_by": None, "limit": query.limit or 1}
    if fields["operation"] == "list" and query.order and fields["limit"] == 1 and column and column.kind == "number":
        fields |= {"operation": "max" if query.order == "highest" else "min", "order": None, "limit": None}
    if fields["group_by"] and query.limit == 1:
        fields["limit"] = None
    return with_every_group(TableQuery(**fields), view)


def answer_of(query, view):
    try:
        query = _plainest(query, view)
        result = execute(query, find_sheet(query, view))
    except QueryError:
        return None
    return result.outcome, None if result.value is None or query.operation == "list" else round(result.value, 6)

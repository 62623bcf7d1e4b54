"""The words on the buttons that offer a question's readings."""

from collections.abc import Sequence
from os.path import commonprefix

from engine.answer.query import FIGURE_NAMES, TableQuery
from engine.search.view import View
from engine.tables.report import condition
from engine.tables.select import find_column, find_sheet

MOST_CHOICES = 4
_LONGEST = 70


def labelled(queries: Sequence[TableQuery], view: View) -> dict[str, TableQuery]:
    """Each button names the pieces of its query that not all have."""
    queries = list({query.model_dump_json(): query for query in queries}.values())[:MOST_CHOICES]
    pieces, labels = [_pieces(query, view) for query in queries], []
    for own in pieces:
        apart = [words for name, words in own.items() if any(other.get(name) != words for other in pieces)]
        labels.append(", ".join(apart or dict.fromkeys(name for other in pieces for name in other if name not in own)))
    # Long labels lose the opening that they share before they lose their ends.
    is_long = labels[1:] and max(map(len, labels)) > _LONGEST
    shared = commonprefix(labels).rpartition(" ")[0] if is_long else ""  # noqa: RUF071
    choices: dict[str, TableQuery] = {}
    for number, (whole, query) in enumerate(zip(labels, queries, strict=True), 1):
        label = ("…" * bool(shared) + whole.removeprefix(shared) or "Yes")[:_LONGEST]
        choices[f"{label} ({number})" if label in choices else label] = query
    return choices


def _pieces(query: TableQuery, view: View) -> dict[str, str]:
    """What a button says of each piece, by what it says where the piece is lacking."""
    sheet = find_sheet(query, view)
    is_used = query.order or query.operation not in ("list", "count")
    column = find_column(query.column, sheet).label if query.column and is_used else None
    figure = [FIGURE_NAMES.get(query.operation, query.operation.title()), column or "rows"]
    pieces = {"table": sheet.name, "figure": " ".join(figure) + (f" per {query.per}" if query.per else "")}
    pieces |= {"All together": f"by {query.period or query.group_by}"} if query.group_by else {}
    pieces |= {"In any one row": "in total"} if query.having else {}
    pieces |= {"In any order": f"{query.order} {query.limit or 'first'}"} if query.order else {}
    for opening, filters in {"": query.where, "either ": query.either, "share where ": query.share}.items():
        for each in filters:
            name, said = f"Any {each.column}", opening + condition(each, sheet)
            pieces[name] = f"{pieces[name]}, {said}" if name in pieces else said
    return pieces

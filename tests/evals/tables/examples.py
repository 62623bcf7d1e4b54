"""A folder's questions as the network sees them, each with the readings that are right."""

import copy
import random
from dataclasses import dataclass, replace

import numpy as np

from engine.answer.query import Having, QueryError
from engine.answer.request import Request
from engine.tables.editing import within_reach
from engine.tables.parser.assembly import assemble, filters_of
from engine.tables.parser.candidates import OTHERS, Candidates
from engine.tables.parser.soundness import made_sound
from engine.tables.parser.tables import drafts
from engine.tables.scope import is_relevant
from engine.tables.select import find_column, find_sheet, select
from engine.tables.sheets import sheets
from engine.tables.wording import wordings
from tests.evals.tables.labels import NO_QUERY, answer_of, right_queries

# How many questions are also asked after another one that they do not follow, or of a table that lacks their column.
AFTER_ANOTHER, WITHOUT_A_COLUMN = 0.2, 0.2
# The questions of tests/tables are few, and each stands for a kind of fault.
EDGE_WEIGHT = 3
# An operation, and another whose answer it may give.
_STANDS_FOR = {("count", "distinct"), ("count", "sum"), ("average", "rate")}


@dataclass
class Table:
    layout: object
    # The signs of each part by number, end to end; where each part starts; and each item's parts.
    signs: np.ndarray
    starts: np.ndarray
    items: np.ndarray


@dataclass
class Example:
    text: str
    tables: list
    # For each right answer: its table, and which selections and actions give it. With none, `other` is right.
    right: list
    other: int


def examples_of(folder):
    """The examples, the signs that they number, and those signs that were seen on a right reading."""
    view, chance = folder.view(), random.Random(folder.name)
    numbers, useful, examples, last = {}, set(), [], None

    def add(text, found, queries, other):
        tables = list(map(Candidates, found))
        right = [(n, *each) for q in queries for n, table in enumerate(tables) if (each := _giving(q, table))]
        for number, selections, actions in right:
            table = tables[number]
            useful.update(sign for part in table.action(actions[0]) for signs in part.signs for sign in signs)
            first = len(table.layout.pieces) - len(table.layout.action_needs) - len(table.clauses) + 1
            useful.update(s for n in table.selections[selections[0]] for signs in table.items[first + n] for s in signs)
        examples.append(Example(text, [_numbered(table, numbers) for table in tables], right, OTHERS.index(other)))
        return right

    for question in folder.questions:
        queries, other = right_queries(question, view), NO_QUERY.get(question.labels[0], "unanswerable")
        before, last = last, queries[0] if queries else None
        if not (said := wordings(Request(question.text), view)):
            continue
        if before and (question.follows or chance.random() < AFTER_ANOTHER):
            found = drafts(said[0], within_reach(before, view), view, folder.today, before)
            add(
                f"{'+' if question.follows else '>'} {question.text}",
                found,
                *((queries, other) if question.follows else ([], "elsewhere")),
            )
        tables = [sheet for sheet in sheets(view) if is_relevant(sheet, said[0], view)]
        if tables and not question.follows:
            found = drafts(said[0], tables, view, folder.today)
            if add(question.text, found, queries, other) and chance.random() < WITHOUT_A_COLUMN:
                names = [last.column, last.group_by, *(each.column for each in last.where)]
                if names := list(filter(None, names)):
                    lacking = chance.choice(find_column(chance.choice(names), find_sheet(last, view)).parts).header
                    add(f"- {question.text}", [_without(lacking, draft) for draft in found], queries, other)
    return examples * (EDGE_WEIGHT if folder.name.startswith(("edge-", "fic-edge-")) else 1), list(numbers), useful


def _without(header, draft):
    sheet = replace(draft.sheet)
    sheet.grid = copy.copy(draft.sheet.grid)
    sheet.grid.columns = [column for column in sheet.grid.columns if column.header != header]
    sheet.columns = [column for column in draft.sheet.columns if column.header != header] or draft.sheet.columns
    sheet.durations = [span for span in draft.sheet.durations if header not in (part.header for part in span.parts)]
    matches = [match for match in draft.matches if match.column in (None, *sheet.columns, *sheet.durations)]
    return replace(draft, sheet=sheet, matches=matches)


def _numbered(table, numbers):
    parts = {(): 0}
    items = [[parts.setdefault(signs, len(parts)) for signs in (*item, (), (), (), ())[:4]] for item in table.items]
    signs = [numbers.setdefault(sign, len(numbers)) for part in parts for sign in part]
    return Table(table.layout, np.array(signs, np.int32), np.cumsum([0, *map(len, parts)]), np.array(items, np.int16))


def _giving(query, table):
    """The selections that leave the rows of the query, and the actions that make its answer of them."""
    draft, sheet = table.draft, find_sheet(query, table.draft.view)
    if sheet.sources != draft.sheet.sources:
        return None
    wanted, own = _Rows(sheet).of(query.model_dump(include={"having"}) | _filters(query)), _Rows(draft.sheet)
    every = list(map(table.selection, range(len(table.selections))))
    selections = [n for n, clauses in enumerate(every) if own.of(filters_of(draft, clauses)) == wanted]
    if not wanted[0]:
        # Many wrong filters leave no rows either.
        tested = {each.column for filters in _filters(query).values() for each in filters}
        selections = [n for n in selections if {f.column for c in every[n] for f in c.filters} - {""} == tested]
    if not selections:
        return None
    answer, actions = answer_of(query, draft.view), []
    for number in np.flatnonzero(table.layout.action_needs == table.layout.selection_needs[selections[0]]):
        fields = {name: value for part in table.action(number) for name, value in part.fields.items()}
        if _may_agree(fields, query, len(wanted[0])):
            made = assemble(draft, every[selections[0]], table.action(number))
            made = made_sound(made, draft) if (made.operation, query.operation) == ("average", "rate") else made
            actions += [number] * (answer_of(made, draft.view) == answer)
    return (np.array(selections), np.array(actions)) if actions else None


def _filters(query):
    return {"where": query.where, "either": query.either, "share": query.share}


def _may_agree(fields, query, rows):
    """It spares running most actions, and keeps out those that give the right figure of a few rows by chance."""
    order = fields.get("order"), fields.get("limit") or 1, "difference" in fields, bool(fields["group_by"])
    if order != (query.order, query.limit or 1, query.difference, bool(query.group_by)):
        return False
    if fields["group_by"] != query.group_by and rows < 10:
        return False
    if fields["operation"] == query.operation:
        is_any_list = query.operation == "list" and not query.order
        return is_any_list or fields["column"] == query.column or rows >= (10 if query.operation == "distinct" else 3)
    return rows >= 3 and (fields["operation"], query.operation) in _STANDS_FOR


class _Rows:
    def __init__(self, sheet):
        self._every, self._sheet, self._passing = range(len(sheet.grid.rows)), sheet, {}

    def _of_one(self, each):
        if (key := (each.column, each.test, *each.values)) not in self._passing:
            self._passing[key] = frozenset(select(self._sheet, [each], self._every))
        return self._passing[key]

    def of(self, fields):
        """The rows, those of the share, and the limit on groups."""
        try:
            where, either, share = ([*map(self._of_one, fields[name])] for name in ("where", "either", "share"))
        except QueryError:
            return None
        rows = frozenset(self._every).intersection(*where, *([frozenset().union(*either)] if either else []))
        return rows, share and rows.intersection(*share), fields.get("having") and Having(**fields["having"])

"""The likeliest readings of a question, with those that give the same answer taken as one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.answer.query import QueryError, TableQuery
from engine.tables.execute import check, execute
from engine.tables.parser.assembly import assemble
from engine.tables.parser.candidates import Candidates
from engine.tables.parser.draft import Clause, Draft
from engine.tables.parser.network import load_network
from engine.tables.parser.soundness import made_sound
from engine.tables.select import find_column, find_sheet
from engine.tables.sheets import Sheet

_MOST_RUN = 12
_SLIGHTEST = 0.005


@dataclass(frozen=True)
class Reading:
    query: TableQuery
    draft: Draft
    clauses: Sequence[Clause]
    # That it gives the right answer, if the question is for a table.
    chance: float
    # The places of the words that it has no use for, each with the cost of leaving it out.
    left: dict[int, float]
    # That the question is for no table or, after a query, that it does not follow it up.
    elsewhere: float

    @cached_property
    def sheet(self) -> Sheet:
        return find_sheet(self.query, self.draft.view)

    @property
    def has_faults(self) -> bool:
        return bool(self.query.unused or self.query.problem)

    @property
    def names_rows(self) -> bool:
        return bool(self.draft.titled)

    @property
    def is_worked_out(self) -> bool:
        """Whether its amount is in no one cell, as what an order comes to."""
        return bool(self.query.column) and len(find_column(self.query.column or "", self.sheet).parts) > 1

    @property
    def is_list(self) -> bool:
        return self.query.operation == "list" and not self.query.problem


def likeliest(drafts: Sequence[Draft]) -> list[Reading]:
    """At least one, the likeliest first."""
    tables = list(map(Candidates, drafts))
    chances = load_network().chances(tables)
    # All that is not "elsewhere".
    whole = chances.others["unanswerable"] + sum(float(each.sum()) for each in chances.readings)
    tops = [
        (float(each.flat[at]) / whole, number, int(at))
        for number, each in enumerate(chances.readings)
        for at in np.argpartition(-each, min(_MOST_RUN, each.size - 1), axis=None)[:_MOST_RUN]
    ]
    first, *others = sorted(tops, reverse=True)[:_MOST_RUN]
    others = [each for each in others if each[0] >= _SLIGHTEST]
    found: dict[Hashable, Reading] = {}
    for chance, number, at in (first, *others):
        table, (selection, action) = tables[number], divmod(at, chances.readings[number].shape[1])
        draft, clauses = table.draft, table.selection(selection)
        query = assemble(draft, clauses, table.action(action))
        try:
            query = made_sound(query, draft)
            # A list tells how many rows it has.
            alike = query.model_copy(update={"operation": "list"}) if _counts_rows(query, draft) else query
            sheet = find_sheet(query, draft.view)
            # With no rival, a large table need not be gone through here.
            outcome = query.problem or (execute(alike, sheet).outcome if others else check(query, sheet))
        except QueryError as error:
            query = query.model_copy(update={"problem": (outcome := str(error))})
        is_left = table.layout.left_by_selection[selection] & table.layout.left_by_action[action]
        places = np.flatnonzero(is_left[: len(draft.wording.tokens)]).tolist()
        left = {place: float(chances.words[number][place]) for place in places}
        same = found.get(outcome, Reading(query, draft, clauses, 0, left, 1 - whole))
        found[outcome] = replace(same, chance=same.chance + chance)
    return sorted(found.values(), key=lambda reading: -reading.chance)


def _counts_rows(query: TableQuery, draft: Draft) -> bool:
    return query.operation == "count" and not query.group_by and not draft.cues("count")

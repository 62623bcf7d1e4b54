"""Makes a query of a reading's clauses, figure and grouping."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, get_args

from engine.answer.query import Filter, TableQuery
from engine.tables.parser.actions import Part
from engine.tables.parser.draft import OPPOSITE, Clause, Draft, Role

_LISTS = ("is", "is_not", "between", "not_between")
# A filter, with the places of its words.
_Entry = tuple[range, Filter]


def assemble(draft: Draft, clauses: Sequence[Clause], action: Sequence[Part]) -> TableQuery:
    fields = {name: value for part in action for name, value in part.fields.items()}
    fields |= {"problem": draft.problem} | filters_of(draft, clauses)
    if fields["operation"] == "list" and fields.get("order"):
        fields["limit"] = fields["limit"] or 1
    return TableQuery(
        table=draft.sheet.name,
        join=[link.other.name for link in draft.sheet.links],
        assumed={clause.filters[0].column: clause.assumed for clause in clauses if clause.assumed},
        remarks=tuple(dict.fromkeys(clause.remark for clause in clauses if clause.remark)),
        **fields,
    )


def filters_of(draft: Draft, clauses: Sequence[Clause]) -> dict[str, Any]:
    """Values of one column are alternatives. Other filters must all hold, unless an "or" stands between them."""
    kept = [clause for clause in clauses if draft.is_kept(clause)]
    said = sorted((clause for clause in clauses if clause not in kept), key=lambda clause: clause.places.start)
    fields: dict[str, Any] = {}
    entries: dict[str, list[_Entry]] = {role: [] for role in get_args(Role)}
    for run in (*([clause] for clause in kept), *_runs(draft, said)):
        role, own = (
            run[0].role,
            _merged(draft, [(c.places, each) for c in _denied_alike(draft, run) for each in c.filters]),
        )
        # "Neither open nor paid" is two filters that must both hold.
        is_one_denial = frozenset(draft.wording.denials).intersection(*(clause.also for clause in run))
        if run[1:] and own[1:] and not is_one_denial and "or" in _between(draft, run[0].places, run[-1].places):
            if entries["either"] or any(clause.role != "where" or clause.filters[1:] for clause in run):
                fields["problem"] = "I cannot work with those alternatives. Please ask for one at a time."
            role = "either"
        entries[role] += own
    for _, limit in entries.pop("having"):
        fields["having"] = limit.model_dump(exclude={"column"})
    columns = [column for column, _ in groupby(clause.column for clause in said if clause.column)]
    if len(columns) > len(set(columns)) + 1:
        # "Ada in May and Ben in June" is not both of them in both months.
        fields["problem"] = "That names two sets of rows. Please ask for one at a time."
    return fields | {role: [each for _, each in _merged(draft, own)][:20] for role, own in entries.items()}


def _between(draft: Draft, first: range, second: range) -> set[str]:
    return set(map(draft.word, range(first.stop, second.start)))


def _runs(draft: Draft, clauses: Sequence[Clause]) -> list[list[Clause]]:
    """Those that an "or" joins, or an "and" between two of one column."""
    runs: list[list[Clause]] = []
    for before, clause in zip((None, *clauses), clauses, strict=False):
        between = _between(draft, before.places, clause.places) if before and before.role == clause.role else set()
        if between & {"or", "nor"} or (before and between == {"and"} and before.column is clause.column):
            runs[-1].append(clause)
        else:
            runs.append([clause])
    return runs


def _denied_alike(draft: Draft, run: Sequence[Clause]) -> Iterator[Clause]:
    """The "not" of "not in May or June" reaches both."""
    before = {place for place in draft.wording.denials if place < run[0].places.start}
    denied = {clause.column: clause.also & before for clause in run if "denied" in clause.signs}
    for clause in run:
        if denied.get(clause.column) and "denied" not in clause.signs and clause.filters[0].test in ("is", "between"):
            filters = tuple(each.model_copy(update={"test": OPPOSITE[each.test]}) for each in clause.filters)
            clause = replace(clause, filters=filters, also=clause.also | denied[clause.column])
        yield clause


def _merged(draft: Draft, entries: list[_Entry]) -> list[_Entry]:
    merged: list[_Entry] = []
    for places, each in entries:
        same = next((e for e in merged if (e[1].column, e[1].test) == (each.column, each.test)), None)
        between = _between(draft, same[0], places) if same else set()
        # "The last week of May" is not two periods.
        if same and each.test in _LISTS and (each.test, between) != ("between", {"of"}):
            merged.remove(same)
            # Words that fit the same values, as in "the X-1's battery", keep just those.
            narrows = each.test == "is" and not between & {"or", "and"}
            both = [value for value in same[1].values if narrows and value in each.values]
            each = each.model_copy(update={"value": both or same[1].values + each.values})
            places = range(min(same[0].start, places.start), places.stop)
        merged.append((places, each))
    return merged

"""Makes a query of a reading's clauses, figure and grouping."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from engine.answer.query import Filter, TableQuery
from engine.tables.parser.actions import Part
from engine.tables.parser.draft import Clause, Draft

_LISTS = ("is", "is_not", "between", "not_between")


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
    # Those of the last query come first.
    ordered = sorted(clauses, key=lambda clause: clause.places.start if draft.word(clause.places.start) else -1)
    where, share, either, having = (
        _merged(draft, [(clause.places, each) for clause in ordered if clause.role == role for each in clause.filters])
        for role in ("where", "share", "either", "having")
    )
    for first, second in pairwise(where):
        if "or" in _between(draft, first[0], second[0]) and (not either or either[-1] is first):
            either = [*(either or [first]), second]
    fields: dict[str, Any] = {"having": having[0][1].model_dump(exclude={"column"})} if having else {}
    columns = [column for column, _ in groupby(c.column for c in ordered if c.column and draft.word(c.places.start))]
    if len(columns) > len(set(columns)) + 1:
        # "Ada in May and Ben in June" is not both of them in both months.
        fields["problem"] = "That names two sets of rows. Please ask for one at a time."
    lists = {"where": [entry for entry in where if entry not in either], "share": share, "either": either}
    return fields | {name: [each for _, each in entries][:20] for name, entries in lists.items()}


def _between(draft: Draft, first: range, second: range) -> set[str]:
    return set(map(draft.word, range(first.stop, second.start)))


def _merged(draft: Draft, entries: list[tuple[range, Filter]]) -> list[tuple[range, Filter]]:
    merged: list[tuple[range, Filter]] = []
    for places, each in entries:
        same = next((e for e in merged if (e[1].column, e[1].test) == (each.column, each.test)), None)
        between = _between(draft, same[0], places) if same else set()
        # "The last week of May" is not two periods.
        if same and each.test in _LISTS and "of" not in between:
            merged.remove(same)
            # Words that fit the same values, as in "the X-1's battery", keep just those.
            narrows = each.test == "is" and not between & {"or", "and"}
            both = [value for value in same[1].values if narrows and value in each.values]
            each = each.model_copy(update={"value": both or same[1].values + each.values})
            places = range(min(same[0].start, places.start), places.stop)
        merged.append((places, each))
    return merged

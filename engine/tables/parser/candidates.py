"""All the readings of a question on one table. Each is a set of clauses with a figure and a grouping.

A reading costs what its clauses, its figure and grouping, and the words that it leaves out cost together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.tables.parser.actions import Part, figures, groupings
from engine.tables.parser.amounts import amounts
from engine.tables.parser.clauses import clauses_of
from engine.tables.parser.column_signs import Describer
from engine.tables.parser.draft import Clause, Draft
from engine.tables.parser.signs import Signs

Floats = NDArray[np.float32]

# What a question may be in place of a reading: one that the table cannot answer, or one that is not for it at all.
OTHERS = ("unanswerable", "elsewhere")
_MOST_SELECTIONS = 160


@dataclass(frozen=True)
class Layout:
    """How the costs of the pieces make those of the readings. The pieces are OTHERS, words, clauses and actions."""

    # For each piece, its one or two items, whose signs the network adds up. 0 is no item.
    pieces: NDArray[np.int16]
    # For each selection, which clauses it has, and which words it leaves out.
    chosen: NDArray[np.bool_]
    left_by_selection: NDArray[np.bool_]
    left_by_action: NDArray[np.bool_]
    # A share needs a percentage, and a limit on groups needs groups. These numbers must be equal.
    selection_needs: NDArray[np.int64]
    action_needs: NDArray[np.int64]

    def split(self, costs: Floats) -> list[Floats]:
        return np.split(costs, np.cumsum([len(OTHERS), self.left_by_action.shape[1], self.chosen.shape[1]]))

    def costs(self, of_pieces: Floats) -> Floats:
        """By selection and action."""
        _, words, clauses, actions = self.split(of_pieces)
        costs = (self.left_by_selection * words) @ self.left_by_action.T.astype(np.float32)
        costs += (self.chosen @ clauses)[:, None] + actions
        return np.where(self.selection_needs[:, None] == self.action_needs, costs, np.float32(np.inf))


class Candidates:
    def __init__(self, draft: Draft) -> None:
        self.draft, describer, numbers = draft, Describer(draft), amounts(draft)
        self.clauses = clauses = clauses_of(draft, numbers)
        self.selections = _selections(clauses)
        self._parts = parts = [*(asked := list(figures(describer, numbers))), *groupings(describer)]
        pairs = product(range(len(asked)), range(len(asked), len(parts)))
        self._pairs = np.array([(a, b) for a, b in pairs if _fit(parts[a], parts[b].fields)])
        described = [(clause, describer.clause(clause)) for clause in clauses]
        # A filter of the last query counts as a word, so that to drop it has a cost.
        kept = [signs for clause, signs in described if draft.is_kept(clause) and clause.role != "share"]
        words = [*map(describer.word, describer.places), *(tuple(f"drop:{s}" for s in signs) for signs in kept)]
        # Each item is a few groups of signs.
        self.items: list[Sequence[Signs]] = [[], *([(name,), describer.question] for name in OTHERS)]
        self.items += [[signs] for signs in words]
        self.items += [[signs, describer.column("in", clause.column)] for clause, signs in described]
        pieces = np.concatenate([[(item, 0) for item in range(1, len(self.items))], self._pairs + len(self.items)])
        self.items += [
            [*part.signs, describer.question] if n >= len(asked) else part.signs for n, part in enumerate(parts)
        ]
        chosen, roles = _marks(self.selections, len(clauses)), [clause.role for clause in clauses]
        needs = [(part.fields.get("operation") == "percent", "having" in part.fields) for part in parts]
        self.layout = Layout(
            pieces.astype(np.int16),
            chosen,
            ~(chosen @ _marks([{*clause.places, *clause.also} for clause in clauses], len(words))),
            ~_marks([part.places for part in parts], len(words))[self._pairs].any(axis=1),
            (chosen @ np.equal.outer(np.array(roles, object), ["share", "having"])) @ [1, 2],
            np.array(needs)[self._pairs].any(axis=1) @ [1, 2],
        )

    def selection(self, number: int) -> list[Clause]:
        return [self.clauses[each] for each in self.selections[number]]

    def action(self, number: int) -> list[Part]:
        return [self._parts[each] for each in self._pairs[number]]


def _marks(rows: Sequence[Iterable[int]], width: int) -> NDArray[np.bool_]:
    marks = np.zeros((len(rows), width), np.bool_)
    for row, places in zip(marks, rows, strict=True):
        row[[place for place in places if 0 <= place < width]] = True
    return marks


def _fit(figure: Part, grouping: dict[str, object]) -> bool:
    fields, by = figure.fields, grouping["group_by"]
    if fields["operation"] == "list":
        return not by and (figure.has_order or "order" not in grouping)
    return by not in (fields["column"], fields["per"]) and "period" not in fields if by else "order" not in grouping


def _selections(clauses: Sequence[Clause]) -> list[tuple[int, ...]]:
    """The sets of clauses that do not overlap. Of too many, those stay that account for most words with fewest."""
    found: list[tuple[tuple[int, ...], frozenset[int], frozenset[int]]] = [((), frozenset(), frozenset())]
    for number, clause in enumerate(clauses):
        # There is room for one limit on groups.
        own = frozenset([*clause.places, *[-1] * (clause.role == "having")])
        found += [
            ((*chosen, number), taken | own, covered.union(clause.places, clause.also))
            for chosen, taken, covered in found
            if taken.isdisjoint(own)
        ]
        if len(found) > 2 * _MOST_SELECTIONS:
            found = [
                found[0],
                *sorted(found[1:], key=lambda each: 1.1 * len(each[0]) - 2 * len(each[2]))[:_MOST_SELECTIONS],
            ]
    needed = {clause.places[0] for clause in clauses if clause.is_needed}
    return [chosen for chosen, taken, _ in found if needed <= taken] or [()]

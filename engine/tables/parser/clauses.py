"""Every filter that a question could stand for. Those of its values and headers are made here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.answer.query import Test
from engine.answer.request import Request
from engine.tables.columns import Column
from engine.tables.english import is_small, name_words
from engine.tables.matching import Match, header_likeness, opposite_of
from engine.tables.parser.comparisons import comparisons
from engine.tables.parser.dating import date_clauses
from engine.tables.parser.draft import Clause, Draft
from engine.tables.parser.inherited import inherited
from engine.tables.parser.signs import size
from engine.tables.parser.states import flag_signs, states
from engine.tables.wording import read_wording
from engine.text.english import NEGATIONS

# "Any status" and "across all branches" name a column, and test nothing.
_ANY = {"any", "all", "whatever", "regardless"}
_ENDING = re.compile(r"(?<=..)(?:ies|ied|y|e?s|e?d|ing|e)+$")


def clauses_of(draft: Draft, amounts: Sequence[Column]) -> list[Clause]:
    found = [clause for match in draft.matches if match.column for clause in _of_match(draft, match, match.column)]
    found += [*comparisons(draft, amounts), *states(draft), *date_clauses(draft)]
    found += inherited(draft, draft.last) if draft.last else ()
    if draft.may_be_a_share:
        found += [replace(clause, role="share") for clause in found if clause.role == "where" and clause.filters]
    return found


def _of_match(draft: Draft, match: Match, column: Column) -> Iterator[Clause]:
    places, signs = match.places, [f"strength:{match.strength:.1f}", f"whole:{match.whole}", f"un:{match.negated}"]
    rivals = [m for m in draft.at(places.start) if m is not match and bool(m.values) == bool(match.values)]
    signs += [f"{min(len(places), 3)} words", *(f"rival:{match.against(rival)}" for rival in rivals)]
    after = places.stop + (draft.word(places.stop) == "is")
    if not match.values and {draft.word(places.start - 1), draft.word(places.start - 2)} & _ANY:
        yield Clause(places, (), column, ("any",), frozenset([places.start - 1]))
    if match.values:
        yield from _of_values(draft, match, column, signs)
    elif column.kind == "flag":
        # "Where paid is no", and "missed the SLA".
        also = {*[after] * (draft.word(after) in ("yes", "no"))}.union(*draft.cues("missed", "met"))
        for answer in ["no"] if match.negated or draft.word(after) == "no" else _answers(draft, column):
            yield from draft.clauses(places, column, "is", answer, [*signs, *flag_signs(draft, column, answer)], also)
    elif column.index >= 0:
        if column.has_blanks or match.negated or draft.negation(places):
            yield from draft.clauses(places, column, "blank" if match.negated else "not_blank", "", signs)
        for place in {places.start - 1, after}.intersection(draft.wording.places("blank", "empty", "missing")):
            yield from draft.clauses(places, column, "blank", "", signs, [place])
        if column.is_measure and column.spread[0] <= 0:
            # Discounts and credits may be written with a minus.
            test: Test = "is" if match.negated else "is_not" if column.spread[0] else ">"
            yield from draft.clauses(places, column, test, "0", [*signs, "has some"])


def _answers(draft: Draft, flag: Column) -> list[str]:
    """To miss the SLA is a no under "SLA met", a yes under "SLA missed", and either under "SLA"."""
    headed = read_wording(Request(" ".join(flag.words)), draft.view)
    said, written = ({name for name, _ in each.cues if name in ("met", "missed")} for each in (draft.wording, headed))
    return ["yes"] if not said or said == written else ["no"] if written else ["yes", "no"]


def _of_values(draft: Draft, match: Match, column: Column, signs: list[str]) -> Iterator[Clause]:
    said, options = " ".join(map(draft.word, match.places)), [("", match.values)]
    if match.wider:
        options.append(("wider", match.wider))
    elif not match.whole and 1 < len(names := sorted({value.lower() for value in match.values})) < 5:
        # "Filters" may be several kinds together, but "Ben" is one of the people called so.
        is_a_person = header_likeness("who", column, draft.sheet, draft.view) and "name" not in column.words
        options = [] if is_a_person else options
        options += [(f"one of {len(names)}", tuple(v for v in match.values if v.lower() == name)) for name in names]
    assumed = "" if draft.wording.tokens[match.places[0]].product or _is_proved(said, match, column) else said
    signs = [*signs, f"has wider:{size(10 * column.rows_with(match.wider) / column.rows_with(match.values))}"]
    manner = f"{bool(match.wider)}:{column.is_open_ended}:{said.endswith('s')}:{size(column.wordiness)}"
    for sort, meant in options:
        own = [*signs, f"value:{sort}", f"value:{sort[:5]}:{manner}", f"{size(len(meant))} values"]
        own += [f"opens:{name_words(meant[0])[:1] == said.split()[:1]}", f"{min(meant[0].count(' '), 4)} spaces"]
        own.append(f"share:{(column.rows_with(meant) / len(column.cells)) ** 0.5:.1f}")
        others = sorted({*match.wider} - {*meant})[:8]
        remark = f"Not taken for {meant[0]}: {', '.join(others)}." if others else ""
        test: Test = "is_not" if match.negated else "is"
        for clause in draft.clauses(match.places, column, test, list(meant), own):
            yield (clause := replace(clause, remark=remark, assumed=assumed))
            if "denied" not in clause.signs and all(NEGATIONS.intersection(name_words(value)[:1]) for value in meant):
                # "Could not get access" is the value "No access", and not all the others.
                yield replace(clause, also=clause.also | {*draft.negation(match.places)}, signs=(*clause.signs, "a no"))


def _is_proved(said: str, match: Match, column: Column) -> bool:
    """Only the cells' own words prove a value, as they are or with a plain ending: "failed" for Fail, not "failure"."""
    written = {_ENDING.sub("", word) for value in match.values[:50] for word in name_words(value)}
    telling = (opposite_of(w) if match.negated else w for w in said.split() if w.isalpha() and not is_small(w))
    return all(_ENDING.sub("", word) in written for word in telling) and (match.whole or not column.is_freehand)

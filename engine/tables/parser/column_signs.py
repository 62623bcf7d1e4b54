"""What the network is told of a column: what it holds, and how the question speaks of it."""

import re
from collections.abc import Iterator
from functools import cache

from engine.tables.columns import Column
from engine.tables.parser.draft import Draft
from engine.tables.parser.signs import QuestionSigns, Signs, size
from engine.tables.sheets import Sheet
from engine.text.terms import stem

_ASKING = ("who", "whos", "where", "when", "much")
# The sorts of word that may stand for a header which they do not match.
_LOOSE = re.compile("<(?:word|small|table|rows|money|number|high|low)")
# The signs that are also paired with what is done to the column.
_CHIEF = re.compile(r"is_|named|made by|[-+]1:<|-1:|after|last|<|names the|\d of its|[a-z]+$")
_TRAITS = ("is_money", "is_for_one", "is_level", "seconds")
_STORED_TRAITS = ("is_unique", "has_blanks", "holds_identifiers", "is_freehand", "is_open_ended", "via")
_ROLES = ("quantity", "stock", "threshold", "deadline", "total")


class Describer(QuestionSigns):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        # A column is in many readings.
        self._all = cache(lambda column: {*self._holding(column), *self._naming(column)} if column else set())
        self._chief = cache(lambda column: list(filter(_CHIEF.match, self._all(column))))
        self.column = cache(lambda role, column: tuple(f"{role}:{sign}" for sign in self._all(column)))

    def done_to(self, column: Column | None, action: str) -> Signs:
        return tuple(f"{action}&{sign}" for sign in self._chief(column))

    def _holding(self, column: Column) -> Iterator[str]:
        draft, sheet = self.draft, self.draft.sheet
        yield from (trait for trait in _TRAITS if getattr(column, trait))
        yield from (column.kind, f"made by:{column.making}", f"made by:{column.making}:{bool(sheet.total)}")
        if column.is_money and sheet.quantity and len(column.parts) == 1:
            yield f"is_beside pieces:{column.is_for_one}:{bool(sheet.stock)}:{bool(draft.titled)}"
        for number, part in enumerate(column.parts[:2]):
            best = max(draft.headers.get(part, ()), key=lambda match: match.strength, default=None)
            named = f"named:{best and f'{best.strength:.1f}:{best.whole}:{min(len(best.places), 3)}'}"
            yield from (f"part {number} " * (part is not column) + sign for sign in (*_traits(part, sheet), named))

    def _naming(self, column: Column) -> Iterator[str]:
        draft, last = self.draft, self.draft.last
        yield f"named {self.asks} of {'money' if column.is_money else 'time' if column.seconds else column.kind}"
        yield f"named parts:{[bool(draft.headers.get(part)) for part in column.parts]}:{column.making}"
        for match in sorted(draft.mentions(column), key=lambda match: -match.strength)[:1]:
            end = match.places[-1]
            rivals = (m for m in draft.at(end) if m.column not in (column, *column.parts))
            yield from (f"rival {rival.sort}:{match.against(rival)}" for rival in rivals)
            yield from (*self.around(match.places), f"as:{self.stems[end]}", f"as:{draft.word(end)}", self.shapes[end])
        alike = (each for each in draft.headers if (each.kind, each.is_money) == (column.kind, column.is_money))
        own, *others = (round(sum(m.strength * len(m.places) for m in draft.mentions(c)), 1) for c in (column, *alike))
        yield f"best named:{min(2, sum(other > own for other in others)), min(2, others.count(own))}"
        yield f"{min(len({m.places for m in draft.matches if m.values and m.column is column}), 2)} of its values"
        # Which words go with which headers is learned, where no list says so.
        loose = (
            word for word, shape in zip(self.stems, self.shapes, strict=True) if _LOOSE.match(shape) or word in _ASKING
        )
        yield from (f"pair:{word}>{name}" for word in loose for part in column.parts[:2] for name in part.stems)
        yield from (f"last {n}" for n in ("column", "per", "group_by") if last and getattr(last, n) == column.header)
        yield from ("last filter" for each in draft.earlier if each.column == column.header)


def _traits(column: Column, sheet: Sheet) -> Iterator[str]:
    yield from (trait for trait in (*_TRAITS, *_STORED_TRAITS) if getattr(column, trait))
    yield from (role for role in _ROLES if getattr(sheet, role) is column)
    yield from (*(f"is:{name}" for name in column.stems), *(f"ends:{name}" for name in column.words[-1:]))
    alike = [other for other in sheet.columns if (other.kind, other.is_money) == (column.kind, column.is_money)]
    yield from (f"{min(alike.index(column), 2)} before it" if column in alike else "", f"{min(len(alike), 4)} alike")
    yield from (f"{size(len(column.values))} values", f"{size(column.filled / max(1, len(column.values)))} rows each")
    yield f"first:{column.index == 0}"
    yield f"names the rows:{not column.stems.isdisjoint(map(stem, sheet.title_words))}"
    yield f"the table's kind of:{column.kind}, {min(round(column.wordiness), 4)} words"

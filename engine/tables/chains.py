"""Look-ups in which one result names the next: a record, then the record that it points to.

A chain starts at an identifier in the question, or at a part that a product's documents name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

from engine.answer.request import Request
from engine.documents.model import Document, Section
from engine.search.view import View
from engine.tables.across import named_parts, part_asked_about
from engine.tables.cells import is_blank
from engine.tables.columns import Column
from engine.tables.english import GOODS, GRAMMAR, SPENT, SYNONYM, is_small, name_words
from engine.tables.interpret import interpret
from engine.tables.matching import alike, header_likeness, names_table
from engine.tables.scope import only_in_records
from engine.tables.sheets import Sheet, sheets
from engine.tables.wording import LONGEST_QUESTION, Wording, read_wording
from engine.text.identifiers import identifier_key, is_identifier, shape
from engine.text.terms import stem

_MOST_LOOK_UPS = 3
_HAVING = r"(?:we|you|u|i) (?:still )?(?:got|have|carry|hold|keep)|in stock|any left|on hand|on the shelf"
_SUPPLYING = r"who(?:ever)? (?:stocks|carries|makes|do we \w+)|where (?:do|can) (?:we|i) (?:buy|get|order)"
_FAILING = "wont|doesnt|isnt|cant|(?:will|does|is) not|not \\w+ing"
_OF_SUPPLY = "bin|shelf|aisle|supplier|vendor|suppl(?:y|ies)|sells?"
_OF_MANY = ("count", "sum", "average", "median", "percent", "highest", "lowest", "newest", "oldest")
_PROGRESS = (
    r"wheres?|whens?|status|track|happening|happened|update|chasing|arrived?|deliver(?:y|ed)|signed"
    r"|show(?:ed|n)? up|turn(?:ed)? up|up with"
)


@dataclass(frozen=True)
class LookUp:
    """The rows of `sheet` whose `key` is `value`. `asked` is the column that the question is after."""

    sheet: Sheet
    key: Column
    value: str
    asked: Column | None = None
    # Whether it is what became of the record before, as an order's shipment is. None if that one has no such sequel.
    continues: bool | None = None

    @property
    def row(self) -> int:
        return self.key.cells.index(self.value)


@dataclass(frozen=True)
class Part:
    """Where a product's documents name the part that the question describes."""

    name: str
    product: str
    words: str
    document: Document
    section: Section


@dataclass(frozen=True)
class Chain:
    look_ups: tuple[LookUp, ...]
    parts: tuple[Part, ...] = ()


def is_chain(question: Request, view: View) -> bool:
    return find_chain(question, view) is not None


def find_chain(question: Request, view: View) -> Chain | None:
    wording = read_wording(question, view)
    data = [sheet for sheet in sheets(view) if sheet.is_data]
    if not data or len(wording.tokens) > LONGEST_QUESTION or wording.says("how many .* than"):
        return None
    if part_asked_about(wording, view) and not wording.says(_HAVING):
        return None
    asking = _Asking(wording, data, view)
    names = asking.identifiers()
    chain = asking.from_identifiers(names) if names else asking.from_product()
    if not chain or wording.says(_SUPPLYING) or not (reading := interpret(question, view)) or reading.has_faults:
        return chain
    query, last = reading.query, chain.look_ups[-1]
    # "How many callouts on L415" counts the rows of another table.
    is_elsewhere = (
        wording.cued(*_OF_MANY, "list") and reading.names_rows and reading.sheet is not chain.look_ups[0].sheet
    )
    is_elsewhere = is_elsewhere and not reading.sheet.links
    # A part's price is in its own row, and is no total over the orders or claims that name the part.
    is_of_many = wording.cued(*_OF_MANY) and not (last.sheet.stock and wording.says(_HAVING))
    is_own = last.asked and not (asking.left(chain.look_ups) or is_of_many or query.group_by)
    is_own = is_own and len(query.where) == 1 and not wording.says(SPENT)
    is_one_record = only_in_records(chain.look_ups[0].value, view) and not reading.is_worked_out
    is_one_record = len(names) == 1 and (is_own or is_one_record) and not is_elsewhere
    return chain if is_one_record or (chain.parts and (reading.sheet.stock or not reading.names_rows)) else None


class _Asking:
    def __init__(self, wording: Wording, data: list[Sheet], view: View) -> None:
        self.wording, self.data, self.view = wording, data, view
        self._pointer = cache(partial(_continuation, data=data))
        # Each word that stands right before an identifier, as in "order 123".
        self._labels: set[str] = set()
        self.words = [token.text for token in wording.tokens if not token.product and not is_identifier(token.text)]
        if wording.says(_HAVING):
            self.words.append("stock")
        if wording.says(_SUPPLYING):
            self.words = [word for word in self.words if word not in ("stocks", "buy", "order", "where")]
            is_listed = any(header_likeness("supplier", c, sheet, view) for sheet in data for c in sheet.columns)
            # Where no table names suppliers, what the records know of who stocks a part is the shop's own stock.
            self.words.append("supplier" if is_listed or wording.says("makes|buy|order") else "stock")
        if wording.says(r"how much (?:is|are|for)"):
            self.words.append("cost")

    def identifiers(self) -> list[str]:
        """Those of the question, also where one is typed with spaces or is a bare number that a table has as a key."""
        fixed = self.wording.fixed
        typed = ["" if token.product or p in fixed else token.text for p, token in enumerate(self.wording.tokens)]
        names, place = [], 0
        while place < len(typed):
            runs = (typed[place : place + size] for size in (3, 2, 1))
            apart = (run for run in runs if all(run) and run[-1].isdigit() and len("".join(run)) > 2)
            run = next((run for run in apart if any(self._rows_named(" ".join(run), self.wording.word(place - 1)))), [])
            if run or is_identifier(typed[place]):
                names.append(" ".join(run) or typed[place])
                self._labels.add(self.wording.word(place - 1))
            self.words = [word for word in self.words if word not in run]
            place += len(run) or 1
        return names

    def from_identifiers(self, names: list[str]) -> Chain | None:
        trails = []
        for name in names[:_MOST_LOOK_UPS]:
            options = [trail for start in self._rows_named(name, *self._labels) for trail in self._trails((start,))]
            if best := max(options, key=self._worth, default=None):
                trails += [best] * self._answers(best)
            elif missing := self._missing(name):
                trails.append((missing,))
        look_ups = [look_up for trail in trails for look_up in self._with_asked(trail)]
        return Chain(tuple(look_ups[: _MOST_LOOK_UPS + 1])) if look_ups else None

    def from_product(self) -> Chain | None:
        """Only where the question names a column of numbers or places: prose answers the rest."""
        columns = ((column, sheet) for sheet in self.data for column in sheet.columns[1:])
        if len(self.wording.products) != 1 or not any(self._is_asked(*each) for each in columns):
            return None
        if self.wording.says(_FAILING):
            # "The battery won't charge" asks for no charge.
            return None
        product = self.wording.products[0]
        scored: dict[str, tuple[float, Part, tuple[LookUp, ...]]] = {}
        for name, before, document, section in named_parts(product, self.view):
            trails = (trail for start in self._rows_named(name, several=True) for trail in self._trails((start,)))
            if trail := max((t for t in trails if self._is_for_records(t, before)), key=self._worth, default=None):
                words, score = self._describes(trail, " ".join(before.split()[-6:]))
                if score > scored.get(identifier_key(name), (0,))[0]:
                    scored[identifier_key(name)] = score, Part(name, product, words, document, section), trail
        top = max((score for score, _, _ in scored.values()), default=0)
        best = [(part, trail) for score, part, trail in scored.values() if score == top][:2]
        look_ups = [look_up for _, trail in best for look_up in self._with_asked(trail)]
        return Chain(tuple(look_ups[:_MOST_LOOK_UPS]), tuple(part for part, _ in best)) if best else None

    def _is_asked(self, column: Column, sheet: Sheet) -> bool:
        return any(
            column.kind == "number" or re.fullmatch(_OF_SUPPLY, word)
            for word in self.words
            # "Units" asks for a quantity, but one "unit" is a thing.
            if word not in ("unit", "piece") and header_likeness(word, column, sheet, self.view) >= SYNONYM
        )

    def _is_for_records(self, trail: tuple[LookUp, ...], before: str) -> bool:
        """Stock, price and supplier are for the records to say. Other figures are, if no word is left over."""
        last = trail[-1]
        asked = [c for c in last.sheet.columns if c is not last.key and self._is_asked(c, last.sheet)]
        if any(c.kind == "text" or last.sheet.stock or (c.is_money and last.key.is_unique) for c in asked):
            return True
        left = [word for word in self.left(trail) if word not in name_words(before)]
        return bool(asked) and last.key.is_unique and not left

    def _describes(self, trail: tuple[LookUp, ...], before: str) -> tuple[str, float]:
        """The question's words for this part, and how well they fit its row and its sentence."""
        row = " ".join(trail[0].sheet.grid.rows[trail[0].row])
        wanted = [word for word in self.words if not is_small(word) and word not in self._covered(trail)]
        fits = [[w for w in wanted if any(alike(w, x, self.view) for x in name_words(text))] for text in (row, before)]
        said = list(dict.fromkeys([*fits[0], *fits[1]]))
        # "motor bolts" asks for bolts, not for the motor.
        after = self.words[self.words.index(said[-1]) + 1 :][:1] if said else []
        if after and after[0] in wanted and after[0] not in said and self.view.knows_word(after[0]):
            return "", 0
        return " ".join(said), len(said) + (len(fits[0]) + len(fits[1])) / 10

    def _rows_named(self, name: str, *labels: str, several: bool = False) -> Iterator[LookUp]:
        """With `several`, also where a part has a row for each bin or supplier."""
        for sheet in self.data:
            for column in sheet.columns:
                is_key = column.is_unique and column.kind != "date" and (column.kind == "text" or column.index == 0)
                if is_key or (several and column.holds_identifiers):
                    values = column.equal_to(name) or [v for label in labels for v in column.numbered(name, label)][:1]
                    yield from (LookUp(sheet, column, value) for value in values[:1] if len(values) == 1)

    def _trails(self, trail: tuple[LookUp, ...]) -> Iterator[tuple[LookUp, ...]]:
        yield trail
        last = trail[-1]
        if len(trail) == _MOST_LOOK_UPS:
            return
        rows = [row for row, cell in enumerate(last.key.cells) if cell == last.value]
        pointer = self._pointer(last.sheet)
        visited = {source for look_up in trail for source in look_up.sheet.sources}
        for column in last.sheet.of_kind("text"):
            cell, *others = {column.cells[row] for row in rows}
            if (column is not last.key or len(trail) == 1) and not is_blank(cell) and not others:
                for step in self._rows_named(cell):
                    if visited.isdisjoint(step.sheet.sources):
                        continues = (column is pointer is not last.key and step.key.index == 0) if pointer else None
                        yield from self._trails((*trail, replace(step, continues=continues)))

    def _covered(self, trail: tuple[LookUp, ...]) -> dict[str, float]:
        """The question's words that these tables have a column or a name for."""
        covered: dict[str, float] = {}
        for before, look_up in zip((None, *trail), trail, strict=False):
            sheet = look_up.sheet
            # Neither the site of an order's job nor the shelf of its part is where the order is.
            is_shelf = before and sheet.stock and before.value != look_up.value
            turns_aside = look_up.continues is False or (is_shelf and GOODS.isdisjoint(map(stem, self.words)))
            for word in (word for word in self.words if not (turns_aside and word in ("where", "wheres"))):
                scores = [self._likeness(word, column, sheet) for column in sheet.columns]
                if score := max(*scores, names_table(word, sheet, self.view)):
                    # Nearly every table has something for "who" or "where", so these count for little.
                    covered[word] = max(score / 2 if word in GRAMMAR else score, covered.get(word, 0))
        return covered

    def _likeness(self, word: str, column: Column, sheet: Sheet) -> float:
        """Who has a thing is seldom who it was "booked by"."""
        score = header_likeness(word, column, sheet, self.view)
        return score / 10 if word in GRAMMAR and "by" in column.words else score

    def _worth(self, trail: tuple[LookUp, ...]) -> float:
        """Each step must earn its place, but a record's own continuation answers "where is it" unasked."""
        continues = any(at.continues for at in trail) and (self.wording.says(_PROGRESS) or bool(self.left(trail[:1])))
        starts_at_home = (trail[0].key.index == 0) + trail[0].key.is_unique
        # "Which customer" is after the name, and not the account's number.
        names = sum(self._name_asked(look_up) is not None for look_up in trail[1:])
        steps = 0.3 * names + 0.5 * continues - 0.25 * len(trail)
        return sum(self._covered(trail).values()) + steps + 0.1 * starts_at_home

    def _name_asked(self, look_up: LookUp) -> Column | None:
        sheet = look_up.sheet
        names = (c for c in sheet.columns[1:2] if c.kind == "text" and c.is_unique and not c.holds_identifiers)
        return next(names, None) if any(names_table(word, sheet, self.view) > SYNONYM for word in self.words) else None

    def left(self, trail: tuple[LookUp, ...]) -> list[str]:
        """The question's words that neither the columns nor the rows account for."""
        covered = self._covered(trail)
        cells = [word for each in trail for cell in each.sheet.grid.rows[each.row] for word in name_words(cell)]
        unknown = (word for word in self.words if word not in covered and not is_small(word))
        return [word for word in unknown if not any(alike(word, cell, self.view) for cell in cells)]

    def _answers(self, trail: tuple[LookUp, ...]) -> bool:
        """Whether the rows hold what is asked. A column that only other tables have, or none, is not in them."""
        left = self.left(trail)
        if any(re.fullmatch(r"prices?|costs?|stock", word) for word in left):
            return False
        asked = [look_up.asked for look_up in self._with_asked(trail) if look_up.asked]
        if only_in_records(trail[0].value, self.view):
            return bool(asked) or not left or self.wording.says(_PROGRESS)
        return bool(asked) and (not left or (len(left) <= 3 and any(column.kind == "number" for column in asked)))

    def _with_asked(self, trail: tuple[LookUp, ...]) -> list[LookUp]:
        """Each word asks for the column that fits it best on the whole trail, or for one that fits nearly as well."""
        looked, columns = [], [(column, each.sheet) for each in trail for column in each.sheet.columns]
        words = [w for w in self.words if w not in self._labels or not self._likeness(w, trail[0].key, trail[0].sheet)]
        best = {word: max(self._likeness(word, *each) for each in columns) for word in words}
        for each, after in zip(trail, (*trail[1:], None), strict=True):
            name = self._name_asked(each) if each is not trail[0] else None
            scores = {
                column: sum(score for w in words if (score := self._likeness(w, column, each.sheet)) > 0.75 * best[w])
                for column in each.sheet.columns[1:]
                if column is not each.key and not (after and column.cells[each.row] == after.value)
                if not (name and column.stems & each.sheet.columns[0].stems)
            }
            looked.append(replace(each, asked=max(filter(scores.get, scores), key=scores.__getitem__, default=name)))
        return looked

    def _missing(self, name: str) -> LookUp | None:
        """Where an identifier that no document holds would be, going by its letters."""
        letters = identifier_key(name).split("-")[0]
        if self.view.mentions(name) or self.view.document(name) or not letters.isalpha():
            return None
        homes = [
            (LookUp(sheet, column, name.upper()),)
            for sheet in self.data
            for column in sheet.columns
            if column.is_unique and column.holds_identifiers
            if any(identifier_key(v).split("-")[0] == letters or shape(v) == shape(name) for v in column.sample)
        ]
        best = max(homes, key=self._worth, default=None)
        return best[0] if best and self._covered(best) else None


def _continuation(sheet: Sheet, data: list[Sheet]) -> Column | None:
    """The column that points to what became of a record, and not to where it came from.

    Every shipment has its order, but only some jobs have one: so it is the column that accounts for most of another
    table's rows. Of equals it is the last, since columns are filled in from left to right.
    """
    keys = [other.columns[0] for other in data if set(other.sources).isdisjoint(sheet.sources)]
    shares = [
        (len(set(column.values).intersection(key.values)) / len(key.values), column.index)
        for column in sheet.of_kind("text")
        for key in keys
        if column.index and column.is_unique and key.is_unique
    ]
    share, index = max(shares, default=(0, 0))
    return sheet.columns[index] if share else None

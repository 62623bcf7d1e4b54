"""A question beside one table: what each of its words may stand for."""

import datetime
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from engine.answer.query import Filter, QueryError, TableQuery, Test
from engine.search.view import View
from engine.tables.cells import date_of, measure
from engine.tables.columns import Column
from engine.tables.english import EXACT, SYNONYM, likeness
from engine.tables.matching import Match
from engine.tables.select import find_column
from engine.tables.sheets import Sheet
from engine.tables.wording import Wording
from engine.text.normalise import normalise
from engine.text.terms import stem

Role = Literal["where", "either", "share", "having"]

_NEGATION_REACH = 6
_JOINTS = ("or", "and", "nor")
OPPOSITE: dict[Test, Test] = {"<": ">=", "<=": ">", "is": "is_not", "between": "not_between", "blank": "not_blank"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}


@dataclass(frozen=True, eq=False)
class Clause:
    """One way to take some words for a filter. No two clauses of a reading rest on the same `places`."""

    places: range
    filters: tuple[Filter, ...]
    column: Column | None
    # What the network is told of it.
    signs: tuple[str, ...]
    # Other words that it accounts for, such as a "not" or its column's name.
    also: frozenset[int] = frozenset()
    role: Role = "where"
    remark: str = ""
    # The words that it takes for a value, where they are not the value's own.
    assumed: str = ""
    # No reading is without a clause at its places.
    is_needed: bool = False


@dataclass(eq=False)
class Draft:
    wording: Wording
    sheet: Sheet
    matches: Sequence[Match]
    view: View
    today: datetime.date
    # What the reader's other tables make of each word.
    elsewhere: Mapping[int, set[str]] = field(default_factory=dict)
    # The query that the words follow up.
    last: TableQuery | None = None
    # Why no reading can be run.
    problem: str = ""

    def __post_init__(self) -> None:
        self.word, self.says, self.cues = self.wording.word, self.wording.says, self.wording.cued
        self.earlier = self.last.where if self.last else []
        self.may_be_a_share = bool(self.cues("percent", "rate") or (self.last and self.last.share))

    def is_kept(self, clause: Clause) -> bool:
        """Whether it is a filter of the last query, which rests on no word of this question."""
        return not self.word(clause.places.start)

    def at(self, place: int) -> list[Match]:
        """The longest and surest first."""
        return [match for match in self.matches if place in match.places]

    @cached_property
    def headers(self) -> dict[Column, list[Match]]:
        found: dict[Column, list[Match]] = {}
        for match in self.matches:
            if match.column and not match.values:
                found.setdefault(match.column, []).append(match)
        return found

    @cached_property
    def titled(self) -> set[int]:
        """The places of the words that name the table."""
        return {match.places[0] for match in self.matches if not match.column and match.strength > SYNONYM}

    @cached_property
    def kinds(self) -> set[int]:
        """Those of them that only say what the rows are about: the rows of "Crane jobs" are no cranes."""
        ends = (place for place in self.titled if place + 1 not in self.titled)
        return {place for place in ends if any(likeness(self.word(place), word) for word in self.sheet.modifiers)}

    @cached_property
    def scope(self) -> set[int]:
        """The places of the products that the whole table is about."""
        sheet, products = self.sheet, self.view.products

        def holds_for(product: str) -> bool:
            about = [products.of(document) for document in sheet.documents]
            # In a manual for several products, a table that singles out no other holds for this one.
            texts = (text for s in sheet.sources for text in (s.section.heading, s.section.text))
            is_general = not sheet.is_data and all(set(products.named_in(normalise(t))) <= {product} for t in texts)
            return all(each == (product,) or (product in each and is_general) for each in about)

        return {place for place, token in enumerate(self.wording.tokens) if token.product and holds_for(token.product)}

    def naming(self, column: Column) -> set[int]:
        """The places of the words for a column, and for the table from which it was joined on."""
        matches = [*self.mentions(column), *self.headers.get(column.via, ())] if column.via else self.mentions(column)
        others = (link.other for link in self.sheet.links if link.column in (column, column.via))
        titles = {stem(word) for other in others for word in other.title_words}
        named = (place for place, token in enumerate(self.wording.tokens) if titles and stem(token.text) in titles)
        # "Paid" may stand for any money, but that does not account for it where a column is called Paid.
        said = (
            p for match in matches for p in match.places if all(m.strength < match.strength + 0.22 for m in self.at(p))
        )
        # Nor does a date account for the first word of "open jobs" or "completed jobs", which picks some rows.
        picking = [m for m in self.matches if m.values and m.strength > EXACT] + matches * column.has_blanks
        states = {m.places[-1] for m in picking if column.kind == "date" and m.places.stop in self.titled}
        return {*named, *said}.union(*self.cues("difference") * (column.making == "-")) - states

    def mentions(self, column: Column) -> list[Match]:
        """Of its header, or of those of the columns that it is made of."""
        return [match for each in dict.fromkeys([column, *column.parts]) for match in self.headers.get(each, ())]

    def column(self, header: str | None) -> Column | None:
        """One that the last query names. Where that was on a table joined to this one, its key is in the link."""
        keys = {link.key.header: link.column for link in self.sheet.links}
        try:
            return find_column(header, self.sheet) if header else None
        except QueryError:
            return keys.get(header or "")

    def how_often(self, left: Column, right: Column) -> str:
        """How often one column is above the other in the first rows. A job is never closed before it is opened."""
        read = date_of if left.kind == "date" else measure
        pairs = [
            (a, b) for a, b in zip(*(map(read, each.cells[:40]) for each in (left, right)), strict=True) if a and b
        ]
        return f"both ways:{any(a > b for a, b in pairs) and any(a < b for a, b in pairs)}"

    def negation(self, places: range) -> range:
        """The nearest words before these that could deny them."""
        tokens = self.wording.tokens
        for place in range(places.start - 1, max(-1, places.start - 1 - _NEGATION_REACH), -1):
            if tokens[place].clause != tokens[places.start].clause:
                break
            is_out_of = (self.word(place), self.word(place + 1)) == ("out", "of")
            if place in self.wording.denials or self.word(place) in ("outside", "nobody", "none") or is_out_of:
                return range(place, place + 1 + is_out_of)
        return range(0)

    def clauses(
        self,
        places: range,
        column: Column,
        test: Test,
        value: str | list[str] = "",
        signs: Iterable[str] = (),
        also: Collection[int] = (),
    ) -> Iterator[Clause]:
        """The filter and, after a "not", its opposite."""
        denial, signs = self.negation(places), (f"test:{test}", f"test:{test}:{column.has_blanks}", *signs)
        denial, named = range(0) if {*denial} & {*also} else denial, frozenset([*also, *self.naming(column)])
        plain = Filter(column=column.header, test=test, value=value)
        if denial:
            is_listed = self.word(places.start - 1) in _JOINTS or self.word(places.start - 2) in ("or", "nor")
            has_value = any(match.values for place in range(denial.stop, places.start) for match in self.at(place))
            reach = [f"not:{self.word(denial.start)}", f"not, {places.start - denial.stop} before"]
            reach.append(f"not, after a value:{has_value}:{is_listed}:{self.word(places.stop) in _JOINTS}")
            signs += tuple(reach)
            flipped = {"value": "no" if value == "yes" else "yes"} if column.kind == "flag" else {}
            opposite = plain.model_copy(update=flipped or {"test": OPPOSITE[test]})
            denied = (*signs, "denied", *(f"denied, {sign}" for sign in reach))
            yield Clause(places, (opposite,), column, denied, named | {*denial})
        yield Clause(places, (plain,), column, signs, named)

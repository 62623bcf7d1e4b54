"""A question read against one table, while its words are being accounted for."""

from collections.abc import Iterable

from engine.answer.query import Filter, Test
from engine.search.view import View
from engine.tables.columns import Column
from engine.tables.english import GRAMMAR, NEGATIONS, NEUTRAL, PREPOSITIONS, stem
from engine.tables.matching import Match, find_matches, header_likeness, names_table
from engine.tables.sheets import Sheet
from engine.tables.wording import Wording
from engine.text.normalise import normalise

_NEGATION_REACH = 4


class Draft:
    def __init__(self, wording: Wording, sheet: Sheet, view: View) -> None:
        self.wording, self.sheet, self.view = wording, sheet, view
        self.matches = find_matches(wording, sheet, view)
        self._matched = {place: match for match in self.matches for place in match.places}
        self.cues = [(name, span) for name, span in wording.cues if name == "list" or span[0] not in self._matched]
        # The words that have their part in the query.
        self.used = {place for match in self.matches if not match.column or match.values for place in match.places}
        # Each filter with the place of its first word.
        self.filters: list[tuple[int, Filter]] = []
        self.remarks: list[str] = []

    def at(self, place: int) -> Match | None:
        return self._matched.get(place)

    def cue(self, *names: str) -> range | None:
        return next((span for name, span in self.cues if name in names), None)

    def use(self, places: Iterable[int]) -> None:
        self.used.update(places)

    def add(self, places: range, column: Column, test: Test, value: str | list[str] = "") -> None:
        self.use(places)
        self.filters.append((places.start, Filter(column=column.header, test=test, value=value)))

    def columns(self, *kinds: str) -> list[tuple[Match, Column]]:
        """The columns that the question names and that have no part in the query yet."""
        return [
            (match, match.column)
            for match in self.matches
            if match.column and match.places[-1] not in self.used and (not kinds or match.column.kind in kinds)
        ]

    def column_after(self, place: int, *kinds: str) -> tuple[Match, Column] | None:
        """The column named next, with only small words before it."""
        for match, column in self.columns(*kinds):
            if match.places.start >= place and all(self.is_small(p) for p in range(place, match.places.start)):
                return match, column
        return None

    def likeness(self, place: int, column: Column) -> float:
        return header_likeness(self.wording.word(place), column, self.sheet, self.view)

    def names_rows(self, place: int) -> bool:
        match = self.at(place)
        return bool(match and not match.values and names_table(self.wording.word(place), self.sheet, self.view))

    @property
    def names_table(self) -> bool:
        return any(map(self.names_rows, self._matched))

    def is_small(self, place: int) -> bool:
        word = self.wording.word(place)
        return place not in self._matched and (word in GRAMMAR or stem(word) in NEUTRAL)

    def take_negation(self, start: int) -> bool:
        """Whether a "not" of its own stands shortly before this place."""
        tokens = self.wording.tokens
        for place in range(start - 1, max(-1, start - 1 - _NEGATION_REACH), -1):
            word = tokens[place].text
            if tokens[place].clause != tokens[start].clause:
                break
            negates = word in NEGATIONS or (word, self.wording.word(place + 1)) in (
                ("other", "than"),
                ("apart", "from"),
            )
            if negates and place not in self.used:
                self.use([place])
                return True
            match = self.at(place)
            if not self.is_small(place) and not (match and not match.values):
                break
        return False

    def unplaced(self) -> tuple[list[str], list[str]]:
        """The words with no part in the query: those that could be a filter, and those of an aside."""
        tokens = self.wording.tokens
        cued = {place for name, span in self.cues if name not in ("none", "low", "overdue") for place in span}
        busy = {tokens[place].clause for place in (*self.used, *cued, *self._matched)}
        weighty: list[str] = []
        aside: list[str] = []
        for place, token in enumerate(tokens):
            pressing = token.text in NEGATIONS or any(place in span for _, span in self.cues) or self._is_fixed(place)
            if place in self.used or place in cued or self._is_scope(place) or (self.is_small(place) and not pressing):
                continue
            alone = sum(other.clause == token.clause for other in tokens) == 1
            narrows = self.wording.word(place - 1) in (PREPOSITIONS | {"only", "just"}) or not token.text.isalpha()
            is_weighty = token.clause in busy or narrows or alone or self.wording.word(place + 1) == "only"
            (weighty if is_weighty else aside).append(token.text)
        return weighty, aside

    def _is_fixed(self, place: int) -> bool:
        return any(place in limit.places for limit in self.wording.limits)

    def _is_scope(self, place: int) -> bool:
        """Whether it names a product that the whole table is about."""
        product, products = self.wording.tokens[place].product, self.view.products
        if product is None or not all(product in products.of(d) for d in self.sheet.documents):
            return False
        if all(products.of(d) == (product,) for d in self.sheet.documents):
            return True
        # In a manual for several products, a table that singles out no other holds for this one.
        texts = (text for s in self.sheet.sources for text in (s.section.heading, s.section.text))
        return not self.sheet.is_data and all(set(products.named_in(normalise(text))) <= {product} for text in texts)

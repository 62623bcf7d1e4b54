"""Finds the key that a request means: one that is typed, one that is described, or the thread's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.actions.settings import ActionSettings
from engine.answer.request import Request
from engine.documents.model import Document, Table
from engine.search.view import View
from engine.text.dates import date_readings
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers
from engine.text.normalise import normalise, words
from engine.text.terms import terms

_WORDS_BEFORE = 3
_SPACED = re.compile(r"\b[A-Za-z]{1,4}(?: \d+){1,2}\b(?![.-]\d)")

# Each key, with the id of the document that gave it, or "" if the requester did.
Keys = dict[str, str]


@dataclass(frozen=True)
class KeyFinder:
    """What one action can be done to, as far as one reader's documents tell."""

    settings: ActionSettings
    view: View

    @cached_property
    def _rows(self) -> dict[str, list[tuple[str, Document, Table, int]]]:
        """Of the action's table. If that is hidden from the reader, of those that open with its key column."""
        rows: dict[str, list[tuple[str, Document, Table, int]]] = {}
        own = self.view.document(self.settings.table or "")
        for document in [own] if own else self.view.documents if self.settings.key else []:
            for table in (table for section in document.sections for table in section.tables):
                for column, header in enumerate(table.headers if own else table.headers[:1]):
                    for index, row in enumerate(table.rows if words(header) == words(self.settings.key or "") else ()):
                        rows.setdefault(identifier_key(row[column]), []).append((row[column], document, table, index))
        # Another table's column of that name may hold descriptions.
        return {key: found for key, found in rows.items() if own or any(map(str.isdigit, key))}

    def is_listed(self, key: str) -> bool:
        return identifier_key(key) in self._rows

    def spelled(self, key: str) -> str:
        return self._rows[identifier_key(key)][0][0] if self.is_listed(key) else key.upper()

    def joined(self, text: str) -> str:
        """With "AB 12" as AB-12, so that its number is not taken for a quantity."""

        def join(match: re.Match[str]) -> str:
            parts = match[0].split()
            for end in range(len(parts), 1, -1):
                if self.is_listed(name := "-".join(parts[:end])) or (parts[0].isupper() and self.view.mentions(name)):
                    return " ".join([name, *parts[end:]])
            return match[0]

        return _SPACED.sub(join, text)

    def typed(self, text: str) -> list[str]:
        """Those that are listed, if any is. `text` holds no product's name and no quantity."""
        numbers = re.findall(rf"(?<![\w$€£./-])(?<!\d,)\d{{{1 if self.settings.once else 4},}}(?![\w%/-]|[.,]\d)", text)
        keys = {identifier_key(key): key for key in [*identifiers(text), *numbers] if not any(date_readings(key))}
        return list(filter(self.is_listed, keys.values())) or list(keys.values())

    def of_thread(self, last: Request) -> Keys:
        """What "it" means: the identifier that the last answer gave, or else the one that was asked about."""
        given = dict([last.part]) if last.part and not any(date_readings(last.part[0])) else {}
        text = self.view.products.without(self.view.products.names, last.text)
        asked = dict.fromkeys((key for key in self.typed(text) if key not in last.serials), "")
        asked = dict.fromkeys(asked, last.borrowed_from[0]) if last.borrowed_from else asked
        listed = ({key: source for key, source in keys.items() if self.is_listed(key)} for keys in (given, asked))
        return next(filter(None, listed), given)

    def described(self, wanted: set[str], products: Sequence[str]) -> Keys:
        """The keys that most of these terms describe: in the products' documents, or with none, in a table."""
        if not products:
            rows = (row for rows in self._rows.values() for row in rows)
            return {key: d.id for key, d, table, at in rows if wanted <= set(terms(" ".join(table.rows[at])))}
        scored = [
            # A document of many products does not say whose the thing is.
            ((self.is_listed(name), len(wanted & (label | self._cells(name))), -len(about)), name, document.id)
            for document in self.view.documents
            if set(products) & set(about := self.view.products.of(document))
            for section in document.sections
            for name in identifiers(section.text)
            if not (self.view.products.named_in(name) or self.view.document(name))
            for label in _labels(section.text, name)
            if wanted & (label | self._cells(name))
        ]
        best = max((score for score, _, _ in scored), default=None)
        return {name: source for score, name, source in scored if score == best}

    def terms_for(self, key: str) -> set[str]:
        """What the documents call it."""
        sections = [section for _, section in self.view.mentions(key)]
        prose = [(s.heading, block.text) for s in sections for block in s.blocks if not block.table]
        labels = [label | set(terms(heading)) for heading, text in prose for label in _labels(text, key)]
        return self._cells(key).union(*labels)

    def is_foreign_to(self, key: str, product: str) -> bool:
        """Whether other products' documents name it, and none of this one's."""
        named_for = {
            each
            for document, _ in self.view.mentions(key)
            for each in self.view.products.of(document)
            if len(self.view.products.of(document)) == 1
        }
        return bool(named_for) and product not in named_for

    def _cells(self, key: str) -> set[str]:
        rows = self._rows.get(identifier_key(key), ())
        each = [set(terms(" ".join(table.rows[index]))) for _, _, table, index in rows] or [set()]
        # One line of an order does not describe the order.
        return set.intersection(*each) if self.settings.once else set.union(*each)


def _labels(text: str, name: str) -> Iterator[set[str]]:
    """The few words before each mention of an identifier, which say what it is."""
    text = normalise(text)
    for match in identifier_pattern(name).finditer(text):
        clause = re.split(r"[.,;\n] ?(?=\D)", text[max(0, match.start() - 80) : match.start()])[-1]
        yield set(terms(" ".join(clause.split()[-_WORDS_BEFORE:])))

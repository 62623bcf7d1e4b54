"""A table's columns, each typed and indexed when it is first asked about."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Literal

from engine.tables.cells import CURRENCIES, date_of, is_blank, measure
from engine.tables.english import MONEY, name_words, stem, stem_set, word_set
from engine.text.identifiers import identifier_key, identifier_pattern, is_identifier
from engine.text.normalise import fold, normalise

Row = tuple[str, ...]
Kind = Literal["text", "number", "date", "flag"]

YES, NO = word_set("yes y true ✓ ✔ x"), word_set("no n false ✗ ✘")
NAMING = word_set("id no nr num number # code ref reference serial sku zip phone")
_MONEY = stem_set(f"{MONEY} price revenue fee") - stem_set("charge")
_SAMPLE = 300
_MOST_OF_A_KIND = 0.6


class Column:
    def __init__(self, rows: Sequence[Row], index: int, header: str, doubt: str = "") -> None:
        self._rows = rows
        self.index = index
        self.header = header or f"column {index + 1}"
        self.label = self.header.replace("_", " ")
        self.doubt = doubt
        self.words = name_words(header)
        self.stems = frozenset(map(stem, self.words))

    @cached_property
    def cells(self) -> list[str]:
        return list(map(itemgetter(self.index), self._rows))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.cells)

    @cached_property
    def values(self) -> list[str]:
        """The different cells, without blanks."""
        return [cell for cell in self._counts if len(cell) > 4 or not is_blank(cell)]

    @cached_property
    def filled(self) -> int:
        return sum(map(self._counts.__getitem__, self.values))

    @property
    def has_blanks(self) -> bool:
        return self.filled < len(self._rows)

    @property
    def is_unique(self) -> bool:
        return len(self.values) == self.filled > 0

    @cached_property
    def sample(self) -> list[str]:
        return self.values[:: len(self.values) // _SAMPLE + 1]

    @cached_property
    def kind(self) -> Kind:
        enough = max(1, _MOST_OF_A_KIND * len(self.sample))
        if self.sample and all(value.lower() in YES | NO for value in self.sample):
            return "flag"
        if sum(date_of(value) is not None for value in self.sample) >= enough or self._has_doubtful_dates():
            return "date"
        names_things = bool(self.words) and self.words[-1] in NAMING
        if names_things or any(re.fullmatch(r"0\d+", value) for value in self.sample):
            return "text"
        units = self._units
        readable = units[""] + max((count for unit, count in units.items() if unit), default=0)
        return "number" if readable >= enough else "text"

    def _has_doubtful_dates(self) -> bool:
        return bool(self.doubt) and all(re.match(r"\d+[-/.]\d+[-/.]\d+", value) for value in self.sample[:5])

    @cached_property
    def _units(self) -> Counter[str]:
        return Counter(read[1] for value in self.sample if (read := measure(value)))

    @cached_property
    def cell_unit(self) -> str:
        return next((unit for unit, _ in self._units.most_common() if unit), "")

    @cached_property
    def unit(self) -> str:
        bracketed = re.search(r"[(\[]([^()\[\]]{1,8})[)\]]$", self.header)
        last = self.words[-1] if self.words else ""
        currency = last.upper() if last in ("usd", "eur", "gbp", "cad", "aud", "chf", *CURRENCIES) else ""
        return self.cell_unit or (bracketed[1] if bracketed else currency)

    @property
    def is_money(self) -> bool:
        return self.kind == "number" and not _MONEY.isdisjoint([*self.stems, self.unit.lower()])

    @cached_property
    def holds_identifiers(self) -> bool:
        named = sum(" " not in value and is_identifier(value) for value in self.sample)
        return self.kind == "text" and named > len(self.sample) / 2

    @cached_property
    def numbers(self) -> dict[str, float]:
        """Each cell's number. One in another unit has none, nor has one that can be read in two ways."""
        unit = stem(self.cell_unit.lower())
        return {
            value: read[0]
            for value in self.values
            if (read := measure(value))
            and (not read[1] or stem(read[1].lower()) == unit)
            and not (self.doubt and re.search(r"\d[.,]\d", value))
        }

    @cached_property
    def dates(self) -> dict[str, datetime.date]:
        return {value: date for value in self.values if (date := date_of(value))}

    @cached_property
    def _folded(self) -> list[str]:
        return [value.lower() if value.isascii() else fold(value) for value in self.values]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\W\d_]+", "\n".join(self._folded)))

    def _with_text(self, text: str) -> list[str]:
        return [value for value, folded in zip(self.values, self._folded, strict=True) if text in folded]

    def with_word(self, word: str) -> list[str]:
        pattern = re.compile(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])", re.IGNORECASE)
        return [value for value in self._with_text(word) if pattern.search(value)]

    def holding(self, name: str) -> list[str]:
        """The values that hold this identifier or phrase, however it is typed."""
        if not (key := identifier_key(name)):
            return self._with_text(name)
        pattern = identifier_pattern(name)
        likely = self._with_text(max(key.split("-"), key=lambda run: (run.isdigit(), len(run))))
        return [value for value in likely if pattern.search(value if value.isascii() else normalise(value))]

    def equal_to(self, name: str) -> list[str]:
        key = _spelling(name)
        return [value for value in self.holding(name) if _spelling(value) == key] or [name] * (name in self._counts)


def _spelling(name: str) -> tuple[str, str]:
    # A grade of A+ is no grade of A.
    return identifier_key(name), name[-1:] if name.endswith(("+", "-")) else ""

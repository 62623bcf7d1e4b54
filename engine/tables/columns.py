"""A table's columns, each typed and indexed when it is first asked about."""

import datetime
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from engine.tables.cells import date_of, is_blank, measure
from engine.tables.english import CURRENCY, IN_FULL, MONEY, QUANTITY, STOCK, name_words, stem_set, unmarked
from engine.text.english import word_set
from engine.text.identifiers import identifier_key, identifier_pattern, is_identifier
from engine.text.normalise import normalise
from engine.text.terms import stem
from engine.text.units import unit_named

Row = tuple[str, ...]
Kind = Literal["text", "number", "date", "flag"]

YES, NO = word_set("yes y true ✓ ✔ x 1"), word_set("no n false ✗ ✘ 0")
NAMING = word_set("id no nr num number # code ref reference serial sku zip phone")
_OFTEN_MONEY = word_set("amount value charge charged balance net gross rent each spent spend")
_COUNTED = stem_set(f"{QUANTITY} count time")
_MONEY = MONEY - stem_set("charge value amount spent spend") | stem_set("fee invoice wage vat tax quote deposit refund")
_MEASURED = stem_set(f"{QUANTITY} {STOCK} total amount value count hour hrs mile km odometer reading rpm weight")
_NUMBERED = word_set("order job ticket account customer client vendor supplier store site part item asset po")
_FOR_ONE = word_set("unit each per rate hourly daily")
_NO_MONEY = word_set("days hours minutes percent pct % count qty quantity")
_TIMED = stem_set("hour hr hourly day daily week labor")
_LEVELS = stem_set(
    "rating score grade % percent pct health age avg average temp temperature ph ppm pressure odometer meter"
)
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
TIMES = {"minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_SAMPLE = 300
_FEW = 30
_MOST_OF_A_KIND = 0.6


class Column:
    # The column through which this one was joined on. None for one of the table's own.
    via: "Column | None" = None
    # The signs or the unit by which it is made of others.
    making = ""

    def __init__(self, read: Callable[[], list[str]], index: int, header: str, doubt: str = "") -> None:
        self._read = read
        # The table's own columns that it is made of.
        self.parts: tuple[Column, ...] = (self,)
        self.index = index
        self.header = header or f"column {index + 1}"
        self.label = self.header.replace("_", " ")
        self.doubt = doubt
        plain = re.sub(r"\(\d+-\d+\)", "", header).replace("/", " per ").replace("QOH", "quantity on hand")
        plain = re.sub(
            r"(?<=[A-Z][A-Za-z])(?=[A-Z][a-z]{2})|(?<=[A-Z][a-z])(?=[A-Z][a-z])|(?<=\w{3})(?=(?i:cost)$)", " ", plain
        )
        self.words = [IN_FULL.get(word, word) for word in name_words(plain)]
        self.stems = frozenset(map(stem, self.words))

    @cached_property
    def cells(self) -> list[str]:
        return self._read()

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.cells)

    @cached_property
    def values(self) -> list[str]:
        """The different cells, without blanks."""
        return [cell for cell in self._counts if len(cell) > 4 or not is_blank(cell)]

    @cached_property
    def filled(self) -> int:
        return self.rows_with(self.values)

    @property
    def has_blanks(self) -> bool:
        return self.filled < len(self.cells)

    @property
    def is_unique(self) -> bool:
        return len(self.values) == self.filled > 0

    def rows_with(self, values: Iterable[str]) -> int:
        return sum(map(self._counts.__getitem__, values))

    def follows_from(self, others: Sequence["Column"], formula: Callable[[list[float]], float], by: float) -> bool:
        """Whether the first rows bear the formula out, to within `by`."""
        heads = ([(measure(cell) or [0])[0] for cell in each.cells[:_FEW]] for each in (self, *others))
        errors = [abs(given - formula(rest)) for given, *rest in zip(*heads, strict=True) if given]
        return bool(errors) and max(errors) <= by

    def constancy(self, key: "Column") -> float:
        """How often a row repeats the cell of the last row with its key, as a van's rows repeat its make."""
        pairs = (pair for pair in zip(key.cells, self.cells, strict=True) if all(pair) and self.numbers.get(pair[1], 1))
        same = [a == b for a, b in pairwise(sorted(pairs, key=operator.itemgetter(0))) if a[0] == b[0]]
        return sum(same) / max(1, len(same))

    @cached_property
    def sample(self) -> list[str]:
        return self.values[:: len(self.values) // _SAMPLE + 1]

    @cached_property
    def spread(self) -> list[float]:
        """The least, middle and greatest of some of its numbers."""
        numbers = sorted(
            read[0] for value in {*self.sample, "0"} if self._counts[value] and (read := measure(value))
        ) or [0]
        return [numbers[0], numbers[len(numbers) // 2], numbers[-1]]

    @cached_property
    def wordiness(self) -> float:
        """The words of an average cell."""
        return 1 + sum(value.count(" ") for value in self.sample) / max(1, len(self.sample))

    @property
    def is_open_ended(self) -> bool:
        """Whether its values are too many to have been picked from a list."""
        return len(self.values) > _FEW and not (self.is_unique or self.holds_identifiers)

    @property
    def is_freehand(self) -> bool:
        """Whether each row's writer chose their own words."""
        return max(_FEW, self.filled / 2) < len(self.values) and self.kind == "text" and not self.holds_identifiers

    @cached_property
    def kind(self) -> Kind:
        enough = max(1, _MOST_OF_A_KIND * len(self.sample))
        # So many rows of 0 and 1 are noes and yeses, unless the header counts something.
        is_asked = self.filled > _FEW and not (self.stems & (_MEASURED | _MONEY) or self.header[-1] == "s")
        is_asked |= self.header.endswith("?") or not {"flag", "is", "has"}.isdisjoint(self.words)
        if self.sample and all(v.lower() in YES | NO and (is_asked or not v.isdigit()) for v in self.sample):
            return "flag"
        is_doubtful = self.doubt and all(re.match(r"\d+[-/.]\d+[-/.]\d+", value) for value in self.sample[:5])
        if is_doubtful or sum(self._date(value) is not None for value in self.sample) >= enough:
            return "date"
        names_things = bool(self.words) and self.words[-1] in NAMING
        if names_things or self._holds_labels() or any(re.fullmatch(r"0\d+", value) for value in self.sample):
            return "text"
        units = self._units
        readable = units[""] + max((count for unit, count in units.items() if unit), default=0)
        return "number" if readable >= enough else "text"

    def _date(self, cell: str) -> datetime.date | None:
        """20240131 is a date only under a header that says so."""
        return date_of(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", cell) if "date" in self.words else cell)

    def _holds_labels(self) -> bool:
        """Whether its digits name things, as order numbers do, and measure nothing."""
        if len(self.words) == 1 and self.words[0] in _NUMBERED and not any("." in value for value in self.sample):
            return True
        if len(self.sample) < 2 or not all(map(str.isdecimal, self.sample)) or self.header.endswith(")"):
            return False
        if self._holds_years or self.stems & (_MEASURED | _MONEY) - stem_set("unit invoice"):
            return False
        numbers, lengths = sorted(map(int, self.sample)), set(map(len, self.sample))
        spread, is_key = numbers[-1] - numbers[0], self.index == 0 and self.is_unique
        if len(lengths) > 1 or min(lengths) < 4:
            return is_key and (not self.words or spread < 2 * len(self.values))
        return is_key or spread < numbers[-1] / 5 or min(lengths) > 6

    @cached_property
    def _units(self) -> Counter[str]:
        return Counter(read[1] for value in self.sample if (read := measure(value)))

    @cached_property
    def cell_unit(self) -> str:
        return next((unit for unit, _ in self._units.most_common() if unit), "")

    @cached_property
    def unit(self) -> str:
        bracketed = re.search(r"[(\[]([^()\[\]\d][^()\[\]]{0,7})[)\]]$", self.header)
        last = self.words[-1] if self.words else ""
        currency = last.upper() if last in CURRENCY.split() else ""
        return self.cell_unit or (bracketed[1] if bracketed else currency)

    @cached_property
    def is_money(self) -> bool:
        is_tariff = "rate" in self.words and not _TIMED.isdisjoint(self.stems) and self.unit != "%"
        is_counted = any(map(unit_named, self.words)) or not self.stems.isdisjoint(_COUNTED)
        # "Amount" and "Time spent" are money only if they name no other unit.
        has_cents = "total" in self.words and all(re.search(r"\.\d\d$", value) for value in self.sample)
        is_likely = (has_cents or not _OFTEN_MONEY.isdisjoint(self.words[-1:])) and not (self.unit or is_counted)
        is_other = not _NO_MONEY.isdisjoint(self.words) and not _FOR_ONE.intersection(self.words) and not is_tariff
        is_named = bool(_MONEY & {*self.stems, self.unit.lower()}) and not is_other
        return self.kind == "number" and (is_tariff or is_likely or is_named)

    @cached_property
    def is_for_one(self) -> bool:
        """Whether it is the price of one piece, hour or litre, which it makes no sense to add up."""
        return self.is_money and not _FOR_ONE.isdisjoint(self.words)

    @cached_property
    def is_level(self) -> bool:
        """Whether it is a reading or a price for one. Those are added up only if a total is asked for."""
        return self.is_for_one or (not self.is_money and not _LEVELS.isdisjoint([*self.stems, self.unit]))

    @cached_property
    def seconds(self) -> float:
        """The length of its unit, if that is one of time."""
        names = [self.unit, *self.words[self.words[:1] == ["min"] :]] if self.is_measure and not self.is_money else []
        return next((unit.size for unit in map(unit_named, names) if unit and unit.kind == "duration"), 0)

    @cached_property
    def is_measure(self) -> bool:
        return self.kind == "number" and not self._holds_years

    @cached_property
    def _holds_years(self) -> bool:
        """Such as "Model year", "Installed" and "Built"."""
        is_named = any(word.endswith(("ed", "built", "made", "year", "yr")) for word in self.words)
        is_likely = is_named or (len(self.sample) > 5 and not self.is_unique)
        years = sum(bool(re.fullmatch(r"19\d\d|20[0-4]\d", value)) for value in self.sample)
        # Under such a header, a few cells may hold a 0 for a year that is not known.
        return is_likely and years >= len(self.sample) * (_MOST_OF_A_KIND if self.stems & {"year", "yr"} else 1)

    @cached_property
    def readings(self) -> Mapping[str, Any]:
        """Each readable cell's number, date, or yes or no."""
        if self.kind == "date":
            return {value: date for value in self.values if (date := self._date(value))}
        if self.kind != "flag":
            return self.numbers
        answers = {value: value.lower() in YES for value in self.values if value.lower() in YES | NO}
        # In a column of ticks, an empty cell is the no.
        return answers | {"": False} if all(answers.values()) else answers

    @cached_property
    def row_of(self) -> dict[str, int]:
        """The first row of each value, by its lower case."""
        return {cell.lower(): row for row, cell in reversed(list(enumerate(self.cells))) if cell}

    @cached_property
    def holds_identifiers(self) -> bool:
        named = sum(" " not in value and (is_identifier(value) or value.isdecimal()) for value in self.sample)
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
            and (read[0] > 0 or not self._holds_years)
            and not (self.doubt and re.search(r"\d[.,]\d", value))
        }

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(unmarked, self.values))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\W\d_]+", "\n".join(self._folded)))

    @cached_property
    def by_letters(self) -> dict[str, list[str]]:
        """The values by the stem of their words run together."""
        found = defaultdict(list)
        for value in self.values:
            found[stem(re.sub("[- ]", "", value.lower()))].append(value)
        return dict(found)

    def with_piece(self, piece: str) -> list[str]:
        """SM-F741 for "f741", and B737 for "737"."""
        edge = r"\d" if piece.isdecimal() else r"[^\W_]"
        pattern = re.compile(rf"(?<!{edge}){re.escape(piece)}(?!{edge})", re.IGNORECASE)
        return list(filter(pattern.search, self._with_text(piece))) if len(piece) > 1 + piece.isdecimal() else []

    def _with_text(self, text: str) -> list[str]:
        return [value for value, folded in zip(self.values, self._folded, strict=True) if text in folded]

    def with_word(self, word: str) -> list[str]:
        pattern = re.compile(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])", re.IGNORECASE)
        return [value for value in self._with_text(word) if pattern.search(unmarked(value))]

    def holding(self, name: str) -> list[str]:
        """The values that hold this identifier or phrase, however it is typed."""
        if not (key := identifier_key(name)):
            return self._with_text(name)
        pattern = identifier_pattern(name)
        likely = self._with_text(max(key.split("-"), key=lambda run: (run.isdigit(), len(run))))
        return [value for value in likely if pattern.search(value if value.isascii() else normalise(value))]

    def numbered(self, digits: str, before: str | None = None) -> list[str]:
        """AB-1234 for 1234, and AB-12 for "order 12"."""
        if before is not None and len(digits) < 4 and stem(before) not in self.stems:
            return []
        likely = self._with_text(digits) if digits.isdecimal() and self.holds_identifiers else []
        return [value for value in likely if re.fullmatch(rf"\D+{digits}", value)]

    def equal_to(self, name: str) -> list[str]:
        key = _spelling(name)
        return [value for value in self.holding(name) if _spelling(value) == key] or [name] * (name in self._counts)


class Computed(Column):
    """The sum, difference or product of two columns, row by row. Two dates give the days between them."""

    kind: Kind = "number"
    is_measure = True

    def __init__(self, left: Column, sign: str, right: Column) -> None:
        super().__init__(self._compute, -1, f"{left.header} {sign} {right.header}")
        self._left, self._sign, self._right = left, sign, right
        self.parts, self.is_money, self.is_for_one = left.parts + right.parts, left.is_money or right.is_money, False
        self.making = f"{left.making}{sign}{right.making}"
        self.label = f"{left.label} {sign.replace('*', '×').replace('-', '−')} {right.label}"
        units = [each.unit if sign != "*" else each.unit.split("/")[0] * each.is_money for each in (left, right)]
        self.unit = next(filter(None, units), "")
        if left.kind == "date":
            self.label, self.unit, self.words = f"time from {right.label} to {left.label}", "days", ["days"]

    def _compute(self) -> list[str]:
        # No parts were charged where that cell is empty, so the labour still counts.
        blank = {"": 0.0} if self._sign != "*" and self._left.kind == "number" else {}
        left, right = (map({**blank, **each.readings}.get, each.cells) for each in (self._left, self._right))
        pairs = zip(left, right, strict=True)
        results = (None if a is None or b is None else _OPERATORS[self._sign](a, b) for a, b in pairs)
        return ["" if each is None else f"{getattr(each, 'days', each):.12g}" for each in results]


class Converted(Column):
    """A column of times in another unit."""

    kind: Kind = "number"
    is_measure, is_money, making = True, False, "unit"

    def __init__(self, source: Column, unit: str) -> None:
        def read() -> list[str]:
            scale, numbers = source.seconds / TIMES[unit], source.numbers
            return [f"{numbers[cell] * scale:.12g}" if cell in numbers else cell for cell in source.cells]

        super().__init__(read, -1, f"{source.header} in {unit}")
        self.unit, self.parts, self.label = unit, source.parts, f"{source.label} in {unit}"


def _spelling(name: str) -> tuple[str, str]:
    # A grade of A+ is no grade of A.
    return identifier_key(name), name[-1:] if name.endswith(("+", "-")) else ""

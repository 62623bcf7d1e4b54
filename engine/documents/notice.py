"""What was read from a recall notice."""

from functools import cached_property
from typing import Literal

from engine.documents.model import Record

SERIAL = "serial"
Place = Literal["whole", "start", "end", "anywhere"]
_PLACE_WORDS = {"whole": "", "start": "beginning with ", "end": "ending with ", "anywhere": "containing "}


class Span(Record):
    """The values from `first` to `last`, as written; "" is an open end and "?" any one character."""

    first: str = ""
    last: str = ""
    place: Place = "whole"
    without_first: bool = False
    without_last: bool = False
    # Its last two digits are the year, and count most.
    ends_in_year: bool = False

    def __str__(self) -> str:
        if self.first == self.last:
            values = self.first
        elif self.first and self.last and not (self.without_first or self.without_last):
            values = f"{self.first} to {self.last}"
        else:
            lower = f"after {self.first}" if self.without_first else f"from {self.first}"
            upper = f"before {self.last}" if self.without_last else f"up to {self.last}"
            values = " and ".join(words for words, end in ((lower, self.first), (upper, self.last)) if end)
        return _PLACE_WORDS[self.place] + values


class Passage(Record):
    """A notice's own words, and the number of their section."""

    section: int
    quote: str


class Rule(Passage):
    """The units that match all of `spans` (with none, every unit) are covered or, with `excludes`, spared.

    A rule with a `doubt` is a statement that could not be read: it clears nothing and may cover anything.
    """

    spans: tuple[Span, ...] = ()
    excludes: bool = False
    # The models that it is stated for; none means all.
    models: tuple[str, ...] = ()
    # What the values are: serials, or a date code, lot or batch.
    field: str = SERIAL
    doubt: str = ""
    # The statement names these serials without saying that they are recalled, so its doubt is about them alone.
    # With `excludes`, it calls them sound, which takes none of them out of a recalled range.
    is_aside: bool = False
    # Rules of one paragraph, list or table share this.
    block: int = 0
    # The rest of a long list that opens with its one span, without separators or case.
    others: tuple[str, ...] = ()
    # Its doubt is only whether still more units are meant, so those that it lists are covered.
    is_at_least: bool = False

    def __str__(self) -> str:
        if self.others:
            return f"{self.spans[0]} and the {len(self.others):,} listed after it"
        return " and ".join(map(str, self.spans)) or "every unit"

    @cached_property
    def other_set(self) -> frozenset[str]:
        return frozenset(self.others)

    @property
    def covers(self) -> bool:
        """Whether the units that it lists are recalled beyond doubt."""
        return not self.excludes and (self.is_at_least or not self.doubt)


class Condition(Passage):
    """What decides besides the serial: a unit needs what `words` describe or, with `spares`, escapes by it."""

    # With none, nothing that a question says can meet it.
    words: tuple[str, ...] = ()
    spares: bool = False


class Notice(Record):
    document: str
    title: str = ""
    sections: tuple[int, ...] = ()
    # The identifiers and product names of what it recalls.
    subjects: tuple[str, ...] = ()
    # Those of the subjects that are products of the folder.
    products: tuple[str, ...] = ()
    # It goes by model, whether or not its models could be read.
    lists_models: bool = False
    # Its models are given by how they begin.
    has_model_prefixes: bool = False
    # Folded words for what it recalls: proper names, and the kind of thing.
    names: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    # Its other identifiers and products, but for those that it calls unaffected or gives as the replacement.
    mentions: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    conditions: tuple[Condition, ...] = ()
    years: tuple[int, ...] = ()
    stop_use: Passage | None = None
    amends: tuple[str, ...] = ()
    # It takes units out of the notices that it amends.
    narrows: bool = False
    # It says that its serials come on top of an earlier recall's.
    adds: bool = False
    is_corrected: bool = False

    @property
    def doubts(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.doubt]

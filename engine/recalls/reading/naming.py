"""What a notice is about: its subjects, the words for them, and what else it mentions."""

import re
from collections.abc import Iterable, Sequence

from engine.documents.model import Document, Product, Section
from engine.recalls import phrases
from engine.recalls.reading.statements import all_statements, is_grid
from engine.recalls.reading.tables import table_subjects
from engine.recalls.reading.tokens import labelled_models, mark, unglued
from engine.recalls.serials import compact, form
from engine.text.english import STOP_WORDS, phrase, word_set
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers
from engine.text.normalise import normalise, words

_REASON = re.compile(r"\b(?:due to|because|posing|for risk)\b[^;]*", re.IGNORECASE)
_REFERENCE = re.compile(
    rf"(?:{phrases.NOTICE.pattern}|{phrases.OTHER_LABEL.pattern}|notice|campaign) ?(?:no\b\.?|number|#|id) ?:? ?\S+"
    rf"|{phrases.OTHER_LABEL.pattern} \S*\d\S*|(?<![\w-])(?:19|20)\d\d(?:-\d+)*\b(?![\w-])",
    re.IGNORECASE,
)
_REPLACEMENT = re.compile(
    r"(?:\b(?:replac|swap|exchang)\w* (?:[\w-]+ ){0,6}?(?:with|by|for)|\b(?:replacement|new|revised"
    r"|improved)\b(?: is)?)"
    r" (?:[A-Za-z]+ ){0,4}\(?([\w./-]*\d[\w./-]*)",
    re.IGNORECASE,
)
_WHAT = re.compile(
    r"(?:(?:affected|recalled) )?(?:subject|product|part|component|equipment|device|item)s?(?: (?:affected|name))?"
    r"|applies to|applicability",
    re.IGNORECASE,
)
_OWN_NUMBER = re.compile(
    rf"(?:(?i:{phrases.NOTICE.pattern}) |\()(?P<name>(?P<letters>[A-Z]{{2,4}})-(?:20)?[23]\d-?\d\d[\w-]*)(?! [a-z])"
)
_CODE_RANGE = re.compile(r"([\w-]*\d[\w-]*) (?:to|through|thru|-) ([\w-]*\d[\w-]*)")
PLURAL = re.compile(r"(?<![\w-])((?=[\w./-]*\d)[A-Za-z][\w./-]*[\dA-Z])s(?![\w-])")
GENERAL = STOP_WORDS | word_set(
    """certain only recall recalls recalled recalling announce announces expand expands expansion reannounces notice
    safety alert bulletin field action service campaign amendment update urgent important product products voluntary
    voluntarily involves includes covers affects applies included affected repair replace replacement model models
    number numbers serial serials year years brand sold made inc corp corporation company co ltd llc hazard hazards risk
    part parts vin vins unit units through between following"""
)


def own_numbers(text: str) -> list[str]:
    """The numbers of notices, such as the SR-26-02 of "Safety recall SR-26-02": a word's initial, and then a year."""
    initials = {word[0].upper() for match in phrases.NOTICE.finditer(text) for word in words(match[0])[-1:]}
    return [match["name"] for match in _OWN_NUMBER.finditer(text) if initials & set(match["letters"])]


class Naming:
    """The identifiers of one notice, sorted by what they are."""

    def __init__(
        self, document: Document, title: str, sections: Sequence[Section], products: Sequence[Product], ids: set[str]
    ) -> None:
        self._title, self._ids = normalise(title), ids
        self._sections = sections
        self._said = [text for _, text in all_statements(sections)]
        tables = [table for section in sections for table in section.tables]
        self._cells = {normalise(cell) for table in tables for row in table.rows for cell in row}
        self._products = {
            product.name: [identifier_pattern(name) for name in (product.name, *product.aliases)]
            for product in products
        }
        self._scope = [text for text in self._said if phrases.COVERS.search(text) and not phrases.SPARES.search(text)]
        names = (*self._find_subjects(), *document.products)
        self.subjects = _unique(model for name in names for model in self.models_meant(name))
        self._keys = {identifier_key(subject) for subject in self.subjects}
        self.serial_forms: set[str] = set()

    def role_of(self, token: str) -> str:
        """A token's role where the notice as a whole settles it, or ""."""
        if identifier_key(token) in self._keys:
            return "model"
        if identifier_key(token) in self._ids:
            return "other"
        return "value" if form(token) in self.serial_forms else ""

    def named(self, text: str) -> list[str]:
        """The subjects that a text names, in order."""
        found = [(m.span(), name) for name in self.subjects for x in self._patterns(name) for m in x.finditer(text)]
        # AB-5-EU does not name the AB-5.
        longer = [(low, high) for (low, high), _ in found if " " not in text[low:high]]
        return list(
            dict.fromkeys(
                name
                for (start, end), name in sorted(found, key=lambda pair: pair[0][0])
                if not any(low == start and end < high and text[end] == "-" for low, high in longer)
            )
        )

    def with_codes(self, text: str) -> tuple[str, dict[str, str]]:
        """The text with a code in place of each subject that has a name in words, and what each code stands for."""
        names: dict[str, str] = {}
        for name in sorted(self.named(text), key=len, reverse=True):
            code = f"NAMED-{len(names)}"
            for pattern in self._products.get(name) or ([identifier_pattern(name)] if " " in name else []):
                text, names[code] = pattern.sub(code, text), name
        return text, names

    def models_meant(self, name: str) -> list[str]:
        """A product by its own name, both of AB-10/20, and the AB-10 of "AB-10s"."""
        if (plural := PLURAL.fullmatch(name)) and name not in self._cells and self._spelled(name) not in self._products:
            one = self._spelled(plural[1])
            return [one] if one in self._products else [one, name]
        head, *tails = name.split("/")
        is_pair = tails and all(form(head).endswith(form(tail)) and any(map(str.isdigit, tail)) for tail in tails)
        others = [head, *(head[: -len(tail)] + tail for tail in tails)] if is_pair else []
        return [self._spelled(model) for model in (name, *others)]

    def glued_model(self, token: str) -> list[str]:
        """The longest model that a code from a table without borders opens with."""
        heads = [name for name in self.subjects if compact(token).startswith(compact(name)) and len(name) > 3]
        heads = [name for name in heads if len(compact(token)) - len(compact(name)) > 4]
        return [max(heads, key=len)] if heads else []

    def mentions(self) -> tuple[str, ...]:
        found: list[str] = []
        for text in (self._title, *(normalise(h) for s in self._sections for h in s.path), *self._said):
            if phrases.is_example(text):
                continue
            if not phrases.SPARES.search(text) or phrases.COVERS.search(phrases.SPARES.sub("", text)):
                text = _without_replacements(text)
                found += [*identifiers(text), *self._products_in(text)]
                found += [f"{a} to {b}" for a, b in _CODE_RANGE.findall(text) if {identifier_key(a)} & self._keys]
        return _unique(name for name in found if identifier_key(name) not in self._keys | self._ids)

    def words(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The proper names and the common words by which people would call what is recalled."""
        title = _REASON.split(self._title)[0].partition(";")[0]
        objects = (re.split(r"\b(?:recalling|involves|includes|covers)\b", text)[-1] for text in self._scope[:2])
        opening = " ".join(_REASON.split(text)[0] for text in objects)[:400]
        body = " ".join(self._said)
        in_lower_case = {word.rstrip("s") for word in re.findall(r"(?<![\w./@-])[a-z]+(?![\w@/]|\.\w)", body)}
        in_capitals = set(words(" ".join(re.findall(r"(?<=[\w,\"] )\"?[A-Z][\w&-]*", body))))
        is_title_case = len(re.findall(r"\b[a-z]{5,}", title)) == 0
        in_capitals |= set(
            words(" ".join(re.findall(r"\b[A-Z]\w+", title if is_title_case else title.partition(" ")[2])))
        )
        usable = [word for word in words(f"{title} {opening}") if word.isalpha() and word[1:] and word not in GENERAL]
        in_codes = {word for name in identifiers(f"{title} {opening}") for word in words(name)}
        names = [w for w in usable if w in in_capitals and w.rstrip("s") not in in_lower_case and w not in in_codes]
        kinds = [word for word in usable if word in words(title) and word not in names and word not in in_codes]
        return tuple(dict.fromkeys(names)), tuple(dict.fromkeys(kinds))

    @property
    def lists_models(self) -> bool:
        pattern = phrase(r"model (?:numbers?|nos?)|following (?:\w+ )?models?")
        return any(pattern.search(unglued(text)) for text in self._scope)

    @property
    def has_model_prefixes(self) -> bool:
        pattern = phrase(rf"{phrases.MODEL.pattern} (?:that |which )?(?:begin|start)\w* with")
        return any(pattern.search(unglued(text)) for text in self._said)

    def _spelled(self, name: str) -> str:
        """A product's own name, however the notice writes it."""
        return next((p for p, patterns in self._products.items() if any(x.fullmatch(name) for x in patterns)), name)

    def _find(self, name: str, text: str) -> re.Match[str] | None:
        return next(filter(None, (pattern.search(text) for pattern in self._patterns(name))), None)

    def _patterns(self, name: str) -> list[re.Pattern[str]]:
        return self._products.get(name) or [identifier_pattern(name)]

    def _products_in(self, text: str) -> list[str]:
        spans = {name: match.span() for name in self._products if (match := self._find(name, text))}
        return [
            name
            for name, (start, end) in spans.items()
            if not any(low <= start and end <= high and (low, high) != (start, end) for low, high in spans.values())
        ]

    def _find_subjects(self) -> list[str]:
        title = _REFERENCE.sub("", _REASON.sub("", self._title))
        named = self._named_as_such()
        own_number = re.search(
            rf"(?:{phrases.NOTICE.pattern}|notice|bulletin|campaign) (\S*\d[^\s:]*)(?=:| -{'|$' * bool(named)})",
            title,
            re.IGNORECASE,
        )
        found = self._codes(title.replace(own_number[1], "") if own_number else title) + self._products_in(self._title)
        found += named
        for text in self._said:
            if not phrases.SPARES.search(text):
                text = _without_replacements(unglued(text))
                found += labelled_models(self._without_products(text))
                if text in self._scope or phrases.FIELD.search(text):
                    found += self._codes(_REFERENCE.sub("", text)) + self._products_in(text)
        for section in self._sections:
            found += [name for heading in section.path[1:] for name in self._codes(normalise(heading))]
            for table in filter(is_grid, section.tables):
                rows = [row for row in table.rows if not phrases.SPARES.search(" ".join(row))]
                found += [name for row in rows for name in table_subjects(table, row, self._products_in)]
        numbers = {name for text in (self._title, *self._said[:3]) for name in own_numbers(text)}
        # With no subject named as such, it is what the notice opens with.
        opening = (self._codes(_REFERENCE.sub("", t)) for t in self._said[:3] if not phrases.SPARES.search(t))
        opening_names = [name for codes in opening for name in codes]
        found = (
            [n for n in found if n not in numbers]
            or [n for n in opening_names if n not in numbers][:1]
            or found
            or opening_names[:1]
        )
        return [name for name in found if identifier_key(name) not in self._ids and not re.fullmatch(r"\d{1,2}", name)]

    def _named_as_such(self) -> list[str]:
        """What stands after a label, or under a heading, such as "Product" or "Subject"."""
        texts = [text for text in self._said if (label := _WHAT.match(text)) and text[label.end() :].startswith(":")]
        for section in self._sections:
            if _WHAT.fullmatch(normalise(section.heading).rstrip(":")):
                texts += [text for _, text in all_statements([section])][:1]
        texts = [_without_replacements(_REFERENCE.sub("", text)) for text in texts if not phrases.SPARES.search(text)]
        return [
            name for text in texts for name in (*self._codes(self._without_products(text)), *self._products_in(text))
        ]

    def _without_products(self, text: str) -> str:
        """The 760 of a product "Acme 760" is no model of its own."""
        for name in self._products_in(text):
            text = self._products[name][0].sub("it", text) if " " in name else text
        return text

    def _codes(self, text: str) -> list[str]:
        """The identifiers that stand before any label makes them serials, and that are not glued to one."""
        marked = mark(text, "", lambda _: "")
        first_value = marked.text.find("§") if marked.values else len(marked.text)
        return [name for place, name in marked.models if place < first_value or "§" not in marked.text[place:]]


def _without_replacements(text: str) -> str:
    """The text without the numbers of the parts that are fitted instead, unless it recalls those too."""

    def dropped(match: re.Match[str]) -> str:
        is_recalled = phrases.COVERS.search(text, match.end()) or re.search(r"(?i)\balso\b|\brecall(?:ing|s)\b", text)
        return match[0] if is_recalled else match[0].removesuffix(match[1])

    return _REPLACEMENT.sub(dropped, text)


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for name in names:
        found.setdefault(identifier_key(name), name)
    return tuple(name for key, name in found.items() if key)

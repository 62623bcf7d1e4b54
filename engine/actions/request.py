"""Reads "please refund order 12" or "order a new one for it" as an action with its key, with no language model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.actions.settings import ActionSettings, Declared
from engine.documents.model import Document
from engine.search.view import View
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers
from engine.text.normalise import normalise
from engine.text.terms import TOKEN, terms

_COURTESY = (
    r"\W*(?:(?:ok|okay|yes|yeah|so|then|now|and|great|thanks|hey|hi|right|just|please|pls|plz)\W+)*"
    r"(?P<asks>(?:can|could|would|will) (?:you|u)|i(?:'d| would) like (?:you )?to|(?:i |we )?(?:need|want) (?:you )?to"
    r"|go ahead and|let'?s)?\W*(?:(?:please|pls|just)\W+)*"
)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_OBJECT = re.compile(
    rf"(?:an?|the|another|some|me|us|it|this|that|those|them|new|replacement|for|{'|'.join(_COUNTS)})\b|[#\w./-]*\d",
    re.IGNORECASE,
)
_ASKS_ABOUT = re.compile(r"\b(?:what|where|when|why|how|which|who|status|has|did|is|was)\b", re.IGNORECASE)
_QUANTITY = re.compile(
    r"(?:^(?:(?:me|us|another) )*|\b(?:qty|quantity):? ?|(?<!\S)x ?)"
    rf"(?P<count>\d+|{'|'.join(_COUNTS)})(?: ?x)?(?![\w./-])",
    re.IGNORECASE,
)
_SERIAL = re.compile(r"\b(?:serial(?: number| no\.?)?|s/n|sn)\W+\S+", re.IGNORECASE)
_NO_THING = set(terms("another asap customer more new now number one part please pls replacement set spare thanks us"))
_WORDS_BEFORE = 3


@dataclass(frozen=True)
class Request:
    """`keys` holds one key if the request is clear; else the candidates, if there are any."""

    name: str
    keys: tuple[str, ...]
    quantity: int = 1
    sources: tuple[Document, ...] = ()


def read_request(
    text: str, declared: Declared, view: View, products: Sequence[str] = (), last: tuple[str, str] | None = None
) -> Request | None:
    """`products` are the thread's, and `last` is the identifier that its last answer gave, with its document."""
    for name, settings in declared.items():
        if (rest := _after_verb(text, settings, view)) is None:
            continue
        products = view.products.named_in(rest) or products
        quantity, rest = (1, rest) if settings.once else _quantity(rest)
        if typed := _typed_keys(rest, settings, view):
            return Request(name, typed, quantity)
        found = _described(rest, settings, view, products, None if view.products.named_in(rest) else last)
        return Request(name, tuple(found), quantity, tuple(found.values()))
    return None


def _after_verb(text: str, settings: ActionSettings, view: View) -> str | None:
    """What follows the verb, if the message gives the order and does not just talk about it."""
    verbs = "|".join(map(re.escape, settings.verbs))
    match = re.match(rf"{_COURTESY}(?P<verb>{verbs})\b\W*(?P<rest>.*)", text, re.IGNORECASE | re.DOTALL)
    if match is None:
        return None
    rest = match["rest"]
    if match["asks"] or re.search(r"\b(?:please|pls|plz)\b", text[: match.start("verb")], re.IGNORECASE):
        return rest
    first = next(iter(TOKEN.findall(rest)), "")
    has_object = _OBJECT.match(rest) or (terms(first) and set(terms(first)) <= set(terms(settings.key or "")))
    if not has_object or "?" in text or _ASKS_ABOUT.search(rest) or _is_named_by(match["verb"], first, view):
        return None
    return rest


def _is_named_by(verb: str, token: str, view: View) -> bool:
    """Whether the verb is a noun here: "order 12" where 12 stands in a column of orders."""
    places = view.mentions(token) if any(map(str.isdigit, token)) else []
    return any(
        set(terms(verb)) <= set(terms(header)) and identifier_key(token) in map(identifier_key, column)
        for _, section in places
        for block in section.blocks
        if block.table
        for header, column in zip(block.table.headers, zip(*block.table.rows, strict=True), strict=False)
    )


def _quantity(rest: str) -> tuple[int, str]:
    match = _QUANTITY.search(rest)
    # A long number is a key, such as a part number.
    if match is None or (match["count"].isdigit() and len(match["count"]) > 3 and match.start() == 0):
        return 1, rest
    count = match["count"].casefold()
    return int(count) if count.isdigit() else _COUNTS.index(count) + 1, rest[: match.start()] + rest[match.end() :]


def _typed_keys(rest: str, settings: ActionSettings, view: View) -> tuple[str, ...]:
    rest = view.products.without(view.products.names, _SERIAL.sub(" ", rest))
    numbers = re.findall(rf"(?<![\w$€£.,/-])\d{{{1 if settings.once else 4},}}(?![\w%/-]|[.,]\d)", rest)
    return tuple({identifier_key(key): key for key in [*identifiers(rest), *numbers]}.values())


def _described(
    rest: str, settings: ActionSettings, view: View, products: Sequence[str], last: tuple[str, str] | None
) -> dict[str, Document]:
    """The identifiers that the request's words describe: the thread's last one, or else the product's."""
    names = " ".join(
        [*settings.verbs, settings.key or "", *(rest[m.start : m.end] for m in view.products.mentions(rest))]
    )
    things = set(terms(rest)) - _NO_THING - set(terms(names))
    if last and (document := view.document(last[1])):
        labels = [label for _, section in view.mentions(last[0]) for label in _labels(section.text, last[0])]
        if not things or things <= set().union(*labels):
            return {last[0]: document}
    scored = [
        (len(things & label), name, document)
        for document in view.documents
        if things and set(products) & set(view.products.of(document))
        for section in document.sections
        for name in identifiers(section.text)
        if not (view.products.named_in(name) or view.document(name))
        for label in _labels(section.text, name)
    ]
    best = max((score for score, _, _ in scored), default=0)
    return {name: document for score, name, document in scored if score == best > 0}


def _labels(text: str, name: str) -> Iterator[set[str]]:
    """The few words before each mention of an identifier, which say what it is."""
    text = normalise(text)
    for match in identifier_pattern(name).finditer(text):
        clause = re.split(r"[.,;\n] ?(?=\D)", text[max(0, match.start() - 80) : match.start()])[-1]
        yield set(terms(" ".join(clause.split()[-_WORDS_BEFORE:])))

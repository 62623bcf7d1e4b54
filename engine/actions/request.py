"""Reads "please refund order 12" or "order a new one for it" as a draft of an action, with no language model.

Every word is accounted for. What is neither the thing, its quantity, a note nor courtesy is `unread`.
"""

import re
from collections.abc import Sequence

from engine.actions.counts import in_digits, read_count
from engine.actions.keys import KeyFinder, Keys
from engine.actions.settings import ActionSettings, Declared
from engine.answer.draft import Draft, Item
from engine.answer.request import Request
from engine.search.view import View
from engine.text.english import OPENERS, QUESTION_WORDS, phrase
from engine.text.identifiers import identifier_key, identifier_pattern
from engine.text.terms import TOKEN, stem, terms

_OPENING = (
    rf"\W*(?:(?:{OPENERS}|no|great|right)\W+)*"
    r"(?:(?P<asks>(?:can|could|would|will) (?:you|u|someone)|(?:i|we)(?:'?d| would) like (?:you )?to"
    r"|go ahead and|let'?s|(?:i |we )?(?:need|want|have) (?:you )?to)|(?P<wonders>(?:can|could|may) (?:i|we)))?"
    r"\W*(?:(?:please|pls|just|also)\W+)*"
)
_OBJECT = re.compile(
    r"(?:an?|the|another|some|me|us|it|this|that|those|them|new|more|replacement|for)\b|[#\w./-]*\d", re.I
)
_ASKS_ABOUT = phrase("|".join([*QUESTION_WORDS, "status|has|did|is|was"]))
_REASON = re.compile(r"\b(?:because|since|due to|as (?=it\b|the\b|they\b)|reason:|note:).*", re.IGNORECASE | re.DOTALL)
_SERIAL = re.compile(r"\b(?:serial(?: number| no\.?)?|s/n|sn)\W+\S+", re.IGNORECASE)
_REFERENCE = re.compile(r"\b(?:for|on|against) (?:(?!the |an? )[^\W\d_]+ ){1,2}#?(?P<number>[\w-]*\d[\w-]*)", re.I)
_FOR_A_MODEL = re.compile(r"(?<=\w) for (?:the|an?|my|this) ([^\W\d]+-?\d[\w-]*)", re.IGNORECASE)
_SHARE = re.compile(
    r"[%$€£]|\d[.,]\d\d\b|\b(?:per ?cent|half|third|quarter|partial(?:ly)?|partly|(?:part|some|portion) of|only"
    r"|just the|except|minus|less|without|difference|dollars?|bucks|euros?|pounds?|usd|eur|gbp)\b",
    re.IGNORECASE,
)
_MOST_KEYS = 20
_SEPARATOR = re.compile(r"[;+&\n]|,(?!\d)|\b(?:and|plus)\b", re.IGNORECASE)
# They change nothing about what is asked for. "Not", "if" and "tomorrow" would.
_IDLE_WORDS = """a again also an and another as asap cheers customer each for full him her i in instead it its just me
    more my new now number of ok on one our part please pls plus plz replacement s same set some spare thank thanks that
    the their them these this those thx to too us we well whole entire you"""
_IDLE = frozenset(map(stem, _IDLE_WORDS.split()))
_EDGES = re.compile(r"^(?:\W*\b(?:an?|the|and|of)\b)*[\s:#]*|(?:\b(?:an?|the|and|of|on|for|to)\b\W*)*$", re.I)


def read_request(text: str, declared: Declared, view: View, last: Request) -> Draft | None:
    """`last` is the thread's last request."""
    for name, settings in declared.items():
        verbs = "|".join(map(re.escape, settings.verbs))
        match = re.match(rf"{_OPENING}(?P<verb>{verbs})\b[^\w$€£-]*(?P<rest>.*)", text, re.IGNORECASE | re.DOTALL)
        if match and (draft := _if_meant(match, name, KeyFinder(settings, view), last)):
            return draft
    return None


def _if_meant(match: re.Match[str], name: str, finder: KeyFinder, last: Request) -> Draft | None:
    """None if the message only talks about the action."""
    text, rest = match.string, match["rest"]
    if match["asks"] or re.search(r"\b(?:please|pls|plz)\b", text[: match.start("verb")], re.IGNORECASE):
        return read_object(rest, name, finder, last)
    first, head = next(iter(TOKEN.findall(in_digits(rest))), ""), re.split(r"[,.;] ", _REASON.sub("", rest))[0]
    if _ASKS_ABOUT.search(head) or _is_named_by(match["verb"], first, finder.view):
        return None
    draft = read_object(rest, name, finder, last)
    names_the_key = bool(terms(first)) and set(terms(first)) <= set(terms(finder.settings.key or ""))
    has_object = bool(_OBJECT.match(first)) or names_the_key
    asks = "?" in head
    if has_object and not (match["wonders"] or asks):
        return draft
    # "Can I order a key without the code?" and "order history for AB-12" ask about the documents.
    opening = set(terms(re.split(r"\b(?:for|of|on)\b", head)[0]))
    names_a_thing = any(opening & {*terms(item.key), *finder.terms_for(item.key)} for item in draft.items[:_MOST_KEYS])
    is_whole = not draft.unread or draft.is_partial or (names_a_thing and not asks)
    return draft if draft.items and is_whole and (match["wonders"] or not asks) and first.casefold() != "of" else None


def _is_named_by(verb: str, token: str, view: View) -> bool:
    """Whether the verb is a noun here: "order 12" where 12 stands in a column of orders."""
    places = view.mentions(token) if any(map(str.isdigit, token)) else []
    return any(
        set(terms(verb)) <= set(terms(header)) and identifier_key(token) in map(identifier_key, column)
        for _, section in places
        for table in section.tables
        for header, column in zip(table.headers, zip(*table.rows, strict=True), strict=False)
    )


def asks_for_a_share(text: str, settings: ActionSettings) -> bool:
    return settings.once and settings.amount is not None and _SHARE.search(text) is not None


def read_object(text: str, name: str, finder: KeyFinder, last: Request) -> Draft:
    """The words after the verb."""
    settings, catalogue = finder.settings, finder.view.products
    text, notes, doubts = _without_notes(finder.joined(text), finder)
    named = catalogue.named_in(text)
    unknown = [m[1] for m in _FOR_A_MODEL.finditer(text) if not (finder.is_listed(m[1]) or catalogue.named_in(m[0]))]
    text = _without(catalogue.without(catalogue.names, text), unknown)
    quantity: int | None
    if settings.once:
        quantity, rest = 1, text
    else:
        count = read_count(text := in_digits(text))
        quantity, rest = count.number, count.rest
    typed = finder.typed(rest)
    rest = re.sub(r"\bno\.? ?(?=\0)", "", _without(rest, typed), flags=re.IGNORECASE)
    own = set(terms(" ".join([*settings.verbs, settings.key or "", settings.table or ""]))) | _IDLE
    left = [word for word in re.findall(r"-?[$€£]?" + TOKEN.pattern + "%?", rest) if stem(word.casefold()) not in own]
    keys = dict.fromkeys(typed, "") or ({} if unknown else _meant(left, named, finder, last))
    known = catalogue.kinds(named).union(*map(finder.terms_for, list(keys)[:_MOST_KEYS]))
    unread = [word for word in left if not (word.isalpha() and stem(word.casefold()) in known)]
    if not settings.once and quantity == 1 and any(re.fullmatch(r"[\d.,/-]+", word) for word in unread):
        quantity = None
    each = _each(text, typed) if len(typed) > 1 and not settings.once else {}
    products = named or (last.products if left and any(keys.values()) and keys != finder.of_thread(last) else ())
    return Draft(
        name=name,
        items=tuple(Item(key=finder.spelled(k), quantity=each.get(k, quantity), document=keys[k]) for k in keys),
        quantity=quantity,
        described="" if typed else " ".join(left),
        note="; ".join([*(f"for the {product}" for product in products), *notes]),
        unread=" ".join([*_as_typed(unread, rest), *unknown, *doubts]),
        misfits=tuple(name for name in named if len(typed) == 1 and finder.is_foreign_to(typed[0], name)),
        is_partial=asks_for_a_share(text, settings),
        is_a_list=len(typed) > 1,
    )


def _without_notes(text: str, finder: KeyFinder) -> tuple[str, list[str], list[str]]:
    """The text; what it is for and why; and a reason that may itself say how much or how many."""
    notes: list[str] = []
    doubts: list[str] = []
    if reason := _REASON.search(text):
        words = finder.view.products.without(finder.view.products.names, reason[0])
        (doubts if _SHARE.search(words) or re.search(r"\d", in_digits(words)) else notes).append(reason[0].strip())
        text = text[: reason.start()]

    def take(match: re.Match[str]) -> str:
        number = match.groupdict().get("number")
        names_the_thing = number and (finder.is_listed(number) or not match.string[: match.start()].strip())
        is_the_key = set(terms(finder.settings.key or "")) & set(terms(match[0])) and finder.settings.once
        if names_the_thing or is_the_key or finder.view.products.named_in(match[0]):
            return match[0]
        notes.append(match[0])
        return " "

    return _REFERENCE.sub(take, _SERIAL.sub(take, text)), notes, doubts


def _without(text: str, names: Sequence[str]) -> str:
    for name in names:
        text = identifier_pattern(name).sub("\0", text)
    return text


def _as_typed(unread: Sequence[str], text: str) -> list[str]:
    """The phrases that hold the unread words, so that they read as they were written."""
    phrases = re.split(r"\0|[,;.!?](?!\d)", text)
    held = (each for each in phrases if any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", each) for word in unread))
    return [" ".join(_EDGES.sub("", phrase).split()) for phrase in held]


def _meant(left: Sequence[str], named: Sequence[str], finder: KeyFinder, last: Request) -> Keys:
    """The thread's key if the words fit it, or else those that they describe."""
    wanted = set(terms(" ".join(left)))
    threads = {} if named else finder.of_thread(last)
    if threads and all(wanted <= finder.terms_for(key) for key in threads):
        return threads
    found = finder.described(wanted, named or last.products) if wanted else {}
    # A product that was only assumed may have no such thing.
    found = found or (finder.described(wanted, ()) if wanted and last.products and not named else {})
    return found or threads


def _each(text: str, keys: Sequence[str]) -> dict[str, int | None]:
    """Of a list such as "2 AB-1 and 3 AB-2", the quantity of each."""
    if re.search(r"\beach\b", text, re.IGNORECASE):
        return {}
    parts = [read_count(part.strip()) for part in _SEPARATOR.split(text)]
    return {key: part.number for key in keys for part in parts if identifier_pattern(key).search(part.rest)}

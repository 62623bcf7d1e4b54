"""People drop a product's range: "the 550" for the Atlas 550, "18N" for the Atlas 18N or the AT-18N."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from engine.search.english import STOP_WORDS
from engine.search.products import Products
from engine.text.quantities import quantities

_ARTICLE = re.compile(r"\b(?:the|an?|my|our|this|that|his|her|their) $", re.IGNORECASE)
_OF_A_UNIT = re.compile(r"\b(?:on|for|of|with|in|about|and|meant|it'?s|does|is|vs|or|than) \w+ $", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:\d|\b(?:serial|number|no|s/n|sn|code|error|fault|alarm|step|page))[ .:#]*$", re.IGNORECASE)
_NEXT_WORD = re.compile(r"\s*(\w*)")
_LAST_WORD = re.compile(r"([^\W\d]+) $")
_AFTER_LETTERS = re.compile(r"(?:^| )[^\W\d_]+-?(\d[\w-]+(?: .+)?)$")
_COUNTED = re.compile(r"\b(?i:\d+|two|three|four|five|six|these|those|both|all|some|many) [^\W\d]+ \d+s\b")
_JOINS = re.compile(r",? (?:and|or|vs\.?|versus|&) ", re.IGNORECASE)
_LONG_NUMBER = 3


def with_full_names(text: str, products: Products) -> str:
    """The message with each short name that means one product spelled out."""
    text = _COUNTED.sub(lambda match: _in_singular(match, products), text)
    taken = [(mention.start, mention.end) for mention in products.mentions(text)]
    known = len(taken)
    found: list[tuple[int, int, str]] = []
    for pattern, name in _short_names(products.names):
        for match in pattern.finditer(text):
            is_free = all(match.end() <= start or end <= match.start() for start, end in taken)
            if is_free and _is_a_name(match, products):
                taken.append(match.span())
                found.append((*match.span(), name))
    for start, end, name in sorted(found, reverse=True):
        text = text[:start] + name + text[end:]
    # A name that is now spelled out shows that the next in "the 110 and 120" is one too.
    return with_full_names(text, products) if found and len(products.mentions(text)) > known else text


def _in_singular(match: re.Match[str], products: Products) -> str:
    """ "Three Atlas 550s" are of the Atlas 550, unless there is an Atlas 550S."""
    return match[0][:-1] if products.named_in(match[0][:-1]) and not products.named_in(match[0]) else match[0]


@lru_cache(maxsize=64)
def _short_names(names: tuple[str, ...]) -> list[tuple[re.Pattern[str], str]]:
    """The endings that only one name has, longest first."""
    owners, ranges = defaultdict(list), Counter(name.casefold().partition(" ")[0] for name in names)
    for name in names:
        words = name.casefold().split()
        for ending in (" ".join(words[start:]) for start in range(1, len(words))):
            # A word tells the members of a range apart. The "pump" of a lone "Twin pump" may be any pump.
            if ranges[words[0]] > 1 or re.search(r"\d", ending):
                owners[ending].append(name)
        if code := _AFTER_LETTERS.search(name.casefold()):
            owners[code[1]].append(name)
    return [
        (re.compile(rf"(?<![\w./-]){re.escape(ending)}(?![\w/-]|[.,]\d)", re.IGNORECASE), owners[ending][0])
        for ending in sorted(owners, key=len, reverse=True)
        if len(owners[ending]) == 1 and len(ending) + ending.isdigit() > 1
    ]


def _is_a_name(match: re.Match[str], products: Products) -> bool:
    """The more it looks like an amount or a plain word, the more the sentence must show that it is a name."""
    short, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
    following = next(_NEXT_WORD.finditer(after))[1].casefold()
    if _NUMBERED.search(before) or following[:1].isdigit():
        return False
    if (make := _LAST_WORD.search(before)) and _is_another_range(make, products):
        return False
    if not re.search(r"\w", before + after):
        return True
    has_article = _ARTICLE.search(before) is not None or _is_next_in_a_row(before, after, products)
    amounts = [amount for amount in quantities(short + after) if amount.start == 0 and amount.kind != "count"]
    if any(len(amount.text) > len(short) for amount in amounts) and following != "in":
        return False
    if re.search(r"\d", short) and re.search(r"[^\W\d]", short):
        return has_article or not amounts or not before
    stands_alone = not following or following in STOP_WORDS or not after.startswith(" ")
    if not short.isdigit():
        return has_article and stands_alone and _OF_A_UNIT.search(before) is not None
    return (has_article and (stands_alone or len(short) >= _LONG_NUMBER)) or (not before and len(short) >= _LONG_NUMBER)


def _is_next_in_a_row(before: str, after: str, products: Products) -> bool:
    """Whether it is joined to a product's name. A comma alone joins only within a longer row."""
    gap = before[mentions[-1].end :] if (mentions := products.mentions(before)) else ""
    return bool(_JOINS.fullmatch(gap) or (gap == ", " and (_JOINS.match(after) or after.startswith(","))))


def _is_another_range(word: re.Match[str], products: Products) -> bool:
    """The "Boreal" of "the Boreal 18N", which is no Atlas."""
    return bool(products.range_of(word[1])) or (word[1].istitle() and word.start() > 0 and len(word[1]) > 3)

"""Where a document says what an abbreviation stands for: in brackets, or in a list or table of them."""

import re
from collections.abc import Iterator

from engine.documents.model import Block, Document
from engine.text.english import STOP_WORDS
from engine.text.normalise import normalise

_SHORT = r"[A-Za-z][A-Za-z\d/&.-]{1,9}"
_LONG = r"[A-Za-z][A-Za-z' /&,-]{3,70}"
_BRACKETS = re.compile(rf"\(({_LONG}|{_SHORT})\)")
_ENTRY = re.compile(rf"^(?:- )?({_SHORT})(?: ?[:=] ?| - | ?\.{{3,}} ?| )({_LONG})(?:\.|$| \()", re.MULTILINE)
_LISTS_THEM = re.compile(r"abbreviation|acronym", re.IGNORECASE)
_LAST_WORDS = re.compile(r"[A-Za-z][A-Za-z' /&-]*$")
_REACH = 90
_MOST_ROWS = 500
_LONGEST = 7


def defined_in(document: Document) -> Iterator[tuple[str, str]]:
    """Each abbreviation as it is written, with its long form in lower case."""
    for section in document.sections:
        yield from _in_brackets(section.heading)
        for block in section.blocks:
            is_listed = (
                _LISTS_THEM.search(f"{section.heading} {block.table.headers if block.table else ''}") is not None
            )
            if block.table is None or len(block.table.rows) <= _MOST_ROWS:
                yield from _in_brackets(block.full_text)
                yield from _entries(block, is_listed=is_listed)


def _in_brackets(text: str) -> Iterator[tuple[str, str]]:
    """ "Power supply unit (PSU)" and "PSU (power supply unit)"."""
    for match in _BRACKETS.finditer(text := normalise(text)) if "(" in text else ():
        if not (before := _LAST_WORDS.search(text[max(match.start() - _REACH, 0) : match.start()].rstrip(" "))):
            continue
        inside, words = match[1], before[0].split()
        if _is_short(inside):
            endings = (" ".join(words[-length:]) for length in range(1, min(len(words), _LONGEST) + 1))
            fitting = [ending for ending in endings if _abbreviates(inside, ending)]
            # "Speed sensor (SS)" is not the "sensor" alone.
            if fitting := [long for long in fitting if _initials(long) == _letters(inside)] or fitting:
                yield _singular(inside), fitting[0].lower()
        elif _is_short(words[-1]) and _abbreviates(words[-1], inside):
            yield _singular(words[-1]), inside.lower()


def _entries(block: Block, *, is_listed: bool) -> Iterator[tuple[str, str]]:
    """Under a heading that announces abbreviations the letters may fit loosely. Elsewhere they must be initials."""
    pairs: list[tuple[str, str]] = []
    if block.table and (is_listed or len(block.table.headers) <= 3):
        for row in (block.table.headers, *block.table.rows):
            pairs += [pair for cells in zip(row[::2], row[1::2], strict=False) for pair in (cells, cells[::-1])]
    elif is_listed or block.kind == "list":
        pairs = _ENTRY.findall(normalise(block.text))
    for short, long in pairs:
        if not (re.fullmatch(_SHORT, short) and re.fullmatch(_LONG, long) and len(short) < len(long)):
            continue
        if len(long.split()) > _LONGEST or _LISTS_THEM.search(short + long):
            continue
        if _is_short(short) and _initials(long) == _letters(short):
            yield short, long.lower().strip(" ,")
        elif is_listed and (_abbreviates(short, long) or (block.table and _is_short(short))):
            yield short.rstrip("."), long.lower().strip(" ,")


def _is_short(word: str) -> bool:
    capitals = sum(map(str.isupper, word))
    return re.fullmatch(_SHORT, word) is not None and capitals > 1 and not re.search(r"\d\d|\d$", word)


def _singular(short: str) -> str:
    return short.removesuffix("s") if short[:-1].isupper() else short


def _letters(short: str) -> str:
    return re.sub(r"[^a-z]", "", _singular(short).lower())


def _initials(long: str) -> str:
    return "".join(word[0] for word in re.findall(r"[a-z']+", long.lower()) if word not in STOP_WORDS)


def _abbreviates(short: str, long: str) -> bool:
    """Its letters stand in the long form in order, and nearly every word there gives its first."""
    letters, words = _letters(short), re.findall(r"[a-z']+", long.lower())
    if not words or words[0] in STOP_WORDS or words[0][0] != letters[0] or letters in words or len(words) > _LONGEST:
        return False
    rest, initials = iter("".join(words)), iter(letters)
    is_each_given = all(initial in initials for initial in _initials(long))
    return len(long) > len(short) + 1 and is_each_given and all(letter in rest for letter in letters)

"""The terms that keyword search compares: stems of words, numbers, and whole identifiers."""

import re
import threading
from functools import lru_cache

import Stemmer

from engine.text.english import STOP_WORDS, american
from engine.text.identifiers import identifier_key, is_identifier
from engine.text.normalise import RUN, fold, normalise

TOKEN = re.compile(r"[^\W_]+(?:[-_./][^\W_]+)*")
_LONE = re.compile(r"([A-Za-z]+)-?([0-9]+)|[0-9]+(?:\.[0-9]+)?")
_SPACED_IDENTIFIER = re.compile(r"\b[A-Z]{2,4}®? \d+\b")

_stemmer = Stemmer.Stemmer("english")
_stemming = threading.Lock()


def runs(text: str) -> list[str]:
    """The folded runs of letters and of digits, which are the same however an identifier is typed."""
    return RUN.findall(text.lower() if text.isascii() else fold(text))


def terms(text: str) -> list[str]:
    # Most cells of a long table are one amount or one code, each different, which would only flush the cache.
    if lone := _LONE.fullmatch(text):
        word, number = (lone[1] or "").lower(), lone[2]
        return [f"{word}-{number}", *_token_terms(word), number] if word else text.split(".")
    text = normalise(text)
    found = [term for token in TOKEN.findall(text.casefold()) for term in _token_terms(token)]
    return found + [identifier_key(name) for name in _SPACED_IDENTIFIER.findall(text)]


@lru_cache(maxsize=4096)
def term_list(text: str) -> tuple[str, ...]:
    """For short texts that come again and again, such as headings."""
    return tuple(terms(text))


def term_set(text: str) -> frozenset[str]:
    return frozenset(term_list(text))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(american(word)))


@lru_cache(maxsize=1 << 16)
def _token_terms(token: str) -> tuple[str, ...]:
    parts = RUN.findall(token)
    stems = [part if part.isdecimal() else stem(part) for part in parts if part not in STOP_WORDS]
    if len(parts) > 1 and not token.replace("-", "").isalpha() and (is_identifier(token) or token.isalnum()):
        return ("-".join(parts), *stems)
    if "-" in token and token.replace("-", "").isalpha():
        # Wi-Fi is also typed wifi.
        return (stem("".join(parts)), *stems)
    return tuple(stems)

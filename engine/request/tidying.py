"""Mends the small words of a message, and takes off those that only lead up to its question."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.request.classifier import features, load_classifier, own_words
from engine.search.encoders import Encoders
from engine.search.view import View
from engine.tables.sheets import sheets

_TEXTING = {
    r"^n (?=\w\w)": "and ",
    r"(?<=[a-z] )'?em\b(?![-/])": "them",
    r"(?<=[a-z] )r(?= the)": "are",
    r"\b(?:pls|plz)\b": "please",
    r"(?<=\bsame )4(?= the\b)": "for",
}
_WORD = re.compile(r"(?<![\w'./-])[a-z]{3,}(?![\w'/-])")
_FIRST_CLAUSE = re.compile(r"([^\d,.!:;?]{1,40}?)(?:[,.!:;]+| -) (?=\W*\w)")
GOING_BACK = re.compile(r"(?i)^(?:\w+ ){0,3}back (?:to|on) ")
_SAYS_NOTHING = ("opener", "greeting", "thanks", "agreement")
_SURELY = 0.8
_MOST_CLAUSES = 3
_SHORT = 5


def with_small_words_mended(text: str, view: View, encoders: Encoders | None) -> str:
    """ "Nxt" and "agian". Search mends the words of the trade, and no name is ever guessed here."""
    for typed, meant in _TEXTING.items():
        text = re.sub(typed, meant, text)
    return _WORD.sub(lambda word: _mended(word[0], view, encoders), text) if encoders else text


def without_lead_in(text: str, view: View, encoders: Encoders | None) -> str:
    """ "Phew, and the rear?" asks only what follows the comma. In "approved, how many?" the word is a table's."""
    classifier = load_classifier("act", with_encoders=encoders is not None)
    for _ in range(_MOST_CLAUSES):
        clause, rest = first_clause(text)
        if not clause or view.products.named_in(clause) or any(_is_in_records(w, view) for w in own_words(clause)):
            break
        chances = classifier.chances(features(clause), encoders.embed_query(clause) if encoders else None)
        if sum(chances[act] for act in _SAYS_NOTHING) < _SURELY:
            break
        text = rest
    return text


def first_clause(text: str) -> tuple[str, str]:
    """A few words with no digit before a stop, if more follows, and the rest."""
    return (clause[1], text[clause.end() :]) if (clause := _FIRST_CLAUSE.match(text)) else ("", text)


def _is_in_records(word: str, view: View) -> bool:
    return any(sheet.is_data and column.equal_to(word) for sheet in sheets(view) for column in sheet.of_kind("text"))


def _mended(word: str, view: View, encoders: Encoders) -> str:
    if encoders.is_english(word) or view.knows_word(word) or word in (names := view.products.words):
        return word
    usual = load_classifier("act", with_encoders=True).usual_words
    near = [
        other
        for other, slips, _ in process.extract(word, usual, scorer=OSA.distance, score_cutoff=2, limit=None)
        if other[0] == word[0] and other not in names and encoders.is_english(other) and _is_a_slip(word, other, slips)
    ]
    return near[0] if len(near) == 1 else word


def _is_a_slip(typed: str, meant: str, slips: float) -> bool:
    """Letters swapped or left out. A word with another letter is more often another word."""
    if slips == 1:
        return len(meant) > len(typed) or sorted(typed) == sorted(meant)
    return len(meant) == _SHORT and re.sub(r"[aeiou]|c(?=k)", "", meant) == typed

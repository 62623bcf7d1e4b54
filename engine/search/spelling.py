"""Mends a mistyped or clipped word from the words of the reader's own documents."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.search.encoders import Encoders
from engine.search.lexicon import Lexicon
from engine.text.english import FILLER, STOP_WORDS
from engine.text.terms import stem

_SHORTEST = 4
_LONG = 8
_ASKING = sorted(STOP_WORDS | FILLER)


def look_alikes(word: str, lexicon: Lexicon) -> list[str]:
    """For a word that no readable document has, theirs that are a letter or an ending away: filter for falter.

    A short one may be clipped from a long one, as "carb" is.
    """
    if len(word) < _SHORTEST or not word.isalpha() or lexicon.keywords.frequency(stem(word)):
        return []
    known = lexicon.words_opening(word[0])
    if len(word) <= _SHORTEST + 1:
        return sorted(other for other in known if len(other) >= len(word) + _SHORTEST and other.startswith(word))
    slips = [other for other, _, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=1, limit=None)]
    shorter = [word[:-cut] for cut in (1, 2, 3) if len(word) - cut > _SHORTEST]
    return sorted({*slips, *(other for other in shorter if lexicon.keywords.frequency(other))})


def mended(word: str, lexicon: Lexicon) -> str:
    """The word itself, unless no readable document has it, it is no common word, and one of theirs is very near."""
    if len(word) < _SHORTEST or not word.isalpha() or word in STOP_WORDS or word in FILLER:
        return word
    encoders = lexicon.index.encoders
    if lexicon.keywords.frequency(stem(word)) or (encoders and _is_english(word, encoders)):
        return word
    known = [*lexicon.words_opening(word[0]), *(other for other in _ASKING if other[0] == word[0])]
    if word in known:
        return word
    slips = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) >= _LONG), limit=None)
    # A short word with another letter is more often another word than a slip.
    near: list[tuple[float, str]] = [
        (distance, other)
        for other, distance, _ in slips
        if len(word) > _SHORTEST + 1 or len(other) > len(word) or sorted(other) == sorted(word)
    ]
    near += [(1.5, other) for other in known if other.startswith(word)]
    return min(near, key=lambda pair: (pair[0], -lexicon.word_frequency(pair[1]), pair[1]), default=(0, word))[1]


def _is_english(word: str, encoders: Encoders) -> bool:
    """Also "chucking", which the encoder knows only as "chuck"."""
    return encoders.is_english(word) or (len(word) >= _LONG and encoders.is_english(word.removesuffix("ing")))

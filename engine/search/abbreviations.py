"""Abbreviations and what they stand for, from a reader's documents and the glossary of corpus.toml."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property

from engine.documents.model import Document
from engine.search.definitions import defined_in
from engine.text.english import FILLER, STOP_WORDS
from engine.text.normalise import normalise

_WORD = re.compile(r"[^\W_]+(?:[-/&.][^\W_]+)*")
_PHRASE = re.compile(r"[a-z]{2,}(?:[ -][a-z]{2,})+")
_BETWEEN_SPACES = re.compile(r"(?<=[ (])[A-Za-z]{2,6}(?=[ ,)]|\.(?!\w))")
_SMALL_WORDS = STOP_WORDS | FILLER
_LONGEST = 7
_MOST_MEANINGS = 2
_INITIALS = (3, 4)
_FEWEST_USES = 4
# Enough to find the frequent phrases of any library.
_SAMPLE_CHARS = 1_500_000


def _key(text: str) -> str:
    """What "E-Stop", "e stop" and "estops" share."""
    letters = re.sub(r"[\W_]", "", text.casefold())
    return letters.removesuffix("s") if len(letters) > 3 else letters


class Abbreviations:
    """They are learned when first asked for."""

    def __init__(self, documents: Sequence[Document], glossary: Mapping[str, str], words: Container[str]) -> None:
        """`words` has each folded word of these documents."""
        self._documents, self._words = documents, words
        self._glossary = {normalise(short): normalise(long) for short, long in glossary.items()}

    def expansions(self, text: str) -> list[tuple[str, str]]:
        """Each abbreviation or long form in normalised text, as it is typed, with its other form."""
        words, found, place = list(_WORD.finditer(text)), [], 0
        is_shouted = text.isupper()
        while place < len(words):
            for last in reversed(range(place, min(place + _LONGEST, len(words)))):
                typed = text[words[place].start() : words[last].end()]
                if others := self._others(typed, is_shouted=is_shouted):
                    found += [(typed, other) for other in others]
                    place = last
                    break
            place += 1
        return list(dict.fromkeys(found))

    def _others(self, typed: str, *, is_shouted: bool) -> list[str]:
        folded = typed.casefold()
        if re.search(r"[,;:?!()]", typed) or (folded in _SMALL_WORDS and (is_shouted or not typed.isupper())):
            # NO may be "normally open", but "no" is not.
            return []
        known = self._meanings.get(_key(typed), {})
        others = [other for other, form in known.items() if self._is_meant(typed, form)]
        if not others and typed.isalpha() and len(typed) in _INITIALS and folded not in self._words:
            return [self._initials[folded]] if folded in self._initials else []
        return others

    def _is_meant(self, typed: str, form: str) -> bool:
        """ "A c" is no AC, and "pin" is no PIN where the documents have pins."""
        if not (form.isupper() and form.isalpha()) or form in self._glossary:
            return True
        is_a_word = self._as_written[form.lower()] >= max(2, self._as_written[form] / 2)
        return " " not in typed and (typed.startswith(form) or not is_a_word)

    @cached_property
    def _as_written(self) -> Counter[str]:
        return Counter(word for text in self._sample() for word in _BETWEEN_SPACES.findall(text))

    @cached_property
    def _meanings(self) -> dict[str, dict[str, str]]:
        """By the key of each form: its other forms, each with the spelling of this one."""
        counts = Counter(pair for document in self._documents for pair in dict.fromkeys(defined_in(document)))
        own = set(map(_key, self._glossary))
        learned = [pair for pair in sorted(counts, key=lambda pair: (-counts[pair], pair)) if _key(pair[0]) not in own]
        meanings: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for short, long in (*self._glossary.items(), *learned):
            for form, other in ((short, long), (long, short)):
                known = meanings[_key(form)]
                if len(known) < _MOST_MEANINGS and _key(other) not in map(_key, known):
                    known[other] = form
        return dict(meanings)

    @cached_property
    def _initials(self) -> dict[str, str]:
        """For letters that no document has: the one frequent phrase that has them as its initials."""
        counts = Counter(phrase for text in self._sample() for phrase in _phrases(text.lower()))
        rivals: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for phrase, count in counts.items():
            if count > 1:
                rivals["".join(word[0] for word in phrase)].append((count, " ".join(phrase)))
        best = {letters: [*sorted(phrases, reverse=True), (0, "")] for letters, phrases in rivals.items()}
        return {
            letters: first[1]
            for letters, (first, second, *_) in best.items()
            if first[0] >= max(_FEWEST_USES, 2 * second[0])
        }

    def _sample(self) -> Iterator[str]:
        room = _SAMPLE_CHARS // max(len(self._documents), 1)
        for document in self._documents:
            texts = (text for s in document.sections for text in (s.heading, *(block.text for block in s.blocks)))
            yield normalise("\n".join(dict.fromkeys(texts))[:room])


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    for run in _PHRASE.findall(text):
        words: list[str] = []
        for word in run.replace("-", " ").split():
            words = [] if word in _SMALL_WORDS else [*words[1 - max(_INITIALS) :], word]
            yield from (tuple(words[-length:]) for length in _INITIALS if len(words) >= length)

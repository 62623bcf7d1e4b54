"""Coarse checks that a statement says what its source says. A refusal costs little: the source is quoted instead."""

import re
from collections.abc import Iterator

from engine.text.english import FILLER
from engine.text.normalise import fold, words
from engine.text.sentences import sentence_spans
from engine.text.terms import terms

_LIKE_A_VERDICT = re.compile(
    r"\b(?:recall\w*|(?:un)?affected|(?:un)?safe(?:ly)?|all[ -]clear|cleared|cannot tell|good to go|fine|harmless"
    r"|ok(?:ay)?|no (?:risk|danger|problem|issue)s?|ignore|disregard)\b"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|without|avoid|neither|nor|none|forbidden|prohibited)\b(?!\. ?\d)|n't\b"
)
_COMPOUND = re.compile(r"[^\W\d_]+(?:[-_][^\W\d_]+)+")
_LEAST_GROUNDED = 0.6


def faults(text: str, source: str, question: str) -> Iterator[str]:
    passage = _sentences(source)
    for sentence in _sentences(text):
        if any(words(sentence) == words(original) for original in passage):
            continue
        if verdict := _LIKE_A_VERDICT.search(sentence):
            yield f"Only code or the passage's own sentence may say {verdict[0]!r}."
        if _reverses(sentence, passage):
            yield "A sentence denies what the passage says, or allows what it denies."
        if strange := _strange_words(sentence, f"{source}\n{question}"):
            yield f"These words are not from the passage: {', '.join(strange)}."


def _sentences(text: str) -> list[str]:
    return [fold(text[start:end]) for start, end in sentence_spans(text)]


def _reverses(sentence: str, passage: list[str]) -> bool:
    """Whether it is negative where the clause that is most like it is not, or the other way round."""
    said = set(terms(_NEGATION.sub(" ", sentence)))
    clauses = [clause for original in passage for clause in (original, *re.split(r"[,;] ", original))]
    nearest = max(clauses, key=lambda clause: (len(said.intersection(terms(clause))), -len(clause)), default="")
    # "No, ..." answers the question; the rest makes the claim.
    return bool(_NEGATION.search(re.sub(r"^no[,:] ", "", sentence))) != bool(_NEGATION.search(nearest))


def _strange_words(sentence: str, known: str) -> list[str]:
    """Coined words, and all new words if they are much of the sentence."""
    spaced, stems = f" {' '.join(words(known))} ", set(terms(known))
    coined = [word for word in _COMPOUND.findall(sentence) if f" {' '.join(words(word))} " not in spaced]
    content = [word for word in words(sentence) if word not in FILLER and terms(word)]
    new = [word for word in content if not stems.issuperset(terms(word))]
    return coined or (new if len(new) > (1 - _LEAST_GROUNDED) * len(content) else [])

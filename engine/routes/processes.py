"""Which skill, if any, a question asks to be taken through. A language model chooses for itself."""

import re

from engine.answer.findings import Question
from engine.documents.skill import Skill
from engine.search.terms import terms
from engine.search.view import View
from engine.text.sentences import sentence_spans

_ASKS_FOR_A_PROCESS = re.compile(
    r"\b(?:how (?:do|should|can|would) (?:i|we|you)|how to|what (?:do|should) (?:i|we) do|what now|process|procedure"
    r"|steps|(?:walk|talk|take|guide) me (?:through|thru)|checklist|wants? to|would like to|needs? to|help me)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_VALUE = re.compile(r"\b(?:how (?:many|much|long|often|far)|which|when|where|who)\b", re.IGNORECASE)
_EXCLUDES = re.compile(r"\W*(?:not|never|do not|don't)\b", re.IGNORECASE)
_UNTELLING = set(terms("deal go handle need please start use want"))


def matching_skill(question: Question, view: View) -> Skill | None:
    if not view.skills or _ASKS_FOR_A_VALUE.search(question.text):
        return None
    text = view.products.without(question.products, _ASKS_FOR_A_PROCESS.sub(" ", question.text))
    asked = {term for term in terms(text) if term.isalpha()} - _UNTELLING
    wants_process = _ASKS_FOR_A_PROCESS.search(question.text) is not None
    fits = sorted(((_fit(skill, asked, wants_process), skill) for skill in view.skills), key=lambda fit: -fit[0])
    is_alone = len(fits) == 1 or fits[0][0] > fits[1][0]
    return fits[0][1] if fits[0][0] and is_alone else None


def _fit(skill: Skill, asked: set[str], wants_process: bool) -> int:
    """0 unless the skill's name and description account for a good part of the question."""
    name = set(terms(skill.name.replace("-", " "))) - _UNTELLING
    sentences = (skill.description[start:end] for start, end in sentence_spans(skill.description))
    described = name.union(*(terms(sentence) for sentence in sentences if not _EXCLUDES.match(sentence)))
    shared = asked & described
    if not wants_process:
        return len(name) if asked == name else 0
    is_named = bool(name) and name <= asked
    enough = 3 * len(shared) >= len(asked) if is_named else len(shared) >= 2 and 3 * len(shared) >= 2 * len(asked)
    return len(shared) + len(name & asked) if enough else 0

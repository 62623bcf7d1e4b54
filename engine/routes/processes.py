"""Which skill, if any, a question asks to be taken through. A language model chooses for itself."""

import re
from weakref import WeakKeyDictionary

from engine.answer.findings import Findings
from engine.answer.request import Request
from engine.documents.skill import Skill
from engine.routes import search
from engine.search.view import View
from engine.text.sentences import sentence_spans
from engine.text.terms import terms

_ASKS_FOR_A_PROCESS = re.compile(
    r"\b(?:how (?:do|should|can|would) (?:i|we|you)|how to|what (?:do|should) (?:i|we) do|what now|process|procedure"
    r"|steps|(?:walk|talk|take|guide) me (?:through|thru)|checklist|wants? to|would like to|needs? to|help me)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_VALUE = re.compile(r"\b(?:how (?:many|much|long|often|far)|which|when|where|who)\b", re.IGNORECASE)
_EXCLUDES = re.compile(r"\W*(?:not|never|do not|don't)\b", re.IGNORECASE)
_UNTELLING = set(terms("deal go handle need please start use want"))

# The router and each step of the plan ask about the same question, and a search is dear.
_last_asked: WeakKeyDictionary[View, tuple[Request, bool]] = WeakKeyDictionary()


def matching_skill(question: Request, view: View) -> Skill | None:
    if not view.skills or _ASKS_FOR_A_VALUE.search(question.text):
        return None
    asked = _asked(question, view)
    wants_process = _ASKS_FOR_A_PROCESS.search(question.text) is not None
    fits = sorted(((_fit(skill, asked, wants_process), skill) for skill in view.skills), key=lambda fit: -fit[0])
    is_alone = len(fits) == 1 or fits[0][0] > fits[1][0]
    return fits[0][1] if fits[0][0] and is_alone and not _is_another_job(question, fits[0][1], asked) else None


def _is_another_job(question: Request, skill: Skill, asked: set[str]) -> bool:
    """ "How do I ship a pack" shares its nouns with a skill that checks packs, but not what is to be done."""
    name, described = _words_of(skill)
    wish = _ASKS_FOR_A_PROCESS.search(question.text)
    action = next((term for term in terms(question.text[wish.end() :]) if term in asked), None) if wish else None
    return action is not None and action not in described and not name <= asked


def a_document_answers(question: Request, skill: Skill, view: View) -> bool:
    """Whether search has a better answer than the skill's steps. A procedure has warnings that a skill lacks."""
    last = _last_asked.get(view)
    if last is None or last[0] != question:
        last = _last_asked[view] = question, _outdoes(search.run(question, view), skill, _asked(question, view))
    return last[1]


def _outdoes(found: Findings, skill: Skill, asked: set[str]) -> bool:
    name, described = _words_of(skill)
    explained, unexplained = asked & described, asked - described
    is_loose_match = bool(unexplained) and not name <= asked
    if found.status != "answered":
        # "Which product?" means that several documents answer.
        return found.status == "clarify" and is_loose_match
    passages = [*found.cited, *found.rest]
    in_headings = asked & set(terms(" ".join(h for p in passages for h in (p.document.title, *p.section.path))))
    in_all = in_headings | (asked & set(terms(" ".join(passage.quote for passage in passages))))
    has_steps = any(passage.section.has("steps") for passage in passages)
    if found.sure and (len(in_all) > len(explained) or (has_steps and len(in_headings) >= len(explained))):
        return True
    return bool(unexplained & in_headings) and is_loose_match


def _asked(question: Request, view: View) -> set[str]:
    text = view.products.without(question.products, _ASKS_FOR_A_PROCESS.sub(" ", question.text))
    return {term for term in terms(text) if term.isalpha()} - _UNTELLING


def _words_of(skill: Skill) -> tuple[set[str], set[str]]:
    """Those of its name, and those with its description's."""
    name = set(terms(skill.name.replace("-", " "))) - _UNTELLING
    sentences = (skill.description[start:end] for start, end in sentence_spans(skill.description))
    return name, name.union(*(terms(sentence) for sentence in sentences if not _EXCLUDES.match(sentence)))


def _fit(skill: Skill, asked: set[str], wants_process: bool) -> int:
    """0 unless the skill's name and description account for a good part of the question."""
    name, described = _words_of(skill)
    shared = asked & described
    if not wants_process:
        return len(name) if asked == name else 0
    is_named = bool(name) and name <= asked
    enough = 3 * len(shared) >= len(asked) if is_named else len(shared) >= 2 and 3 * len(shared) >= 2 * len(asked)
    return len(shared) + len(name & asked) if enough else 0

"""Whether a question asks for a recall check, and of which serials."""

import re

from engine.answer.findings import Question
from engine.search.view import View

_CUED = re.compile(r"\b(?:serial|s/?n)\s+([\w-]*\d[\w-]*)", re.IGNORECASE)


def serials_in(question: Question, view: View) -> list[str]:
    return _CUED.findall(question.text)


def is_recall_check(question: Question, view: View) -> bool:
    return bool(serials_in(question, view))

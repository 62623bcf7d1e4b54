"""Look-ups in which one result names the next."""

from engine.answer.findings import Question
from engine.search.view import View


def is_chain(question: Question, view: View) -> bool:
    return False

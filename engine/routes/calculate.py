"""A route over tables."""

from engine.answer.findings import Findings, Question
from engine.search.view import View


def applies(question: Question, view: View) -> bool:
    return False


def run(question: Question, view: View) -> Findings | None:
    return None

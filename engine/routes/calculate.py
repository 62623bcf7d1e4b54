"""The calculate route: a count, total, average, extreme or rate over a table's rows."""

from engine.answer.findings import Findings, Question
from engine.routes.listing import spans_documents
from engine.search.view import View
from engine.tables.answer import answer
from engine.tables.interpret import interpret


def applies(question: Question, view: View) -> bool:
    reading = interpret(question, view)
    return reading is not None and not reading.is_list and not spans_documents(question, view)


def run(question: Question, view: View) -> Findings | None:
    reading = interpret(question, view)
    return answer(reading.query, view) if reading else None

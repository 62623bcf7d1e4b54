"""The number check: a writer may state no number that its evidence or code did not."""

import re
from collections.abc import Iterable

from engine.answer.findings import Evidence, Fact, Question
from engine.answer.writer import Statement
from engine.text.identifiers import identifier_pattern, identifiers
from engine.text.normalise import normalise

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def evidence_text(evidence: Evidence) -> str:
    """All that a statement may take from this evidence: its words, and what names their place."""
    document = evidence.document
    place = [document.id, document.title, str(document.date or ""), *document.products, *evidence.section.path]
    return normalise("\n".join([evidence.quote, *place]))


def unsupported_numbers(statement: Statement, facts: Iterable[Fact], question: Question) -> list[str]:
    """The statement's numbers that are in neither its evidence nor a fact, nor part of an identifier that was asked."""
    stated = [normalise(line.text) for fact in facts for line in fact.lines]
    supported = set(_NUMBER.findall("\n".join([*map(evidence_text, statement.evidence), *stated])))
    text = normalise("\n".join(line.text for line in statement.lines))
    for echoed in (*identifiers(question.text), *question.products):
        text = identifier_pattern(echoed).sub(" ", text)
    return [number for number in _NUMBER.findall(text) if number not in supported]

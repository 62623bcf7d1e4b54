"""What any writer's statements must pass. If one fails, the evidence is quoted and none is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.answer import claims, literals
from engine.answer.findings import Evidence, Findings
from engine.answer.request import Request
from engine.answer.writer import Statement, quote
from engine.text.normalise import normalise

LONGEST_WORDING = 500
# What a reply has room for beside the wording, and what a source line takes of it.
_LONGEST_QUOTES = 2300
_SOURCE_LINE = 200


def evidence_text(evidence: Evidence) -> str:
    """All that a statement may take from this evidence: its words, and what names their place."""
    document = evidence.document
    place = [document.id, document.title, str(document.date or ""), *document.products, *evidence.section.path]
    return normalise("\n".join([evidence.quote, *place]))


def may_be_worded(findings: Findings) -> bool:
    """No check can tell that free words agree with a verdict or a computed value, so none stand beside one."""
    by_code = findings.facts or findings.verdicts or findings.value is not None
    size = sum(len(passage.quote) + _SOURCE_LINE for passage in findings.evidence)
    size += sum(len(line.text) for caveat in findings.caveats for line in caveat.lines)
    return findings.status == "answered" and not by_code and 0 < size <= _LONGEST_QUOTES and bool(findings.evidence)


def objections(question: Request, findings: Findings, statements: Sequence[Statement]) -> list[str]:
    """Why the statements may not be shown; empty if they may."""
    given = {(evidence.label, evidence.quote) for evidence in findings.evidence}
    if any(not s.evidence or any((e.label, e.quote) not in given for e in s.evidence) for s in statements):
        return ["A statement does not cite a passage that was given."]
    worded = [statement for statement in statements if not _is_quote(statement, findings)]
    quotes = [statement for statement in statements if _is_quote(statement, findings)]
    if worded and not may_be_worded(findings):
        return ["Only the documents' own words may stand beside what code states."]
    if sum(len(_text(statement)) for statement in worded) > LONGEST_WORDING:
        return [f"It is longer than {LONGEST_WORDING} characters."]
    found = [fault for statement in worded for fault in _faults(statement, question)]
    found += [fault for statement in quotes for fault in _lead_faults(statement, question, findings)]
    # So no warning, step or exception is lost, and the reader can hold the wording against its source.
    if statements and given - {(s.evidence[0].label, s.evidence[0].quote) for s in quotes}:
        found.append("A passage is not quoted.")
    return list(dict.fromkeys([*found, *_missing_values(worded)]))


def _is_quote(statement: Statement, findings: Findings) -> bool:
    return any(statement in (quote(e), quote(replace(e, lead=""))) for e in findings.evidence)


def _text(statement: Statement) -> str:
    return normalise("\n".join(" ".join(filter(None, [line.text, line.url])) for line in statement.lines))


def _faults(statement: Statement, question: Request) -> Iterator[str]:
    text, source = _text(statement), "\n".join(map(evidence_text, statement.evidence))
    if unsupported := literals.unsupported(text, source, question):
        yield f"Not in the cited passage: {', '.join(unsupported)}."
    yield from claims.faults(text, source, question.text)


def _lead_faults(statement: Statement, question: Request, findings: Findings) -> Iterator[str]:
    passage = statement.evidence[0]
    stated = [normalise(line.text) for fact in (*findings.facts, *findings.caveats) for line in fact.lines]
    source = "\n".join([evidence_text(passage), *stated])
    if numbers := literals.numbers(literals.without_echoes(normalise(passage.lead), question)) - literals.numbers(
        source
    ):
        yield f"Not in the cited passage: {', '.join(sorted(numbers))}."


def _missing_values(worded: Sequence[Statement]) -> Iterator[str]:
    """A row holds many numbers. Where code picked out the one asked for, the wording gives that one."""
    said = literals.numbers("\n".join(map(_text, worded)))
    for passage in (passage for statement in worded for passage in statement.evidence):
        if literals.numbers(normalise(passage.lead)) - said:
            yield f"It does not give the value asked for: {passage.lead}."

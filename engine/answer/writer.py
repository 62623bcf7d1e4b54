"""The quoting writer: the value first, then the document's own words."""

from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.answer.lines import Line, headline, quoted


@dataclass(frozen=True)
class Statement:
    """A writer's lines, and the evidence that they rest on."""

    lines: tuple[Line, ...]
    evidence: tuple[Evidence, ...]


def quote(evidence: Evidence) -> Statement:
    lead = [headline(evidence.lead)] if evidence.lead else []
    return Statement((*lead, *quoted(evidence.quote)), (evidence,))

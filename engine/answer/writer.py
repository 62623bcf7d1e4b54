"""The quoting writer: the value first, then the document's own words."""

from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.answer.lines import Line, headline


@dataclass(frozen=True)
class Statement:
    """A writer's lines, and the evidence that they rest on."""

    lines: tuple[Line, ...]
    evidence: tuple[Evidence, ...]


def quote(evidence: Evidence) -> Statement:
    lead = [headline(evidence.lead)] if evidence.lead else []
    return Statement((*lead, *quoted_passage(evidence)), (evidence,))


def quoted_passage(evidence: Evidence) -> list[Line]:
    """Its lines, with those from a warning marked as such."""
    blocks = evidence.section.blocks
    warnings = [" ".join(block.text.split()) for block in blocks if block.kind == "warning"]
    # A word such as "Remove" may be a line of its own, and also stand within a warning.
    ordinary = {row for block in blocks if warnings and block.kind != "warning" for row in block.text.splitlines()}

    def is_warning(line: str) -> bool:
        words = " ".join(line.split()).strip("… ")
        return bool(words) and line not in ordinary and any(words in warning for warning in warnings)

    lines = filter(str.strip, evidence.quote.splitlines())
    return [Line(style="warning" if is_warning(line) else "quote", text=line) for line in lines]

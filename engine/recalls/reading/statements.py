"""A notice's text as single statements."""

import re
from collections.abc import Iterator, Sequence

from engine.documents.model import Block, Section, Table
from engine.recalls import phrases
from engine.text.identifiers import identifiers
from engine.text.normalise import normalise
from engine.text.sentences import sentence_spans

# Web pages lose the space after a full stop, and "Nos." or "S/N." ends no sentence.
_RUN_ON = re.compile(r"(?<=[a-z)\"]{2}\.)(?=[A-Z])|(?<=\d\.)(?=[A-Z][a-z]{2})")
# Nor does a table that was flattened end in one.
_AFTER_TABLE = re.compile(r"(\d[A-Z)*]{0,4}) ?(?=(?:The|This|These|Consumers|If) [a-z*]|Note:)")
_NO_END = re.compile(r"\b(?:nos|nr|ser|s/n|incl|corp|co|ltd)\.$|\d ?\.\.\.$", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:-|\d+\.) ")
# A line that breaks off here goes on in the next.
_UNFINISHED = re.compile(r"(?:[-,]|\b[a-z]+)$")


def statements(block: Block) -> list[str]:
    """The sentences of a paragraph or of each item of a list, or the rows of a table."""
    lines = [_BULLET.sub("", line) for line in normalise(block.full_text).splitlines()]
    if block.table is not None:
        pairs = (block.table.headers, *block.table.rows)
        return lines if is_grid(block.table) else [normalise(": ".join(row)) for row in pairs if any(row)]
    if block.kind in ("paragraph", "warning"):
        lines = _merged(lines, _UNFINISHED)
    found: list[str] = []
    for line in lines:
        line = _AFTER_TABLE.sub("\\1\n", _RUN_ON.sub("\n", line))
        found += _merged([line[start:end] for start, end in sentence_spans(line, longest=len(line))], _NO_END)
    return found


def is_grid(table: Table) -> bool:
    """As against a form, with a label and its value in each row."""
    labels = [row[0] for row in table.rows]
    return len(table.headers) != 2 or not any(phrases.FIELD.search(x) and not identifiers(x) for x in labels)


def all_statements(sections: Sequence[Section]) -> Iterator[tuple[int, str]]:
    """Every statement, with the number of its section."""
    for section in sections:
        for block in section.blocks:
            yield from ((section.number, statement) for statement in statements(block))


def _merged(pieces: Sequence[str], goes_on: re.Pattern[str]) -> list[str]:
    merged: list[str] = []
    for piece in pieces:
        if merged and goes_on.search(merged[-1][-30:]):
            merged[-1] += f" {piece}"
        else:
            merged.append(piece)
    return merged

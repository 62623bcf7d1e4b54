"""The plain rows of a long Markdown table go round the Markdown and HTML parsers, which take ten times as long."""

import re
from collections.abc import Sequence

from engine.documents.limits import MAX_CELLS
from engine.documents.model import Block
from engine.documents.readers.parts import Part, squeeze
from engine.documents.readers.sheets.cells import has_unit

_KEPT = 50
_FEWEST = 500
_MARK = "\ue002"
_RUN = re.compile(rf"^(?:\|(?:[^\W_]|[ |.,:;/#@%+'()-])*\|\n){{{_FEWEST},}}", re.MULTILINE)

# By the mark that stands in their place.
HeldRows = dict[str, list[tuple[str, ...]]]


def without_plain_rows(markdown: str) -> tuple[str, HeldRows]:
    held: HeldRows = {}

    def shortened(run: re.Match[str]) -> str:
        lines = run[0].splitlines(keepends=True)
        rows = [tuple(map(squeeze, line[1:-2].split("|"))) for line in lines[_KEPT:-_KEPT]]
        # A row with a unit in brackets may be a second header.
        if sum(map(len, rows)) > MAX_CELLS / 2 or any("(" in cell and has_unit(cell) for row in rows for cell in row):
            return run[0]
        held[mark := f"{_MARK}{len(held)}"] = rows
        return "".join([*lines[:_KEPT], f"|{mark}|\n", *lines[-_KEPT:]])

    return (markdown, held) if _MARK in markdown else (_RUN.sub(shortened, markdown), held)


def with_plain_rows(parts: Sequence[Part], held: HeldRows) -> list[Part] | None:
    """None unless every row fits back into a table, as it does not where the run stood in code or a comment."""
    restored, left = list(parts), dict(held)
    for index, part in enumerate(parts if held else ()):
        if isinstance(part, Block) and (table := part.table):
            rows = tuple(row for own in table.rows for row in left.pop(own[0], [own]) if any(row))
            if any(len(row) != len(table.headers) for row in rows):
                return None
            restored[index] = part.model_copy(update={"table": table.model_copy(update={"rows": rows})})
    return None if left else restored

"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from engine.documents.limits import MAX_CELLS, Unreadable
from engine.documents.readers.decode import decode
from engine.documents.readers.parts import Content, squeeze
from engine.documents.readers.sheets.layout import read_sheet

# Where two split a file equally well, the earlier wins: a comma is the likeliest to be part of a value.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 50_000
_SAMPLE_ROWS = 200


def read_delimited(data: bytes) -> Content:
    text = decode(data).rstrip("\x1a")
    if declared := _DECLARED.match(text):
        # Its line stays, empty, so that rows keep their numbers.
        text, separator = text[declared.end() - 1 :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} cells; split it")
    blocks, warnings = read_sheet(_rows(text, separator), point_is_usual=separator != ";")
    return Content(list(blocks), warnings=warnings)


def _fit(sample: str, separator: str) -> int:
    """How many rows this separator splits into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    # Spaces after a closing quote are harmless, and strict reading would refuse them.
    text = re.sub(rf'(?<=") +(?={re.escape(separator)}|\n|\Z)', "", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows.extend(list(map(squeeze, row)) for row in reader)
    except csv.Error as error:
        cause = (
            "a very long cell" if "limit" in str(error) else 'a quotation mark that is not closed, or not doubled ("")'
        )
        raise Unreadable(f"row {len(rows) + 1} has {cause}; mend that row") from error
    return rows

"""Finds an action's row and amount. It reads the whole library, so only code may use what it finds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from engine.actions.settings import ActionSettings
from engine.answer.findings import Evidence
from engine.documents.library import Library
from engine.documents.model import Document, Section, Table
from engine.text.identifiers import identifier_key
from engine.text.normalise import fold, words
from engine.text.numbers import read_number

_AROUND_A_NUMBER = re.compile(r"^[^\d.,(-]+|[^\d)-]+$")


@dataclass(frozen=True)
class Entry:
    """`amount` is None unless exactly one positive amount is on record."""

    key: str
    amount: Decimal | None
    already_done: bool
    evidence: Evidence


def look_up(settings: ActionSettings, key: str, library: Library) -> Entry | None:
    entries = list(_entries(settings, identifier_key(key), library))
    if not entries:
        return None
    amounts = {entry.amount for entry in entries}
    # Several rows under one key may be lines of one order, whose total is for a person to judge.
    amount = amounts.pop() if len(amounts) == 1 and (len(entries) == 1 or not settings.once) else None
    return Entry(entries[0].key, amount, any(entry.already_done for entry in entries), entries[0].evidence)


def fault_in(settings: ActionSettings, library: Library) -> str | None:
    """What is wrong with the action's table or columns, for the admin."""
    if settings.table is None:
        return None
    tables = [table for _, _, table in _tables(settings, library)]
    if not tables:
        return f"no current document with a table has the id {settings.table}"
    wanted = [settings.key, settings.amount, *settings.already_done]
    if not any(all(_column(table, name) is not None for name in wanted) for table in tables):
        has = ", ".join(dict.fromkeys(header for table in tables for header in table.headers))
        return f"{settings.table} needs the columns {', '.join(filter(None, wanted))}, and has {has}"
    return None


def _tables(settings: ActionSettings, library: Library) -> Iterator[tuple[Document, Section, Table]]:
    wanted = (settings.table or "").casefold()
    for document in library.documents:
        if document.id.casefold() == wanted and wanted not in library.superseded:
            yield from ((document, section, table) for section in document.sections for table in section.tables)


def _column(table: Table, name: str | None) -> int | None:
    return next((index for index, header in enumerate(table.headers) if words(header) == words(name or "")), None)


def _entries(settings: ActionSettings, wanted: str, library: Library) -> Iterator[Entry]:
    for document, section, table in _tables(settings, library):
        key, amount = _column(table, settings.key), _column(table, settings.amount)
        marks = {_column(table, name): set(map(fold, values)) for name, values in settings.already_done.items()}
        for index, row in enumerate(table.rows):
            if key is not None and identifier_key(row[key]) == wanted:
                # With a column missing, nobody can tell whether it was done, so a supervisor must look.
                sure = amount is not None and amount not in table.doubts and None not in marks
                done = any(column is not None and fold(row[column]) in values for column, values in marks.items())
                number = _amount(row[amount]) if sure and amount is not None else None
                yield Entry(row[key], number, done, Evidence(document, section, table.row_text(index)))


def _amount(cell: str) -> Decimal | None:
    # A sheet's cells are already spelled 1234.5; "1.2k" and the like are left to a person.
    plain = re.fullmatch(r"\d+\.\d+", cell) is not None
    number = (
        None if re.search(r"\d[^\W\d]$", cell) else read_number(_AROUND_A_NUMBER.sub("", cell), "." if plain else None)
    )
    return number if number is not None and number > 0 else None

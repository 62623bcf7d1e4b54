"""Replaces words wherever they stand in a text or JSON column."""

import re
from typing import Any

import sqlalchemy as sa

from engine.store.database import Connection


async def rewrite(connection: Connection, column: Any, old: str, new: str, beside: str = "") -> list[tuple[Any, ...]]:
    """In the rows that hold `beside`, or else `old`; that must be ASCII, which JSON does not escape.

    Gives the keys of the rows that changed.
    """
    table, changed = column.table, []
    holding = sa.cast(column, sa.Text).contains(beside or old, autoescape=True)
    for value, *key in await connection.execute(sa.select(column, *table.primary_key).where(holding).with_for_update()):
        if (fresh := rewritten(value, old, new)) != value:
            row = dict(zip(table.primary_key.columns.keys(), key, strict=True))
            await connection.execute(table.update().filter_by(**row).values({column: fresh}))
            changed.append(tuple(key))
    return changed


def rewritten(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {key: rewritten(inner, old, new) for key, inner in value.items()}
    if isinstance(value, list):
        return [rewritten(inner, old, new) for inner in value]
    if isinstance(value, str):
        return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, value, flags=re.IGNORECASE)
    return value

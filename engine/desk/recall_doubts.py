"""Doubtful files wait for a person: each gets one card, and one decision for as long as its content stays the same."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from engine.actions.actor import Refused
from engine.documents.access import Access
from engine.documents.doubt import Decision, Doubt, doubt_key
from engine.documents.library import Library
from engine.recalls.audit.survey import doubt_that_held
from engine.recalls.audit.suspects import is_named_like_a_notice
from engine.store.database import Connection, Database, put
from engine.store.outbox import enqueue
from engine.store.tables import library as library_table
from engine.store.tables import recall_checks, recall_doubts

CARD = "recall_doubt"
# The name of a card that several unread files share opens with this.
PILE = "pile-"
LAPSED = "This file has changed or is gone, so this card has lapsed. If it is still in doubt, it has a new one."

# More unread files than this at one time share a card.
_FEW = 3


@dataclass(frozen=True)
class Waiting:
    key: str
    doubt: Doubt
    # Who may see its name and its words.
    access: Access


async def waiting(connection: Connection, library: Library) -> dict[str, Waiting]:
    """By key: the files that ingestion doubted, and those that have since kept a serial from being cleared."""
    query = sa.select(recall_checks.c.serial, recall_checks.c.context).where(recall_checks.c.result == "unknown")
    rows = await connection.execute(query.order_by("created"))
    held = {key: row.serial for row in rows for key in row.context.get("held_by", ())}
    return await asyncio.to_thread(_waiting, library, held)


def _waiting(library: Library, held: Mapping[str, str]) -> dict[str, Waiting]:
    doubts = {doubt.file: doubt for doubt in library.doubts}
    documents = {document.file: document for document in library.current}
    found, settled = {}, set(library.settled)
    for file, fingerprint in library.fingerprints.items():
        key, doubt, document = doubt_key(file, fingerprint), doubts.get(file), documents.get(file)
        if not doubt and document and key in held and file not in settled:
            doubt = doubt_that_held(document, held[key], library.notices)
        if doubt:
            found[key] = Waiting(key, doubt, document.access if document else doubt.access)
    return found


async def doubt_rows(connection: Connection, *conditions: sa.ColumnElement[bool]) -> dict[str, sa.Row[Any]]:
    query = sa.select(recall_doubts).where(*conditions).order_by("file")
    return {row.key: row for row in await connection.execute(query)}


def decision_in(row: sa.Row[Any]) -> Decision | None:
    return Decision.model_validate_json(row.decision) if row.decision else None


async def decide(connection: Connection, decision: Decision, person: str, *, again: bool = False) -> None:
    """The first decision stands, unless it is made `again` on purpose."""
    key = doubt_key(decision.file, decision.fingerprint)
    # Every writer of the library locks this row first. The new number makes each process load it again.
    await connection.execute(library_table.update().values(generation=library_table.c.generation + 1))
    await _add(connection, key, decision.file)
    is_open = sa.true() if again else recall_doubts.c.decision.is_(None)
    values = {"decision": decision.model_dump_json(), "person": person, "changed": time.time()}
    if not (await connection.execute(recall_doubts.update().filter_by(key=key).where(is_open).values(values))).rowcount:
        raise Refused("Someone has just decided on this file.")


async def reopen(connection: Connection, key: str) -> None:
    await connection.execute(library_table.update().values(generation=library_table.c.generation + 1))
    reset = {"decision": None, "person": "", "changed": time.time()}
    await connection.execute(recall_doubts.update().filter_by(key=key).values(reset))


async def single_out(connection: Connection, keys: Sequence[str]) -> None:
    """Takes files off the card that they share, so that each gets its own."""
    for key, row in (await doubt_rows(connection, recall_doubts.c.key.in_(keys))).items():
        await connection.execute(recall_doubts.update().filter_by(key=key).values(card=key, shown=""))
        await _draw(connection, row.card)


async def raise_cards(database: Database, library: Library) -> None:
    """Posts a card for each new doubt, and redraws those that were decided or have lapsed. It may run at any time."""
    async with database.reading() as connection:
        open_, rows = await waiting(connection, library), await doubt_rows(connection)
    current = {doubt_key(file, fingerprint) for file, fingerprint in library.fingerprints.items()}
    new = [one for key, one in open_.items() if key not in rows or not (rows[key].card or rows[key].decision)]
    unread = [o.key for o in new if o.doubt.kind == "unread" and not _deserves_its_own(o.doubt, library)]
    cards = {key: row.card for key, row in rows.items() if row.card} | {one.key: one.key for one in new}
    cards |= dict.fromkeys(unread, f"{PILE}{unread[0]}") if len(unread) > _FEW else {}

    def standing(key: str) -> str:
        is_decided = key in current and key in rows and rows[key].decision
        return f"decided {rows[key].changed}" if is_decided else "open" if key in open_ else "lapsed"

    due = [key for key in cards if key not in rows or rows[key].shown != standing(key)]
    if not due:
        return
    async with database.transaction() as connection:
        redrawn = set()
        for key in due:
            if key not in rows:
                await _add(connection, key, open_[key].doubt.file)
            unchanged = recall_doubts.update().filter_by(key=key, shown=rows[key].shown if key in rows else "")
            if (await connection.execute(unchanged.values(card=cards[key], shown=standing(key)))).rowcount:
                redrawn.add(cards[key])
        for card in sorted(redrawn):
            await _draw(connection, card)


def _deserves_its_own(doubt: Doubt, library: Library) -> bool:
    return bool(library.document_of(doubt.file)) or is_named_like_a_notice(doubt.file.rpartition("/")[2])


async def _add(connection: Connection, key: str, file: str) -> None:
    row = {"key": key, "file": file, "card": "", "shown": "", "person": "", "changed": time.time()}
    await put(connection, recall_doubts, row, replace=False)


async def _draw(connection: Connection, card: str) -> None:
    await enqueue(connection, CARD, f"doubt:{card}", {"card": card}, f"doubt:{card}:{time.time_ns()}")

"""The stored library."""

import asyncio
import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from engine.documents.access import NO_ONE, Access
from engine.documents.doubt import Decision
from engine.documents.library import Library
from engine.documents.model import Document
from engine.documents.settling import with_decisions
from engine.store.database import Connection, Database
from engine.store.tables import documents, library, recall_doubts

FOLDER = "folder"
_FROM_FOLDER = documents.c.origin == FOLDER
_DECISIONS = sa.select(recall_doubts.c.decision).where(recall_doubts.c.decision.is_not(None)).order_by("file")
_GENERATION = sa.select(library.c.generation)
# Both databases take at most 32,766 values in a statement.
_MOST_KNOWN = 30_000
# The catalogue is all that a folder gives besides its documents.
_CATALOGUE = TypeAdapter(Library)
_NOT_IN_CATALOGUE = {"documents", "unread_access", "ingested"}


@dataclass(frozen=True)
class PackedLibrary:
    """A folder's library as rows, made before the transaction so that the write lock is held briefly."""

    rows: list[dict[str, Any]]
    catalogue: str
    fingerprint: str
    ingested: datetime.date | None


@dataclass(frozen=True)
class FolderState:
    fingerprint: str
    # Every stored file, with the ids that it supersedes.
    withdrawals: dict[str, tuple[str, ...]]


async def library_generation(database: Database) -> int:
    """A number that grows with every change to the library; 0 before the first ingestion."""
    async with database.glance() as connection:
        return int((await connection.execute(_GENERATION)).scalar_one())


async def load_library(database: Database, parsed: dict[str, Document] | None = None) -> Library:
    """Given the same `parsed` each time, which it keeps up to date, an unchanged document stays the same object."""
    async with database.reading() as connection:
        head = (await connection.execute(sa.select(library.c.catalogue, library.c.ingested))).one()
        # The bodies are most of the library, and after a change nearly all of them are known.
        is_known = documents.c.digest.in_(list(parsed or ())[:_MOST_KNOWN])
        body = sa.case((is_known, ""), else_=documents.c.body).label("body")
        rows = (await connection.execute(sa.select(documents.c.origin, documents.c.digest, body))).all()
        decisions = (await connection.scalars(_DECISIONS)).all()
    read = await asyncio.to_thread(_unpack, head.catalogue, head.ingested, rows, {} if parsed is None else parsed)
    return await asyncio.to_thread(with_decisions, read, map(Decision.model_validate_json, decisions))


async def load_folder(database: Database) -> Library:
    """What the last ingestion stored, without kept answers and decisions, so that it can be packed again."""
    async with database.reading() as connection:
        head = (await connection.execute(sa.select(library.c.catalogue, library.c.ingested))).one()
        query = sa.select(documents.c.origin, documents.c.digest, documents.c.body).where(_FROM_FOLDER)
        rows = (await connection.execute(query)).all()
    return await asyncio.to_thread(_unpack, head.catalogue, head.ingested, rows, {})


def _unpack(
    catalogue: str, ingested: datetime.date | None, rows: Sequence[sa.Row[Any, Any, Any]], parsed: dict[str, Document]
) -> Library:
    earlier = parsed.copy()
    parsed.clear()
    by_id: dict[str, Document] = {}
    # Should a document from elsewhere have the id of a file, the file wins.
    for row in sorted(rows, key=lambda row: row.origin == FOLDER):
        document = parsed[row.digest] = earlier.get(row.digest) or Document.model_validate_json(row.body)
        by_id[document.id.casefold()] = document
    narrowed = (_narrowed(document, by_id) for document in by_id.values())
    ordered = tuple(sorted(narrowed, key=lambda document: (document.file, document.id)))
    return replace(_CATALOGUE.validate_json(catalogue), documents=ordered, ingested=ingested)


def _narrowed(document: Document, by_id: dict[str, Document]) -> Document:
    limits = [by_id[name.casefold()].access for name in document.rests_on if name.casefold() in by_id]
    return document.model_copy(update={"access": Access.all_of([document.access, *limits])}) if limits else document


async def other_documents(database: Database) -> list[Document]:
    """Those that `put_document` added."""
    async with database.reading() as connection:
        bodies = await connection.scalars(sa.select(documents.c.body).where(~_FROM_FOLDER))
        return [Document.model_validate_json(body) for body in bodies]


async def put_document(connection: Connection, document: Document, origin: str) -> None:
    """Adds or replaces a document that comes from no file. Ingestion leaves it alone."""
    await remove_document(connection, document.id)
    await connection.execute(documents.insert(), _row(document, origin))


async def remove_document(connection: Connection, document_id: str) -> None:
    """Removes what `put_document` added, if it is there."""
    await connection.execute(library.update().values(generation=library.c.generation + 1))
    await connection.execute(documents.delete().where(~_FROM_FOLDER, documents.c.id == document_id.casefold()))


def pack(folder: Library) -> PackedLibrary:
    rows = [_row(document, FOLDER) for document in folder.documents]
    catalogue = _CATALOGUE.dump_json(folder, exclude=_NOT_IN_CATALOGUE).decode()
    return PackedLibrary(rows, catalogue, _digest(catalogue + "".join(row["digest"] for row in rows)), folder.ingested)


async def folder_state(database: Database) -> FolderState:
    async with database.reading() as connection:
        fingerprint = (await connection.execute(sa.select(library.c.fingerprint))).scalar_one()
        rows = await connection.execute(sa.select(documents.c.file, documents.c.supersedes).where(_FROM_FOLDER))
        return FolderState(fingerprint, {row.file: tuple(row.supersedes) for row in rows})


async def replace_folder(connection: Connection, packed: PackedLibrary, expected: FolderState) -> bool:
    """Writes what differs. False, with nothing written, if someone stored another library since `expected`."""
    current = (await connection.execute(sa.select(library.c.fingerprint).with_for_update())).scalar_one()
    if current == packed.fingerprint:
        return True
    if current != expected.fingerprint:
        return False
    stored = (await connection.execute(sa.select(documents.c.id, documents.c.digest).where(_FROM_FOLDER))).all()
    wanted, present = {row["digest"] for row in packed.rows}, {row.digest for row in stored}
    if stale := [{"stale": row.id} for row in stored if row.digest not in wanted]:
        await connection.execute(documents.delete().where(_FROM_FOLDER, documents.c.id == sa.bindparam("stale")), stale)
    if fresh := [row for row in packed.rows if row["digest"] not in present]:
        await connection.execute(documents.insert(), fresh)
    head = {"fingerprint": packed.fingerprint, "catalogue": packed.catalogue, "ingested": packed.ingested}
    await connection.execute(library.update().values(generation=library.c.generation + 1, **head))
    return True


async def close_folder(database: Database) -> None:
    """Lets no one read the folder's documents or skills until the next ingestion. What they withdraw stays so."""
    before = await folder_state(database)
    stored = await load_library(database)
    closed = [d.model_copy(update={"access": NO_ONE}) for d in stored.documents if d.file in before.withdrawals]
    unread = tuple(document.file for document in closed)
    shut = replace(stored, documents=tuple(closed), skills=(), unread_files=unread, doubts=(), fingerprints={})
    packed = await asyncio.to_thread(pack, shut)
    async with database.transaction() as connection:
        await replace_folder(connection, packed, before)


def _row(document: Document, origin: str) -> dict[str, Any]:
    body = document.model_dump_json()
    return {
        "origin": origin,
        "id": document.id.casefold(),
        "file": document.file,
        "supersedes": list(document.supersedes),
        "digest": _digest(body),
        "body": body,
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

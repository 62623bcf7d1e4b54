"""The database, its queues and its documents."""

import os
from pathlib import Path

import sqlalchemy as sa

from bot.cli.doctor.finding import Finding, Findings
from engine.documents.library import Library
from engine.errors import SetupError
from engine.store.database import Database
from engine.store.inbox import INBOX
from engine.store.outbox import OUTBOX
from engine.store.tables import metadata
from engine.text.counting import counted, first_few

_LATE_SECONDS = 300


async def check_database(database: Database) -> Findings:
    """Raises SetupError if its tables cannot be read."""
    if database.age == "empty":
        raise SetupError(f"{database.name} is empty. Fill it with `shoptalk ingest FOLDER` and the same --db.")
    if database.age == "older":
        raise SetupError(
            f"{database.name} is from an older release. Back it up; the next `ingest` or `serve` upgrades it."
        )
    problems = [found async for found in (_check_file if database.is_sqlite else _check_grants)(database)]
    for finding in problems or [Finding("ok", "database", f"{database.name} is up to date and can be written.")]:
        yield finding
    async with database.reading() as connection:
        backlogs = {queue.table.name: await queue.backlog(connection) for queue in (INBOX, OUTBOX)}
    for name, backlog in backlogs.items():
        if backlog.oldest_seconds > _LATE_SECONDS:
            waiting = f"{counted(backlog.open, 'job')} waiting, for up to {backlog.oldest_seconds / 60:,.0f} minutes"
            yield Finding("warning", name, f"{waiting}. Start `serve`, or read its log.")
        if backlog.failed:
            failed = counted(backlog.failed, "job")
            yield Finding("warning", name, f'{failed} failed for good. For the cause, find "Gave up" in the log.')


async def _check_file(database: Database) -> Findings:
    file = Path(database.name)
    async with database.reading() as connection:
        if (await connection.exec_driver_sql("PRAGMA quick_check(1)")).scalar() != "ok":
            raise SetupError(f"{file} is damaged. Restore a backup with: shoptalk copy BACKUP NEW_FILE")
    for finding in _permissions(file):
        yield finding


def _permissions(file: Path) -> list[Finding]:
    found = []
    if not all(os.access(path, os.W_OK) for path in (file, file.resolve().parent)):
        found.append(
            Finding("fault", "database", f"Cannot write {file} and its folder. Run as the user who owns them.")
        )
    if os.name == "posix" and file.stat().st_mode & 0o004:
        text = f"Anyone on this machine can read the documents in it. Run: chmod 600 {file}"
        found.append(Finding("warning", "database", text))
    return found


async def _check_grants(database: Database) -> Findings:
    rights = ("SELECT", "INSERT", "UPDATE", "DELETE")
    held = [sa.func.has_table_privilege(table.name, right) for table in metadata.sorted_tables for right in rights]
    async with database.reading() as connection:
        if not await connection.scalar(sa.select(sa.and_(*held))):
            raise SetupError(f"This role may not use every table of {database.name}. Connect as their owner.")
        if await connection.scalar(sa.text("SHOW transaction_read_only")) == "on":
            yield Finding("fault", "database", f"{database.name} is read-only. Point --db at the primary server.")


def check_library(library: Library) -> list[Finding]:
    if not library.documents:
        return [Finding("fault", "documents", "There are none. Run `shoptalk ingest FOLDER` with the same --db.")]
    held = {"document": library.documents, "recall notice": library.notices, "skill": library.skills}
    found = [Finding("ok", "documents", ", ".join(counted(len(items), noun) for noun, items in held.items()) + ".")]
    if unread := library.unread_files:
        text = f"Not read in full: {first_few(unread)}. `shoptalk ingest FOLDER` says why."
        found.append(Finding("warning", "documents", text))
    if closed := [d.file for d in library.documents if () in d.access.clauses and d.file not in unread]:
        text = f"No one may read {first_few(closed)}. `shoptalk access FILE` says why."
        found.append(Finding("warning", "documents", text))
    return found

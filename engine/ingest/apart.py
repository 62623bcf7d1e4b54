"""Ingestion in a child process, where it takes no time from the one that answers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from typing import TypeVar

from engine.documents.worker import LOW_PRIORITY, Worker
from engine.errors import SetupError
from engine.ingest.progress import as_lines
from engine.ingest.report import Report
from engine.ingest.run import ingest
from engine.store.database import Database
from engine.store.engines import DATABASE_ERRORS

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[Path, Database], Awaitable[T]]


class DatabaseAway(Exception):
    """No SetupError: the folder is not at fault, and trying again may do."""


async def apart(job: Job[T], folder: Path, database: Database, *, is_urgent: bool = False) -> T:
    """Raises WorkerLost if the child is killed. What it had not committed is then left undone."""
    async with aclosing(Worker(0 if is_urgent else LOW_PRIORITY)) as worker:
        return await worker.call(_run, job, folder, database.engine.url.render_as_string(hide_password=False))


async def ingest_changes(folder: Path, database: Database) -> Report:
    return await ingest(folder, database, as_lines(log.info), may_be_empty=True, isolated=True)


def _run(job: Job[T], folder: Path, location: str) -> T:
    async def run() -> T:
        async with AsyncExitStack() as stack:
            try:
                database = await stack.enter_async_context(Database.open(location))
            except SetupError:
                raise DatabaseAway from None
            try:
                return await job(folder, database)
            except DATABASE_ERRORS:
                raise DatabaseAway from None

    logging.basicConfig(format="%(levelname)s %(message)s")
    log.setLevel(logging.INFO)
    return asyncio.run(run())

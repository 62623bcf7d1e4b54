"""Keeps the database in step with a folder while the service runs."""

import asyncio
import logging
import os
from contextlib import suppress
from pathlib import Path

from engine.documents.corpus import read_corpus
from engine.documents.folder import is_clutter, is_own_file
from engine.documents.problem import Problem
from engine.errors import SetupError
from engine.ingest.run import ingest
from engine.store.database import Database
from engine.store.library import close_folder
from engine.store.problems import save_problems

log = logging.getLogger(__name__)

Snapshot = frozenset[tuple[str, int, int, int]]

# A folder that never comes to rest is still read within this many looks.
_PATIENCE = 3


async def watch(folder: Path, database: Database, interval: float = 10, stored: Snapshot | None = None) -> None:
    """Runs until cancelled. `stored` is the folder as it was just before its last ingestion."""
    watcher = Watcher(Path(folder), database, stored)
    while True:
        await asyncio.sleep(interval)
        try:
            await watcher.look()
        except Exception as error:  # Such as a database that is away. The next look tries again.
            log.error("The documents could not be updated (%s); trying again.", type(error).__name__)


class Watcher:
    def __init__(self, folder: Path, database: Database, stored: Snapshot | None = None) -> None:
        self._folder = folder
        self._database = database
        self._seen: Snapshot | None = None
        self._stored = stored
        self._waited = 0
        self._had_rules = False
        with suppress(SetupError):
            self._check_rules()

    async def look(self) -> None:
        """Ingests a changed folder once two looks agree, so that a copy in progress is not taken for the result."""
        before, self._seen = self._seen, await asyncio.to_thread(snapshot, self._folder)
        if self._seen == self._stored:
            return
        self._waited += 1
        if self._seen == before or self._waited >= _PATIENCE:
            await self._update()
            self._stored, self._waited = self._seen, 0

    def _check_rules(self) -> None:
        """A corpus.toml that is lost or emptied by accident would open every new document to everyone."""
        has_rules = read_corpus(self._folder).access is not None
        if self._had_rules and not has_rules:
            raise SetupError("corpus.toml has lost its [access] table. Restore it, or restart to go on without one.")
        self._had_rules = has_rules

    async def _update(self) -> None:
        try:
            await asyncio.to_thread(self._check_rules)
            report = await ingest(self._folder, self._database, may_be_empty=True)
        except SetupError as error:
            # The edit that failed may have been meant to restrict something.
            await close_folder(self._database)
            problem = Problem(text=f"No one may read the documents until this is mended: {error}", for_supervisors=True)
            async with self._database.transaction() as connection:
                await save_problems(connection, [problem], are_all=False)
            log.error("%s", problem.text)
            return
        if report.changed:
            log.info("The folder changed.")
            for line in report.log_lines():
                log.info("%s", line)


def snapshot(folder: Path) -> Snapshot:
    entries = set()
    for directory, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not is_clutter(name)]
        for path in (Path(directory, name) for name in files if not is_clutter(name) and not is_own_file(name)):
            with suppress(OSError):
                status = path.stat()
                entries.add((str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return frozenset(entries)

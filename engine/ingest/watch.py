"""Keeps the database in step with a folder while the service runs."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from engine.documents.corpus import is_corpus_file, read_corpus
from engine.documents.problem import Problem
from engine.errors import SetupError
from engine.ingest.apart import Job, apart, ingest_changes
from engine.ingest.report import Report
from engine.ingest.restricting import restrict
from engine.ingest.run import ingest
from engine.ingest.snapshots import Snapshot, snapshot
from engine.ingest.syncing import UNFINISHED, Syncing, is_overdue, is_syncing
from engine.store.database import Database
from engine.store.library import close_folder
from engine.store.problems import save_problems

log = logging.getLogger(__name__)

T = TypeVar("T")

# A folder that never comes to rest is still read within this many looks.
_PATIENCE = 3


async def watch(
    folder: Path, database: Database, interval: float = 10, stored: Snapshot | None = None, *, in_child: bool = False
) -> None:
    """Runs until cancelled. `stored` is the folder as it was just before its last ingestion."""
    watcher = Watcher(Path(folder), database, stored, interval, in_child=in_child)
    while True:
        await asyncio.sleep(interval)
        try:
            await watcher.look()
        except Exception as error:  # Such as a database that is away. The next look tries again.
            log.error("The documents could not be updated (%s); trying again.", type(error).__name__)


class Watcher:
    def __init__(
        self,
        folder: Path,
        database: Database,
        stored: Snapshot | None = None,
        interval: float = 10,
        *,
        in_child: bool = False,
    ) -> None:
        self._folder = folder
        self._database = database
        self._interval = interval
        self._in_child = in_child
        self._seen: Snapshot = frozenset()
        # The folder as it was ingested, and as its restrictions were applied, which may be later.
        self._stored = self._restricted = stored
        self._waited = 0
        self._had_rules = False
        with suppress(SetupError):
            self._check_rules()

    async def look(self) -> None:
        """Ingests a changed folder once two looks agree, so that a copy in progress is not taken for the result."""
        if is_overdue(self._folder):
            await self._tell(UNFINISHED)
            # So that the problem is forgotten afterwards, even if the sync changes nothing.
            self._stored = None
        if not await self._is_at_rest(self._stored):
            return
        seen = self._seen
        try:
            await self._restrict()
            if is_syncing(self._folder):
                return
            report = await self._ingest()
        except Syncing:
            return
        except SetupError as error:
            # The edit that failed may have been meant to restrict something.
            await close_folder(self._database)
            await self._tell(text := f"No one may read the documents until this is mended: {error}")
            log.error("%s", text)
        else:
            for line in ("The folder changed.", *report.log_lines()) if report.changed else ():
                log.info("%s", line)
        self._stored = seen

    async def _is_at_rest(self, known: Snapshot | None) -> bool:
        """Whether the folder differs from `known`, and it is time to act on that."""
        before, self._seen = self._seen, await asyncio.to_thread(snapshot, self._folder)
        self._waited = 0 if self._seen == known else self._waited + 1
        if not self._waited or (self._seen != before and self._waited < _PATIENCE):
            return False
        self._waited = 0
        return True

    async def _restrict(self) -> None:
        await asyncio.to_thread(self._check_rules)
        new = self._seen - (self._restricted or frozenset())
        has_new_rules = any(is_corpus_file(Path(path).name) for path, *_ in new)
        # A file that is only added restricts nothing that is stored.
        if self._restricted is None or self._restricted - self._seen or has_new_rules:
            await self._run(restrict, is_urgent=True)
        self._restricted = self._seen

    async def _ingest(self) -> Report:
        """It may take hours, so the looks go on meanwhile, for restrictions."""
        task = asyncio.create_task(self._run(ingest_changes if self._in_child else _ingest_here))
        try:
            while not (await asyncio.wait([task], timeout=self._interval))[0]:
                if await self._is_at_rest(self._restricted):
                    await self._restrict()
            return task.result()
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _run(self, job: Job[T], *, is_urgent: bool = False) -> T:
        if self._in_child:
            return await apart(job, self._folder, self._database, is_urgent=is_urgent)
        return await job(self._folder, self._database)

    async def _tell(self, text: str) -> None:
        async with self._database.transaction() as connection:
            await save_problems(connection, [Problem(text=text, for_supervisors=True)], are_all=False)

    def _check_rules(self) -> None:
        """A corpus.toml that is lost or emptied by accident would open every new document to everyone."""
        has_rules = read_corpus(self._folder).access is not None
        if self._had_rules and not has_rules:
            raise SetupError("corpus.toml has lost its [access] table. Restore it, or restart to go on without one.")
        self._had_rules = has_rules


async def _ingest_here(folder: Path, database: Database) -> Report:
    return await ingest(folder, database, may_be_empty=True)

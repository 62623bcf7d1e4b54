"""One ingestion: read what changed, then replace the stored library in one transaction."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.documents.corpus import read_corpus
from engine.documents.folder import list_folder
from engine.documents.library import Library
from engine.documents.worker import Worker
from engine.errors import SetupError
from engine.ingest.build import build_library
from engine.ingest.files import read_files, reader_process
from engine.ingest.holding import carry_over
from engine.ingest.problems import problems_of
from engine.ingest.progress import Progress
from engine.ingest.report import Report
from engine.ingest.restricting import restricted
from engine.ingest.snapshots import snapshot
from engine.ingest.syncing import Syncing, is_syncing
from engine.recalls.reading.folder import fingerprints_of
from engine.search.embedding import embed_documents
from engine.store.database import Database
from engine.store.library import folder_state, load_library, other_documents, pack, replace_folder
from engine.store.problems import save_problems
from engine.store.readings import save_readings
from engine.store.restrictions import load_restrictions, save_restrictions


async def ingest(
    folder: Path,
    database: Database,
    progress: Progress | None = None,
    *,
    may_be_empty: bool = False,
    release: Sequence[str] = (),
    isolated: bool = False,
) -> Report:
    """Makes the database hold exactly this folder's documents, or raises SetupError and leaves it as it was.

    Files that match a pattern of `release` lose the restrictions that the folder no longer states. With
    `isolated`, readers run in a child process, and one that crashes or hangs costs only its file.
    """
    async with aclosing(reader_process()) as worker:
        attempt = partial(_attempt, Path(folder), database, progress or (lambda *_: None), may_be_empty, release)
        while True:
            # If another process stored something else meanwhile, ours may be the older view of the folder: look again.
            if report := await attempt(worker if isolated else None):
                return report


async def _attempt(
    folder: Path,
    database: Database,
    progress: Progress,
    may_be_empty: bool,
    release: Sequence[str],
    worker: Worker | None,
) -> Report | None:
    before, seen = await folder_state(database), await asyncio.to_thread(snapshot, folder)
    if is_syncing(folder):
        raise Syncing
    listing = await asyncio.to_thread(list_folder, folder)
    corpus = await asyncio.to_thread(read_corpus, folder)
    prints = await asyncio.to_thread(fingerprints_of, folder, listing.files)
    files = await read_files(folder, listing.files, database, progress, worker)
    readings, keys, fresh = files.readings, files.keys, files.fresh
    if is_syncing(folder) and await asyncio.to_thread(snapshot, folder) != seen:
        raise Syncing
    earlier, departed = await load_library(database), await load_restrictions(database)
    holding = await asyncio.to_thread(carry_over, earlier, departed, folder, corpus, listing, readings, release)
    library, report = await asyncio.to_thread(
        build_library, folder, corpus, listing, readings, before.withdrawals, holding.held, prints, earlier
    )
    if not report.documents and not may_be_empty:
        cause = next((f" {file}: {reason}." for file, reason in report.skipped.items()), "")
        raise SetupError(
            f"{folder} holds no readable document.{cause} Add files such as Markdown, HTML, PDF, DOCX or XLSX."
        )
    bodies = await asyncio.to_thread(lambda: {key: readings[file].model_dump_json() for file, key in fresh.items()})
    doubted = {doubt.file for doubt in library.doubts}
    problems = await asyncio.to_thread(lambda: list(problems_of(report, holding.rules, doubted)))
    await _embed(database, library, progress)
    if await asyncio.to_thread(snapshot, folder) != seen:
        # That may have taken long, and a restriction that was written meanwhile must not wait for the next one.
        library = await asyncio.to_thread(restricted, library, folder)
    packed = await asyncio.to_thread(pack, library)
    async with database.transaction() as connection:
        if not await replace_folder(connection, packed, before):
            return None
        await save_readings(connection, bodies, keep=set(keys.values()))
        await save_restrictions(connection, holding.departed)
        await save_problems(connection, problems)
    return replace(
        report,
        read=tuple(file for file in fresh if readings[file].sections),
        removed=tuple(sorted(before.withdrawals.keys() - readings.keys() - listing.refused.keys())),
        released=holding.released,
        changed=packed.fingerprint != before.fingerprint,
    )


async def _embed(database: Database, library: Library, progress: Progress) -> None:
    """Before the commit, so that a running service finds the vectors ready."""
    documents = [*library.documents, *await other_documents(database)]
    current = [document for document in documents if document.id.casefold() not in library.superseded]
    await embed_documents(database, current, lambda done, total: progress("Indexing passages", done, total))

"""One ingestion: read what changed, then replace the stored library in one transaction."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from engine.documents.corpus import read_corpus
from engine.documents.folder import list_folder, read_path
from engine.documents.library import Library
from engine.documents.reading import Reading
from engine.errors import SetupError
from engine.ingest.build import build_library
from engine.ingest.holding import carry_over
from engine.ingest.problems import problems_of
from engine.ingest.report import Report
from engine.recalls.reading.folder import fingerprints_of
from engine.search.embedding import embed_documents
from engine.store.database import Database
from engine.store.library import folder_state, load_library, other_documents, pack, replace_folder
from engine.store.problems import save_problems
from engine.store.readings import load_readings, save_readings
from engine.store.restrictions import load_restrictions, save_restrictions

# Called with the stage, how much of it is done, and how much there is. It may be called from any thread.
Progress = Callable[[str, int, int], None]


async def ingest(
    folder: Path,
    database: Database,
    progress: Progress | None = None,
    *,
    may_be_empty: bool = False,
    release: Sequence[str] = (),
) -> Report:
    """Makes the database hold exactly this folder's documents, or raises SetupError and leaves it as it was.

    Files that match a pattern of `release` lose the restrictions that the folder no longer states.
    """
    while True:
        # If another process stored something else meanwhile, ours may be the older view of the folder: look again.
        if report := await _attempt(Path(folder), database, progress or (lambda *_: None), may_be_empty, release):
            return report


async def _attempt(
    folder: Path, database: Database, progress: Progress, may_be_empty: bool, release: Sequence[str]
) -> Report | None:
    before = await folder_state(database)
    listing = await asyncio.to_thread(list_folder, folder)
    corpus = await asyncio.to_thread(read_corpus, folder)
    prints = await asyncio.to_thread(fingerprints_of, folder, listing.files)
    stored = await load_readings(database)
    known = frozenset(stored)
    readings: dict[str, Reading] = {}
    keys: dict[str, str] = {}
    for done, file in enumerate(listing.files):
        progress("Reading files", done, len(listing.files))
        key, reading = await asyncio.to_thread(read_path, folder, file, known)
        readings[file] = reading or await asyncio.to_thread(Reading.model_validate_json, stored[str(key)])
        if key:
            keys[file] = key
    progress("Reading files", len(listing.files), len(listing.files))
    earlier, departed = await load_library(database), await load_restrictions(database)
    holding = await asyncio.to_thread(carry_over, earlier, departed, folder, corpus, listing, readings, release)
    library, report = await asyncio.to_thread(
        build_library, folder, corpus, listing, readings, before.withdrawals, holding.held, prints, earlier
    )
    if not report.documents and not may_be_empty:
        cause = next((f" {file}: {reason}." for file, reason in report.skipped.items()), "")
        raise SetupError(
            f"{folder} holds no readable document.{cause} Add Markdown, text, HTML, PDF, DOCX, XLSX, CSV or TSV files."
        )
    fresh = {file: key for file, key in keys.items() if key not in known}
    bodies = await asyncio.to_thread(lambda: {key: readings[file].model_dump_json() for file, key in fresh.items()})
    packed = await asyncio.to_thread(pack, library)
    problems = await asyncio.to_thread(lambda: list(problems_of(report, holding.rules)))
    await _embed(database, library, progress)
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

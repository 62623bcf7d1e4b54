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
from engine.errors import SetupError
from engine.ingest.build import build_library
from engine.ingest.files import read_files, reader_process, take_scans
from engine.ingest.holding import carry_over
from engine.ingest.originals import originals_of, store_originals
from engine.ingest.problems import problems_of
from engine.ingest.progress import Progress
from engine.ingest.report import Report
from engine.ingest.restricting import restricted
from engine.ingest.scans import ScanJob, Scanner
from engine.ingest.snapshots import snapshot
from engine.ingest.syncing import Syncing, is_syncing
from engine.recalls.reading.folder import fingerprints_of
from engine.search.embedding import embed_documents
from engine.store.database import Database
from engine.store.library import folder_state, load_library, other_documents, pack, replace_folder
from engine.store.originals import keep_originals
from engine.store.problems import save_problems
from engine.store.readings import save_readings
from engine.store.restrictions import load_restrictions, save_restrictions
from engine.store.scanned_pages import keep_pages_of


async def ingest(
    folder: Path,
    database: Database,
    progress: Progress | None = None,
    *,
    may_be_empty: bool = False,
    release: Sequence[str] = (),
    isolated: bool = False,
    with_ocr: bool = True,
) -> Report:
    """Makes the database hold exactly this folder's documents, or raises SetupError and leaves it as it was.

    Files that match a pattern of `release` lose the restrictions that the folder no longer states. With
    `isolated`, readers run in a child process, and one that crashes or hangs costs only its file.

    Where scans are new, the folder's text is stored first, and stored again once OCR has read them. Without
    `with_ocr`, that is left to the next ingestion, unless there is no other text.
    """
    async with aclosing(reader_process()) as worker:
        scanner = Scanner(Path(folder), database, progress or (lambda *_: None), worker if isolated else None)
        report = Report()
        while True:
            seen = await asyncio.to_thread(snapshot, scanner.folder)
            stored, jobs = await _attempt(scanner, seen, may_be_empty, () if report.released else release)
            report = _after(report, stored, scanner.finished) if stored else report
            if stored and jobs and not with_ocr:
                return replace(report, awaits_ocr=True)
            if jobs:
                await scanner.run(jobs, partial(_has_changed, scanner.folder, seen))
            elif stored:
                return report


async def _has_changed(folder: Path, seen: object) -> bool:
    return await asyncio.to_thread(snapshot, folder) != seen


def _after(earlier: Report, report: Report, scanned: Sequence[str]) -> Report:
    """One report for all that was stored."""
    read = dict.fromkeys([*earlier.read, *report.read, *scanned])
    return replace(
        report,
        read=tuple(file for file in read if file not in report.skipped and file not in report.removed),
        removed=earlier.removed + report.removed,
        released=earlier.released + report.released,
        changed=earlier.changed or report.changed,
    )


async def _attempt(
    scanner: Scanner, seen: object, may_be_empty: bool, release: Sequence[str]
) -> tuple[Report | None, list[ScanJob]]:
    """The report, if the library was stored, and the files that await OCR."""
    folder, database, progress = scanner.folder, scanner.database, scanner.progress
    before = await folder_state(database)
    if is_syncing(folder):
        raise Syncing
    listing = await asyncio.to_thread(list_folder, folder)
    corpus = await asyncio.to_thread(read_corpus, folder)
    prints = await asyncio.to_thread(fingerprints_of, folder, listing.files)
    files = await read_files(folder, listing, database, progress, scanner.worker)
    prints |= await asyncio.to_thread(fingerprints_of, folder, files.readings.keys() - prints.keys())
    jobs = await take_scans(files, folder, corpus, listing.pictures, scanner.failures)
    readings = files.readings
    if is_syncing(folder) and await asyncio.to_thread(snapshot, folder) != seen:
        raise Syncing
    earlier, departed = await load_library(database), await load_restrictions(database)
    holding = await asyncio.to_thread(carry_over, earlier, departed, folder, corpus, listing, readings, release)
    library, report = await asyncio.to_thread(
        build_library, folder, corpus, listing, readings, before.withdrawals, holding.held, prints, earlier
    )
    if not report.documents and not may_be_empty:
        if jobs:
            return None, jobs
        cause = next((f" {file}: {reason}." for file, reason in report.skipped.items()), "")
        raise SetupError(
            f"{folder} holds no readable document.{cause} Add files such as Markdown, HTML, PDF, DOCX or XLSX."
        )
    doubted = {doubt.file for doubt in library.doubts}
    problems = await asyncio.to_thread(lambda: list(problems_of(report, holding.rules, doubted)))
    await _embed(database, library, progress)
    await store_originals(database, folder, library)
    if await asyncio.to_thread(snapshot, folder) != seen:
        # That may have taken long, and a restriction that was written meanwhile must not wait for the next one.
        library = await asyncio.to_thread(restricted, library, folder)
    packed = await asyncio.to_thread(pack, library)
    async with database.transaction() as connection:
        if not await replace_folder(connection, packed, before):
            # Another process stored something else meanwhile, so ours may be the older view of the folder.
            return None, []
        await save_readings(connection, files.bodies, keep={*files.keys.values(), *files.scanned.values()})
        if not jobs:
            # Until then, a file that was moved may need the pages that it had under its old name.
            await keep_pages_of(connection, files.scanned.keys())
        await keep_originals(connection, originals_of(library).keys())
        await save_restrictions(connection, holding.departed)
        await save_problems(connection, problems)
    return replace(
        report,
        read=tuple(file for file in files.fresh if readings[file].sections),
        removed=tuple(sorted(before.withdrawals.keys() - readings.keys() - listing.refused.keys())),
        released=holding.released,
        changed=packed.fingerprint != before.fingerprint,
    ), jobs


async def _embed(database: Database, library: Library, progress: Progress) -> None:
    """Before the commit, so that a running service finds the vectors ready."""
    documents = [*library.documents, *await other_documents(database)]
    current = [document for document in documents if document.id.casefold() not in library.superseded]
    await embed_documents(database, current, lambda done, total: progress("Indexing passages", done, total))

"""Ingestion holds up neither answers nor restrictions, and a bad reader costs one file."""

import asyncio
import os
import signal
from contextlib import aclosing

import pytest

from engine.documents.access import group_set
from engine.documents.worker import LOW_PRIORITY, Worker
from engine.ingest import files, ingest, run, snapshot
from engine.ingest.progress import as_lines
from engine.ingest.watch import Watcher
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from engine.store.library import load_library
from tests.support import readers
from tests.support.library import write_folder

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("keywords_alone")]

EVERYONE = group_set(["everyone"])
FILES = {"pump.md": "Prime the pump.", "costs.md": "The margin is 40%."}
RULES = '[access]\n"**" = "everyone"\n"board/**" = "directors"\n'
RESTRICTIONS = {
    "front matter": lambda folder: write_folder({"costs.md": "---\naccess: [sales]\n---\nThe margin is 40%."}, folder),
    "pattern": lambda folder: write_folder({"corpus.toml": f'{RULES}"costs.md" = "sales"'}, folder),
    "move": lambda folder: (folder / "costs.md").rename(folder / "board/costs.md"),
    "deletion": lambda folder: (folder / "costs.md").unlink(),
}


@pytest.fixture
def folder(tmp_path):
    return write_folder({**FILES, "corpus.toml": RULES, "board/plan.md": "Open a branch."}, tmp_path / "folder")


@pytest.fixture
async def database(tmp_path, folder):
    async with Database.open(str(tmp_path / "test.db")) as database:
        await ingest(folder, database)
        yield database


async def readable(database):
    return [d.file for d in (await load_library(database)).documents if d.access.allows(EVERYONE)]


async def test_a_reader_that_crashes_hangs_or_fills_the_memory_costs_its_file(folder, database, monkeypatch):
    monkeypatch.setattr(files, "read_file", readers.misbehave)
    monkeypatch.setattr(files, "_SECONDS_A_MEGABYTE", 0.5)
    write_folder({"crash.md": "x", "fill.md": "x", "hang.md": "x", "sound.md": "Fine."}, folder)
    report = await ingest(folder, database, isolated=True)
    assert await readable(database) == ["costs.md", "pump.md", "sound.md"]
    assert ["crashed" in report.skipped["crash.md"], "memory" in report.skipped["fill.md"]] == [True, True]
    assert "still being read" in report.skipped["hang.md"]
    assert [doubt.file for doubt in (await load_library(database)).doubts] == ["crash.md", "fill.md", "hang.md"]


async def test_a_worker_runs_at_low_priority_and_ends_with_its_caller():
    async with aclosing(Worker()) as worker:
        child = await worker.call(os.getpid)
        assert await worker.call(os.nice, 0) == min(os.nice(0) + LOW_PRIORITY, 19)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(worker.call(signal.pause), 0.05)
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)


async def test_the_watcher_ingests_in_a_child(folder, database, monkeypatch):
    watcher = Watcher(folder, database, snapshot(folder), in_child=True)
    monkeypatch.setattr(run, "read_files", None)
    write_folder({"belt.md": "Check the belt."}, folder)
    await watcher.look()
    await watcher.look()
    assert await readable(database) == ["belt.md", "costs.md", "pump.md"]


@pytest.mark.parametrize("way", RESTRICTIONS)
async def test_a_restriction_does_not_wait_for_an_ingestion_under_way(folder, database, monkeypatch, way):
    begun, may_end = asyncio.Event(), asyncio.Event()

    async def slowly(*_):
        begun.set()
        await may_end.wait()

    monkeypatch.setattr(run, "_embed", slowly)
    watcher = Watcher(folder, database, snapshot(folder), interval=0.01)
    write_folder({"belt.md": "Check the belt."}, folder)
    await watcher.look()
    looking = asyncio.create_task(watcher.look())
    await begun.wait()
    RESTRICTIONS[way](folder)
    async with asyncio.timeout(60):
        while await readable(database) != ["pump.md"]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    may_end.set()
    await looking
    assert await readable(database) == ["belt.md", "pump.md"]


async def test_a_new_file_that_is_restricted_while_it_is_read_is_never_open(folder, database, monkeypatch):
    async def meanwhile(*_):
        write_folder({"corpus.toml": f'{RULES}"wages.md" = "sales"'}, folder)

    monkeypatch.setattr(run, "_embed", meanwhile)
    await ingest(write_folder({"wages.md": "Pay rises in May."}, folder), database)
    assert await readable(database) == ["costs.md", "pump.md"]


async def served(view_cache):
    return [document.file for document in (await view_cache.ready_view(EVERYONE)).documents]


async def test_questions_go_on_while_new_text_is_indexed(folder, database):
    view_cache = ViewCache(database)
    await view_cache.renew()
    before = await view_cache.ready_view(EVERYONE)
    await ingest(write_folder({"belt.md": "Check the belt.", "pump.md": "Prime it twice."}, folder), database)
    assert await view_cache.ready_view(EVERYONE) is before
    await view_cache.renew()
    assert await served(view_cache) == ["belt.md", "costs.md", "pump.md"]


WITHDRAWALS = {
    **RESTRICTIONS,
    "successor": lambda folder: write_folder({"new.md": "---\nsupersedes: costs\n---\nIt is 30%."}, folder),
    "recall": lambda folder: write_folder({"r.md": "# Recall\n\nWe recall pump P-1, serials 100 to 199."}, folder),
    "unread file": lambda folder: write_folder({"letter.doc": "x"}, folder),
}


@pytest.mark.parametrize("way", WITHDRAWALS)
async def test_no_question_is_answered_from_before_a_withdrawal(folder, database, way):
    view_cache = ViewCache(database)
    await view_cache.renew()
    before = await view_cache.ready_view(EVERYONE)
    await ingest(write_folder({"belt.md": "Check the belt."}, folder), database)
    assert await view_cache.ready_view(EVERYONE) is before
    WITHDRAWALS[way](folder)
    await ingest(folder, database)
    assert await view_cache.ready_view(EVERYONE) is await view_cache.view(EVERYONE) is not before


def test_progress_gives_the_time_left():
    lines, times = [], iter([0, 0, 5, 30])
    show = as_lines(lines.append, lambda: next(times))
    for done in (0, 1, 10):
        show("Reading files", done, 110)
    assert lines == ["Reading files: 10 of 110, about 5 min left"]

"""Documents, vectors and conversations, on both databases."""

import asyncio
from dataclasses import replace

from engine.documents.access import NO_ONE
from engine.ingest import ingest
from engine.store.database import Database
from engine.store.library import close_folder, library_generation, load_library
from engine.store.readings import load_readings
from engine.store.vectors import delete_vectors, load_vectors, save_vectors
from tests.support.history import FILES, KEPT, PENDING, tables_holding
from tests.support.library import DEALER, write_folder
from tests.support.talk import talking


async def test_the_sample_library_comes_back_as_it_was_read_and_is_not_written_twice(db, dealer_library):
    await ingest(DEALER, db)
    assert replace(await load_library(db), ingested=None) == replace(dealer_library, ingested=None)
    assert not (await ingest(DEALER, db)).changed
    assert await library_generation(db) == 1


async def test_a_deleted_file_leaves_no_text_and_a_kept_answer_stays(used, tmp_path):
    # A stored reply keeps the passages that it offered, until retention removes it.
    assert await tables_holding(used, "62 W") - {"replies"} == {"documents", "readings"}
    async with talking(used, folder=tmp_path / "docs") as talk:
        await talk.add({name: text for name, text in FILES.items() if name != "cp-200.md"})
        assert "RAL 9016" in (await talk(KEPT)).text
    assert await tables_holding(used, "62 W") <= {"replies"}


async def test_a_closed_folder_is_for_no_one_until_the_next_ingestion(db, tmp_path):
    await ingest(folder := write_folder(FILES, tmp_path / "docs"), db)
    opened = await load_library(db)
    await close_folder(db)
    assert {document.access for document in (await load_library(db)).documents} == {NO_ONE}
    await ingest(folder, db)
    assert (await load_library(db)).documents == opened.documents


async def test_of_two_different_folders_ingested_at_once_one_stands_whole(db, location, tmp_path):
    folders = [write_folder({f"{side}{n}.md": f"# {side}\n\n{n}" for n in range(5)}, tmp_path / side) for side in "ab"]
    async with Database.open(location) as other:
        await asyncio.gather(ingest(folders[0], db), ingest(folders[1], other))
    assert [document.title for document in (await load_library(db)).documents] in (["a"] * 5, ["b"] * 5)
    assert len(await load_readings(db)) == 5


async def test_vectors_saved_by_two_at_once_come_back_byte_for_byte(db, location):
    vectors = {f"{number:04}": bytes([0, 255, number % 256]) for number in range(2500)}
    async with Database.open(location) as other:
        await asyncio.gather(save_vectors(db, vectors), save_vectors(other, dict(reversed(vectors.items()))))
    assert await load_vectors(db) == vectors
    await delete_vectors(db, vectors.keys() - {"0007"})
    assert await load_vectors(db) == {"0007": vectors["0007"]}


async def test_another_process_settles_a_pending_question_in_its_own_thread_alone(used):
    async with talking(used) as one, talking(used) as other:
        assert (await one(PENDING)).status == "clarify"
        assert "42" not in (await other("Birch", thread="elsewhere")).text
        assert "42" in (await other("Birch")).text

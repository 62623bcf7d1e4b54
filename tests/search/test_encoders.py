from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.ingest import ingest
from engine.search import vector_cache
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from engine.store.vectors import load_vectors
from tests.support.library import write_folder

EVERYONE = frozenset(["everyone"])
FILES = {"a.md": "# Tank\n\nThe tank holds 30 litres.", "b.md": "# Door\n\nThe door spring is blue."}


def test_a_vector_does_not_depend_on_its_batch(real_encoders):
    alone = real_encoders.embed_passages(["Short."])[0]
    assert (real_encoders.embed_passages(["A much longer passage. " * 20, "Short."])[1] == alone).all()


async def test_only_new_text_is_embedded_and_old_text_is_gone(real_encoders, database, tmp_path, monkeypatch):
    embedded, embed = [], real_encoders.embed_passages
    monkeypatch.setattr(real_encoders, "embed_passages", lambda texts: embedded.extend(texts) or embed(texts))
    folder, view_cache = write_folder(FILES, tmp_path / "docs"), ViewCache(database)
    await ingest(folder, database)
    assert (await view_cache.view(EVERYONE)).knows_word("blue")
    await ingest(write_folder({"b.md": "# Door\n\nThe door spring is red."}, folder), database)
    assert not (await view_cache.view(EVERYONE)).knows_word("blue")
    await ViewCache(database).view(EVERYONE)
    assert [text.split()[-1] for text in embedded] == ["litres.", "blue.", "red."]
    assert len(await load_vectors(database)) == 2


async def test_the_samples_vectors_outlive_their_database(real_encoders, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_cache, "cache_folder", lambda: tmp_path)
    folder, stored = write_folder(FILES, tmp_path / "docs"), []
    for name in ("first.db", "second.db"):
        async with Database.open(str(tmp_path / name)) as database, vector_cache.sample_vectors(database):
            stored.append(len(await load_vectors(database)))
            await ingest(folder, database)
    assert stored == [0, 2]


async def test_one_view_serves_many_threads(real_encoders, database, tmp_path):
    await ingest(write_folder(FILES, tmp_path / "docs"), database)
    view = await ViewCache(database).view(EVERYONE)
    questions = [f"{words} {n}" for n in range(6) for words in ("tank volume", "spring colour")]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(view.search, questions))
    assert [hits[0].document.file for hits in found] == ["a.md", "b.md"] * 6


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("how heavy", "Data: Mass · 12 kg", "Lifting: Heavy parts need two people."),
        ("chain lube | how often", "Chain: Oil it every 200 km.", "Chain: Lube it with chain oil, never grease."),
    ],
)
def test_the_reranker_knows_a_technicians_words(real_encoders, question, right, wrong):
    """The published model prefers the wrong one of each pair."""
    answering, beside = real_encoders.rerank(question, [right, wrong])
    assert answering > beside + 1

import shutil
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest

from engine.ingest import ingest
from engine.search import models, vector_cache
from engine.search.shelf import Shelf
from engine.store.database import Database
from engine.store.vectors import load_vectors
from tests.support.library import write_folder

EVERYONE = frozenset(["everyone"])
FILES = {"a.md": "# Tank\n\nThe tank holds 30 litres.", "b.md": "# Door\n\nThe door spring is blue."}


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """An empty cache, and a hub that cannot be reached."""

    def refuse(*arguments, **options):
        raise OSError("no route to the hub")

    monkeypatch.delenv("SHOPTALK_ENCODERS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)


@pytest.fixture
def downloaded(real_encoders, tmp_path):
    """A folder with both models as the hub has them."""
    for model in (models.EMBEDDER, models.RERANKER):
        source = huggingface_hub.snapshot_download(model, allow_patterns=models.FILES)
        shutil.copytree(source, tmp_path / "models" / model.rpartition("/")[2])
    return tmp_path / "models"


async def test_with_no_hub_it_warns_once_and_goes_on_with_keywords(offline, database, tmp_path, caplog):
    await ingest(write_folder(FILES, tmp_path / "docs"), database)
    view = await Shelf(database).view(EVERYONE)
    assert view.search("tank")[0].document.file == "a.md"
    assert caplog.text.count("KEYWORDS ALONE") == 1
    assert "no route to the hub" in caplog.text


def test_a_folder_that_lacks_a_file_is_named(offline, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("SHOPTALK_ENCODERS", str(tmp_path))
    assert models.load_encoders() is None
    assert "e5-small-v2 lacks config.json" in caplog.text


def test_a_folder_and_then_the_cache_need_no_hub(downloaded, offline, monkeypatch, tmp_path):
    monkeypatch.setenv("SHOPTALK_ENCODERS", str(downloaded))
    passages = ["The tank holds 30 litres of water.", "The door spring is blue."]
    right, wrong = models.load_encoders().rerank("how much water does the tank hold", passages)
    assert right > 5 > -5 > wrong

    for converted in (tmp_path / "cache/shoptalk/encoders").iterdir():
        converted.rename(converted.with_name(converted.name.rpartition("-")[0]))
    monkeypatch.delenv("SHOPTALK_ENCODERS")
    assert models.load_encoders().rerank("how much water does the tank hold", passages) == [right, wrong]


def test_a_vector_does_not_depend_on_its_batch(real_encoders):
    alone = real_encoders.embed_passages(["Short."])[0]
    assert (real_encoders.embed_passages(["A much longer passage. " * 20, "Short."])[1] == alone).all()


async def test_only_new_text_is_embedded_and_old_text_is_gone(real_encoders, database, tmp_path, monkeypatch):
    embedded, embed = [], real_encoders.embed_passages
    monkeypatch.setattr(real_encoders, "embed_passages", lambda texts: embedded.extend(texts) or embed(texts))
    folder, shelf = write_folder(FILES, tmp_path / "docs"), Shelf(database)
    await ingest(folder, database)
    assert (await shelf.view(EVERYONE)).knows_word("blue")
    await ingest(write_folder({"b.md": "# Door\n\nThe door spring is red."}, folder), database)
    assert not (await shelf.view(EVERYONE)).knows_word("blue")
    await Shelf(database).view(EVERYONE)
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
    view = await Shelf(database).view(EVERYONE)
    questions = [f"{words} {n}" for n in range(6) for words in ("tank volume", "spring colour")]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(view.search, questions))
    assert [hits[0].document.file for hits in found] == ["a.md", "b.md"] * 6

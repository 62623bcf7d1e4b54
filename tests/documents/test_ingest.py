import asyncio
import shutil

import pytest

from engine.documents.access import group_set
from engine.errors import SetupError
from engine.ingest import ingest
from engine.ingest.watch import Watcher, snapshot
from engine.store.database import Database
from engine.store.library import library_generation, load_library, put_document
from engine.store.readings import load_readings
from tests.support.library import make_library, read_folder, write_folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPTALK_ENCODERS", "off")
    return write_folder({"old.md": "alpha", "new.md": "---\nsupersedes: old\n---\nbeta"}, tmp_path / "docs")


async def readable(database):
    library = await load_library(database)
    current = (d for d in library.documents if d.id not in library.superseded)
    return [d.file for d in current if d.access.allows(group_set(["everyone"]))]


async def test_only_changes_are_read_and_deleted_text_is_gone(folder, database):
    await ingest(folder, database)
    assert ((await ingest(folder, database)).read, await library_generation(database)) == ((), 1)
    (folder / "new.md").unlink()
    (folder / "old.md").rename(folder / "moved.md")
    assert (await ingest(folder, database)).removed == ("new.md", "old.md")
    assert await readable(database) == ["moved.md"]
    assert "beta" not in str(await load_readings(database))
    write_folder({"corpus.toml": '[access]\n"**" = "staff"'}, folder)
    assert ((await ingest(folder, database)).read, await readable(database)) == ((), [])


@pytest.mark.parametrize("broken", [b"\0\0\0", "---\ntitle: a: b\n---\nbeta"])
async def test_a_document_stays_withdrawn_while_its_successor_is_unreadable(folder, database, broken):
    await ingest(folder, database)
    await ingest(write_folder({"new.md": broken}, folder), database)
    assert (await readable(database), (await load_library(database)).unread_files) == ([], ("new.md",))


async def test_two_ingestions_at_once_store_once_and_spare_other_documents(folder, database, tmp_path):
    async with database.transaction() as connection:
        await put_document(connection, make_library({"kept.md": "x"}, tmp_path / "k").documents[0], "review")
    async with Database.open(str(tmp_path / "test.db")) as second:
        await asyncio.gather(ingest(folder, database), ingest(folder, second))
    assert (await library_generation(database), await readable(database)) == (2, ["kept.md", "new.md"])


async def test_the_watcher_closes_the_folder_after_a_bad_edit_and_recovers(folder, database):
    watcher = Watcher(folder, database)

    async def after(_change):
        await watcher.look()
        await watcher.look()
        return await readable(database)

    assert await after(None) == ["new.md"]
    assert await after(write_folder({"corpus.toml": "[access"}, folder)) == []
    assert await after((folder / "corpus.toml").unlink()) == ["new.md"]
    assert await after(write_folder({"corpus.toml": '[access]\n"**" = "everyone"'}, folder)) == ["new.md"]
    assert await after(write_folder({"corpus.toml": ""}, folder)) == []
    assert await after(write_folder({"corpus.toml": '[access]\n"**" = "everyone"'}, folder)) == ["new.md"]
    assert await after(shutil.rmtree(folder)) == []


async def test_the_watcher_reads_a_folder_again_only_once_it_differs_from_what_was_ingested(folder, database):
    # Nothing was really ingested, so any reading shows in the database.
    watcher = Watcher(folder, database, snapshot(folder))
    await watcher.look()
    await watcher.look()
    assert await readable(database) == []
    write_folder({"later.md": "x"}, folder)
    await watcher.look()
    await watcher.look()
    assert await readable(database) == ["later.md", "new.md"]


@pytest.mark.parametrize(
    "front",
    [
        "---\naccess: [a\n---",
        "---\naccess: a",
        "---\naccess:\n---",
        "---\naccess: a\naccess: everyone\n---",
        "x\n---\naccess: a\n---",
    ],
)
def test_unclear_front_matter_is_for_no_one(tmp_path, front):
    library, report = read_folder(write_folder({"a.md": f"{front}\ntext"}, tmp_path))
    assert not library.documents[0].access.allows(group_set(["everyone", "a"]))
    assert list(report.for_no_one) == ["a.md"]


def test_a_misspelt_table_names_the_fix(tmp_path):
    with pytest.raises(SetupError, match="Did you mean `access`"):
        make_library({"corpus.toml": '[acess]\n"**" = ["a"]'}, tmp_path)


@pytest.mark.parametrize(("line", "fix"), [('"**" =\xa0["a"]', "no-break space"), ("“**” = [“a”]", "straight quot")])
def test_a_look_alike_in_a_toml_file_is_named(tmp_path, line, fix):
    with pytest.raises(SetupError, match=f"line 2.*{fix}"):
        make_library({"corpus.toml": f"[access]\n{line}\n"}, tmp_path)


def test_ids_are_unique_products_have_one_spelling_and_links_are_not_followed(tmp_path):
    same = "---\nid: X\nproducts: p1\n---\nx"
    files = {"a/m.md": "x", "b/m.md": "x", "c.md": same, "d.md": same, "bad.pdf": "x", "corpus.toml": "[products.P-1]"}
    folder = write_folder(files, tmp_path / "docs")
    (folder / "out.md").symlink_to(write_folder({"secret.md": "x"}, tmp_path) / "secret.md")
    library, report = read_folder(folder)
    assert [(d.id, d.products) for d in library.documents] == [
        ("a/m", ()),
        ("b/m", ()),
        ("X", ("P-1",)),
        ("X (d.md)", ("P-1",)),
    ]
    assert list(report.skipped) == ["bad.pdf", "out.md"]


@pytest.mark.parametrize(
    ("others", "withdrawn"),
    [
        (["a/old.md", "b/old.md"], ["a/old.md"]),
        (["a/old.md", "old.md"], ["a/old.md"]),
        (["a/archive/old.md", "b/old.md"], ["a/archive/old.md"]),
        (["b/old.md", "c/old.md"], ["b/old.md", "c/old.md"]),
    ],
)
def test_a_name_that_several_files_have_withdraws_the_nearest(tmp_path, others, withdrawn):
    files = dict.fromkeys(others, "x") | {"a/new.md": "---\nsupersedes: old\n---\nx"}
    library, report = read_folder(write_folder(files, tmp_path))
    assert [d.file for d in library.documents if d.id in library.superseded] == withdrawn
    assert ("withdraws all of" in str(report.warnings)) == (len(withdrawn) > 1)


@pytest.mark.parametrize("sheet", [{"BP-36-2.md": "It weighs 3 kg."}, {"a.md": "---\nid: BP-36-2\n---\nIt is grey."}])
def test_a_document_that_goes_by_a_parts_number_does_not_hide_its_recall(tmp_path, sheet):
    notice = "# Safety recall: pack BP-36-2\n\nWe are recalling pack BP-36-2, serial numbers 2509-0001 to 2509-0800."
    assert [n.subjects for n in make_library({"notice.md": notice} | sheet, tmp_path).notices] == [("BP-36-2",)]

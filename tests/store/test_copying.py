import asyncio
import stat

import pytest

from engine.errors import SetupError
from engine.store.copying import NUMBERS_SKIPPED_BY_A_BACKUP, back_up, copy_database
from engine.store.database import Database
from engine.store.inbox import receive
from engine.store.migrate import migrate
from engine.store.outbox import enqueue
from engine.store.tables import reviews
from engine.store.vectors import save_vectors
from tests.support.command import complaint, run_shoptalk, shoptalk
from tests.support.desk import opened
from tests.support.history import all_rows, go_on_working, open_workshop

pytestmark = pytest.mark.slow


async def next_review(location, key="next"):
    async with Database.open(str(location)) as database:
        return (await opened(database, key=key)).id


async def test_a_copy_holds_every_row_of_every_table(history, used):
    rows = await all_rows(history / "history.db")
    assert [name for name in rows if not rows[name]] == []
    assert await all_rows(used) == rows


async def test_work_goes_on_in_a_restored_backup(history, used, tmp_path):
    backup, restored = tmp_path / "backup.db", tmp_path / "restored.db"
    assert "Wrote" in (await run_shoptalk("backup", backup, "--db", used)).stdout
    content = backup.read_bytes()
    assert "Copied" in (await run_shoptalk("copy", backup, restored)).stdout
    assert (backup.read_bytes(), stat.S_IMODE(backup.stat().st_mode)) == (content, 0o600)
    assert await all_rows(restored) == await all_rows(used)
    async with open_workshop(restored, history / "workspace.json") as shop:
        await go_on_working(shop)


async def test_work_goes_on_in_a_copy(history, used):
    async with open_workshop(used, history / "workspace.json") as shop:
        await go_on_working(shop)


async def test_a_deleted_reviews_number_is_not_used_again_in_a_copy_or_in_the_copys_copy(database, location, tmp_path):
    await opened(database)
    async with database.transaction() as connection:
        await connection.execute(reviews.delete())
    copy = location.replace("test.db", "copy.db")
    await copy_database(database.name, copy)
    await copy_database(copy, str(tmp_path / "back.db"))
    assert [await next_review(each) for each in (copy, tmp_path / "back.db")] == [2, 2]


async def test_a_restored_backup_reuses_no_number_that_was_given_out_since(used, tmp_path):
    await back_up(used, tmp_path / "backup.db")
    since = await next_review(used)
    await copy_database(str(tmp_path / "backup.db"), str(tmp_path / "restored.db"))
    assert await next_review(tmp_path / "restored.db") == since + NUMBERS_SKIPPED_BY_A_BACKUP


async def test_a_backup_of_a_database_in_use_is_one_moment_of_it(db, location, tmp_path):
    await save_vectors(db, {str(number): b"\0\xff" for number in range(1200)})
    backing_up = asyncio.create_task(back_up(location, tmp_path / "backup.db"))
    written = 0
    while not backing_up.done():
        await receive(db, "message", "lane", {}, key=str(written), person="", sent=0)
        async with db.transaction() as connection:
            await enqueue(connection, "reply", "lane", {}, str(written))
        written += 1
    await backing_up
    rows = await all_rows(tmp_path / "backup.db")
    assert len(rows["vectors"]) == 1200
    assert len(rows["inbox"]) - len(rows["outbox"]) in (0, 1)
    assert len(rows["outbox"]) < written


async def test_an_older_releases_backup_is_restored_without_being_changed(location, tmp_path):
    async with Database.as_found(str(old := tmp_path / "old.db")) as database:
        async with database.transaction() as connection:
            await connection.run_sync(migrate, "old", "0002")
        await save_vectors(database, {"a": b"1"})
    content = old.read_bytes()
    await copy_database(str(old), location)
    assert (await all_rows(location))["vectors"] == [{"digest": "a", "vector": b"1"}]
    with pytest.raises(SetupError, match="already holds data"):
        await copy_database(location, str(old))
    assert old.read_bytes() == content


async def test_a_target_that_holds_data_is_left_as_it_is(used, database, tmp_path):
    before = await all_rows(used)
    for source in (used, database.name):
        with pytest.raises(SetupError, match="already holds data"):
            await copy_database(source, used)
    assert await all_rows(used) == before


async def test_a_copy_that_fails_keeps_nothing_and_can_be_run_again(history, location, monkeypatch):
    async def fail(*_):
        raise ZeroDivisionError

    source = str(history / "history.db")
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr("engine.store.copying._count_on_from", fail)
        await copy_database(source, location)
    assert await copy_database(source, location) == sum(map(len, (await all_rows(source)).values()))


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["backup", "{tmp}/taken", "--db", "{db}"], "Name a new file"),
        (["backup", "{tmp}/no/folder.db", "--db", "{db}"], "Cannot write"),
        (["backup", "{tmp}/new.db", "--db", "{tmp}/missing.db"], "There is no database"),
        (["copy", "{db}", "{tmp}/taken"], "not a database"),
    ],
)
def test_a_mistake_gives_one_line_and_changes_no_file(history, tmp_path, arguments, fix):
    (taken := tmp_path / "taken").write_text("Yesterday's notes.")
    assert fix in complaint(shoptalk(*(each.format(tmp=tmp_path, db=history / "history.db") for each in arguments)))
    assert (list(tmp_path.iterdir()), taken.read_text()) == ([taken], "Yesterday's notes.")

import asyncio
import sqlite3
import stat
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from engine.errors import SetupError
from engine.store.database import Database
from engine.store.library import load_library
from engine.store.migrate import migrate
from engine.store.tables import metadata
from tests.support.command import complaint, run_shoptalk, shoptalk
from tests.support.history import FILES, all_rows
from tests.support.library import read_folder, write_folder
from tests.support.postgres import postgres_database

pytestmark = pytest.mark.slow


async def table_names(database):
    async with database.reading() as connection:
        return set(await connection.run_sync(lambda sync: sa.inspect(sync).get_table_names()))


async def test_migrations_build_exactly_the_declared_tables(db):
    async with db.reading() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert differences == []


async def test_a_migration_that_fails_leaves_the_older_tables_as_they_were(location):
    async with Database.as_found(location) as database:
        async with database.transaction() as connection:
            await connection.run_sync(migrate, location, "0002")
            await connection.exec_driver_sql("CREATE TABLE actions (in_the_way TEXT)")
        before = await table_names(database)
        with pytest.raises(SetupError, match="already exists"):
            async with Database.open(location):
                pass
        assert await table_names(database) == before
        async with database.transaction() as connection:
            await connection.exec_driver_sql("DROP TABLE actions")
    async with Database.open(location) as database:
        assert await table_names(database) > {table.name for table in metadata.sorted_tables}


async def test_processes_that_start_together_on_an_empty_database_all_succeed(location, tmp_path):
    folder = write_folder(FILES, tmp_path / "docs")
    results = await asyncio.gather(*(run_shoptalk("ingest", folder, "--db", location) for _ in range(2)))
    assert [result.returncode for result in results] == [0, 0], [result.stderr for result in results]
    async with Database.open(location) as database:
        assert (await load_library(database)).documents == read_folder(folder)[0].documents


async def test_connections_that_migrate_in_the_same_instant_all_succeed(location):
    async def start():
        async with Database.open(location) as database:
            return await table_names(database)

    first, *others = await asyncio.gather(*(start() for _ in range(5)))
    assert others == [first] * 4


async def test_a_newer_releases_database_is_refused_with_every_row_as_it_was(used):
    before = await all_rows(used)
    async with Database.open(used) as database:
        async with database.transaction() as connection:
            revision = await connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
            await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        with pytest.raises(SetupError, match="newer shoptalk"):
            async with Database.open(used):
                pass
        async with database.transaction() as connection:
            await connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = '{revision}'")
    assert await all_rows(used) == before


def sqlite_script(script):
    def write(file):
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(script)

    return write


VERSIONED = "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('{}');"
NEWER = VERSIONED.format("9999") + "CREATE TABLE library (id); CREATE TABLE documents (id);"


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (sqlite_script(NEWER), "newer shoptalk"),
        (sqlite_script("PRAGMA journal_mode=WAL;" + NEWER), "newer shoptalk"),
        (sqlite_script("CREATE TABLE invoices (total)"), "not a shoptalk database"),
        (sqlite_script(VERSIONED.format("0001")), "not a shoptalk database"),
        (lambda file: file.write_text("These are only some notes.\n" * 10), "not a database"),
        (lambda file: file.write_text("x"), "not a database"),
    ],
)
async def test_a_file_that_is_not_this_releases_is_refused_byte_for_byte_untouched(tmp_path, write, cause):
    write(file := tmp_path / "other.db")
    before = file.read_bytes()
    with pytest.raises(SetupError, match=cause):
        async with Database.open(str(file)):
            pass
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])


async def test_another_programs_postgresql_database_is_refused():
    async with postgres_database() as url, Database.as_found(url) as database:
        async with database.transaction() as connection:
            await connection.exec_driver_sql("CREATE TABLE invoices (total INT)")
        assert "not a shoptalk database" in complaint(await run_shoptalk("report", "--db", url))
        assert await table_names(database) == {"invoices"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"password": "wrong-s3cret"}, "password authentication failed"),
        ({"database": "missing"}, "does not exist"),
        ({"query": {"sslmode": "require"}}, "SSL"),
        ({"query": {"sslmode": "sometimes"}}, "sslmode"),
        ({"query": {"colour": "red"}}, "colour"),
    ],
)
async def test_a_wrong_postgresql_url_names_the_cause_and_not_the_password(change, cause):
    async with postgres_database() as url:
        wrong = sa.make_url(url).set(**change)
        with pytest.raises(SetupError, match=cause) as refusal:
            async with Database.open(wrong.render_as_string(hide_password=False)):
                pass
        assert wrong.password not in str(refusal.value)


async def test_a_url_may_carry_libpqs_options():
    async with (
        postgres_database() as url,
        Database.open(f"{url}?sslmode=disable&application_name=bench") as database,
        database.reading() as connection,
    ):
        assert await connection.scalar(sa.text("SHOW application_name")) == "bench"


@pytest.mark.parametrize("nowhere", ["", ":memory:", "sqlite://"])
async def test_a_database_that_would_not_last_is_refused(nowhere):
    with pytest.raises(SetupError, match="names no file"):
        async with Database.open(nowhere):
            pass


async def test_a_new_file_is_its_owners_alone(database, tmp_path):
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("test.db*")} == {0o600}


def test_a_damaged_file_gives_one_line(history, tmp_path):
    content = (history / "history.db").read_bytes()
    (cut := tmp_path / "cut.db").write_bytes(content[: len(content) // 2])
    assert "malformed" in complaint(shoptalk("backup", tmp_path / "backup.db", "--db", cut))
    assert not (tmp_path / "backup.db").exists()

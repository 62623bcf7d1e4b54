import asyncio
import sqlite3

import pytest
import sqlalchemy as sa

from bot.cli.doctor.run import examine
from engine.errors import SetupError
from engine.store.database import Database
from tests.support.postgres import postgres_database


async def test_an_old_sqlite_is_refused_by_name_before_a_file_is_made(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(SetupError, match=r"SQLite 3\.34\.1, and shoptalk needs 3\.35"):
        async with Database.open(str(tmp_path / "new.db")):
            pass
    assert not list(tmp_path.iterdir())


async def test_the_doctor_names_an_old_sqlite(monkeypatch, dealer_db):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    finding = await anext(found async for found in examine(dealer_db, None, None) if found.subject == "database")
    assert finding.level == "fault"
    assert "SQLite 3.31.1" in finding.text


@pytest.mark.parametrize(
    "parameters",
    [
        "connect_timeout=5",
        "connect_timeout=0&channel_binding=prefer&sslmode=prefer",
        "channel_binding=disable&gssencmode=disable&keepalives=1&keepalives_idle=30",
        "options=-c%20statement_timeout%3D9000&target_session_attrs=read-write",
    ],
)
async def test_libpqs_parameters_work(parameters):
    async with (
        postgres_database() as url,
        Database.open(f"{url}?{parameters}&application_name=shop") as database,
        database.reading() as connection,
    ):
        assert await connection.scalar(sa.text("SHOW application_name")) == "shop"


@pytest.mark.parametrize("parameter", ["channel_binding=require", "gssencmode=require", "connect_timeout=soon", "pg=1"])
async def test_what_cannot_be_honoured_is_refused_by_name(parameter):
    async with postgres_database() as url:
        with pytest.raises(SetupError, match=rf"\b{parameter.partition('=')[0]}\b"):
            async with Database.open(f"{url}?{parameter}"):
                pass


async def test_connect_timeout_ends_the_wait_for_a_silent_server():
    callers = []
    async with await asyncio.start_server(lambda _, writer: callers.append(writer), "127.0.0.1") as server:
        url = f"postgresql://shop@127.0.0.1:{server.sockets[0].getsockname()[1]}/shop?connect_timeout=1"
        with pytest.raises(SetupError, match="did not answer in time"):
            async with asyncio.timeout(9), Database.open(url):
                pass
        for caller in callers:
            caller.close()

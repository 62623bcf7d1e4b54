"""What may wait, for a lock or for the disk, never runs on the event loop."""

import asyncio
import sqlite3
import threading

import pytest
import sqlalchemy as sa

from engine.store import chat


async def test_only_brief_statements_run_on_the_event_loop(database):
    ran = {}

    async def traced(opening):
        async with opening as connection:
            driver = (await connection.get_raw_connection()).driver_connection
            await driver.set_trace_callback(lambda sql: ran.update({sql: threading.current_thread()}))
            ran.clear()
            await connection.execute(sa.text("SELECT 1"))
        return {sql for sql, thread in ran.items() if thread is threading.current_thread()}

    assert await traced(database.glance()) == {"SELECT 1"}
    assert await traced(database.transaction(brief=True)) == {"SELECT 1"}
    assert "COMMIT" in ran
    assert not await traced(database.transaction())
    assert not await traced(database.reading())


async def test_the_loop_goes_on_while_another_process_holds_the_lock(database):
    async def write():
        async with database.transaction(brief=True) as connection:
            await chat.save_value(connection, "name", 1)

    other = sqlite3.connect(database.name, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    writing = asyncio.create_task(write())
    await asyncio.sleep(0.1)
    async with database.glance() as connection:
        assert await chat.load_value(connection, "name") is None
    other.close()
    await writing
    async with database.glance() as connection:
        assert await chat.load_value(connection, "name") == 1


async def test_a_brief_transaction_that_fails_leaves_nothing(database):
    async def write():
        async with database.transaction(brief=True) as connection:
            await chat.save_value(connection, "name", 1)
            raise KeyError

    with pytest.raises(KeyError):
        await write()
    async with database.glance() as connection:
        assert await chat.load_value(connection, "name") is None

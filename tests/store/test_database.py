"""The two ways of writing rows that the whole store shares."""

import sqlalchemy as sa

from engine.store.database import keep_only, put
from engine.store.tables import readings


async def test_only_the_first_to_put_a_row_is_told_that_it_was_written(db):
    async with db.transaction() as connection:
        written = [await put(connection, readings, {"key": "a", "body": body}, replace=False) for body in "xy"]
        assert (written, await connection.scalar(sa.select(readings.c.body))) == ([True, False], "x")


async def test_several_rows_are_put_at_once_and_the_unwanted_ones_deleted(db):
    async with db.transaction() as connection:
        await put(connection, readings)
        for body in "xy":
            await put(connection, readings, *({"key": key, "body": body} for key in "abc"))
        assert await keep_only(connection, readings.c.key, {"b", "d"}) == {"a", "b", "c"}
        assert (await connection.execute(sa.select(readings))).all() == [("b", "y")]

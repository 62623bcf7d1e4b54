"""Deletes what is older than the retention period, unless someone still waits on it or it is a lasting record."""

import time

import sqlalchemy as sa

from engine.actions.action import SETTLED
from engine.desk.report import DAY
from engine.desk.review import UNFINISHED
from engine.store.copies import withdraw_copies
from engine.store.database import Database
from engine.store.tables import (
    actions,
    chat_changes,
    chat_posts,
    chat_questions,
    chat_threads,
    conversations,
    feedback,
    inbox,
    kept_answers,
    outbox,
    replies,
    review_events,
    reviews,
)

# The first run may find years of rows, and no acknowledgement can be stored while SQLite deletes.
_BATCH = 1000


async def forget_older_than(database: Database, days: int) -> int:
    """Gives the number of rows deleted. Actions, recall checks, kept answers and undelivered messages all stay."""
    before = time.time() - days * DAY
    # Open work may lead back to any of a person's replies and threads, so these wait until it is over.
    waiting = sa.union(
        sa.select(reviews.c.person).where(reviews.c.state.in_(UNFINISHED)),
        sa.select(actions.c.person).where(actions.c.state.not_in(SETTLED)),
        *(sa.select(queue.c.person).where(queue.c.state == "open") for queue in (inbox, outbox)),
    )
    ages = [table.c.created for table in (replies, feedback, chat_threads, chat_questions, chat_posts)]
    old: dict[sa.Table, sa.ColumnElement[bool]] = {
        age.table: (age < before) & age.table.c.person.not_in(waiting)
        for age in (*ages, conversations.c.updated, reviews.c.changed)
    }
    old[reviews] &= reviews.c.id.not_in(sa.select(kept_answers.c.review).where(kept_answers.c.state != "retired"))
    old[review_events] = ~sa.exists().where(reviews.c.id == review_events.c.review)
    old[chat_changes] = chat_changes.c.created < before
    # A job that failed keeps its text. One that is done does not.
    old |= {queue: (queue.c.state == "failed") & (queue.c.created < before) for queue in (inbox, outbox)}
    async with database.transaction() as connection:
        await withdraw_copies(connection, old[chat_posts])
    return sum([await _delete(database, table, condition) for table, condition in old.items()])


async def _delete(database: Database, table: sa.Table, condition: sa.ColumnElement[bool]) -> int:
    # The lock passes over a row that another machine is bringing back into use.
    some = sa.select(*table.primary_key).where(condition).limit(_BATCH).with_for_update(skip_locked=True)
    statement = table.delete().where(sa.tuple_(*table.primary_key).in_(some.correlate(None)))
    total = 0
    while True:
        async with database.transaction() as connection:
            deleted = (await connection.execute(statement)).rowcount
        total += deleted
        if deleted < _BATCH:
            return total

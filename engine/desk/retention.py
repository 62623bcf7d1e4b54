"""Deletes what is older than the retention period, unless someone still waits on it or it is a lasting record."""

import time

import sqlalchemy as sa

from engine.desk.actions.action import WITHOUT_EFFECT
from engine.desk.report import DAY
from engine.desk.review import UNFINISHED
from engine.store.database import Database
from engine.store.tables.actions import actions
from engine.store.tables.chat import chat_changes, chat_posts, chat_questions, chat_threads
from engine.store.tables.conversations import conversations, replies
from engine.store.tables.queues import inbox, outbox
from engine.store.tables.reviews import feedback, kept_answers, review_events, reviews

SETTLED = (*WITHOUT_EFFECT, "done")


async def forget_older_than(database: Database, days: int) -> int:
    """Gives the number of rows deleted. Actions, recall checks, kept answers and undelivered messages all stay."""
    before = time.time() - days * DAY
    closed = sa.select(reviews.c.id).where(
        reviews.c.state.not_in(UNFINISHED),
        reviews.c.changed < before,
        reviews.c.id.not_in(sa.select(kept_answers.c.review)),
    )
    # Open work may lead back to any of a person's replies and threads, so these wait until it is over.
    waiting = sa.union(
        sa.select(reviews.c.person).where(reviews.c.state.in_(UNFINISHED)),
        sa.select(actions.c.person).where(actions.c.state.not_in(SETTLED)),
        *(sa.select(queue.c.person).where(queue.c.state == "open") for queue in (inbox, outbox)),
    )
    closed = closed.where(reviews.c.person.not_in(waiting))
    aged = [table.c.created for table in (replies, feedback, chat_threads, chat_questions, chat_posts)]
    statements = [
        review_events.delete().where(review_events.c.review.in_(closed)),
        reviews.delete().where(reviews.c.id.in_(closed)),
        chat_changes.delete().where(chat_changes.c.created < before),
        *(
            age.table.delete().where(age < before, age.table.c.person.not_in(waiting))
            for age in (*aged, conversations.c.updated)
        ),
    ]
    async with database.transaction() as connection:
        return sum([(await connection.execute(statement)).rowcount for statement in statements])

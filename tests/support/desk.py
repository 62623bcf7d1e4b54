"""Shorthand for tests of the review queue."""

import datetime

import sqlalchemy as sa

from engine.actions.actor import Actor
from engine.desk.kept_answer import Content
from engine.desk.queue import get_review, make_move, open_review
from engine.desk.review import Matter
from engine.store.tables import outbox

ASKER = Actor("asker")
SAM = Actor("sam", is_supervisor=True)
KIM = Actor("kim", is_supervisor=True)
PLACE = {"channel": "C1", "thread": "1.0"}


async def opened(database, cause="asked", key="k"):
    async with database.transaction() as connection:
        matter = Matter(typed="a question", why="a reason")
        return (await open_review(connection, key, ASKER.person, PLACE, cause, matter, tell=False))[0]


async def move(database, review, name, actor, text="", **options):
    async with database.transaction() as connection:
        return await make_move(connection, review.id, name, actor, text, **options)


async def stored(database, review):
    async with database.reading() as connection:
        return await get_review(connection, review.id)


async def queued(database, kind):
    async with database.reading() as connection:
        query = sa.select(outbox.c.payload).where(outbox.c.kind == kind).order_by(outbox.c.id)
        return list(await connection.scalars(query))


def content(question, answer, groups=("everyone",), **fields):
    fields.setdefault("review_date", datetime.date.today() + datetime.timedelta(days=30))
    return Content(question=question, answer=answer, groups=groups, **fields)

"""A process that takes one approval as far as it can, and is killed just before or after one of its commits."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager
from itertools import count

from engine.actions.actor import Actor
from engine.actions.machine import confirm, get_action, make_move
from engine.actions.runner import Runner
from engine.search.view_cache import ViewCache
from engine.store.database import Database

GROUPS = frozenset(["service", "supervisors"])


def live(db, declared, action_id, fatal_moment, environment):
    os.environ.update(environment, SHOPTALK_ENCODERS="off")
    asyncio.run(_advance(db, declared, action_id, fatal_moment))


async def _groups_of(_person):
    return GROUPS


async def _advance(db, declared, action_id, fatal_moment):
    moments = count()

    def pass_moment():
        if next(moments) == fatal_moment:
            os.kill(os.getpid(), signal.SIGKILL)

    async with Database.open(db) as database:
        transaction = database.transaction

        @asynccontextmanager
        async def mortal_transaction():
            async with transaction() as connection:
                yield connection
                pass_moment()
            pass_moment()

        database.transaction = mortal_transaction
        for state in ("proposed", "waiting"):
            async with database.transaction() as connection:
                if (await get_action(connection, action_id)).state == state == "proposed":
                    await confirm(connection, action_id, Actor("tech"), GROUPS, declared)
                elif (await get_action(connection, action_id)).state == state:
                    await make_move(connection, action_id, "approve", Actor("boss", is_supervisor=True), declared)
        await Runner(database, ViewCache(database), declared, _groups_of, "supervisors").tick()

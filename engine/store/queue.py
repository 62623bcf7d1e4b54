"""A queue in a table, shared by any number of processes through row locks and leases.

Jobs of one lane are worked one at a time, in order. Between lanes, the person with the fewest open jobs goes first,
so that a flood only delays its sender.
"""

import time
import uuid
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from engine.store.database import Connection, Database, put


class LeaseLost(Exception):
    """Another process took the job over, so this one must leave no trace of its work."""


@dataclass
class Job:
    """`attempts` counts this one, and each earlier one that failed or was cut short."""

    queue: "Queue"
    database: Database
    id: int
    key: str
    kind: str
    lane: str
    person: str
    payload: dict[str, Any]
    attempts: int
    lease: str
    created: float
    is_finished: bool = False

    @asynccontextmanager
    async def finishing(self, *, failed: bool = False) -> AsyncIterator[Connection]:
        """The transaction that ends the job: what is written in it is written exactly once."""
        async with self.database.transaction(brief=True) as connection:
            await self._let_go(connection, {"state": "failed"} if failed else {"state": "done", "payload": {}})
            yield connection
        self.is_finished = True

    async def finish(self, *, failed: bool = False) -> None:
        if not self.is_finished:
            async with self.finishing(failed=failed):
                pass

    async def postpone(self, seconds: float, *, counts: bool = True) -> None:
        """Put the job back. Its lane waits for it."""
        attempts = self.attempts if counts else self.attempts - 1
        async with self.database.transaction() as connection:
            await self._let_go(connection, {"due": time.time() + seconds, "attempts": attempts})

    async def _let_go(self, connection: Connection, values: Mapping[str, Any]) -> None:
        mine = {"job": self.id, "held_by": self.lease}
        if not (await connection.execute(self.queue.change_leased, {**mine, **values, "lease": None})).rowcount:
            raise LeaseLost


@dataclass(frozen=True)
class Backlog:
    open: int
    failed: int
    oldest_seconds: float


class Queue:
    def __init__(self, table: sa.Table) -> None:
        self.table = table
        ready = _ready(table)
        self._lock_ready = ready.with_for_update(skip_locked=True, of=table).limit(sa.bindparam("limit"))
        self._any_ready = ready.order_by(None).limit(1)
        self._lease = (
            table.update()
            .where(table.c.id.in_(sa.bindparam("jobs", expanding=True)))
            .values(attempts=table.c.attempts + 1)
            .returning(*table.c["id", "key", "kind", "lane", "person", "payload", "attempts", "lease", "created"])
        )
        self.change_leased = table.update().filter_by(id=sa.bindparam("job"), lease=sa.bindparam("held_by"))

    async def add(
        self,
        connection: Connection,
        kind: str,
        lane: str,
        payload: Mapping[str, Any],
        key: str,
        person: str,
        position: float,
    ) -> None:
        row = {"kind": kind, "lane": lane, "payload": dict(payload), "key": key, "person": person, "position": position}
        row |= {"state": "open", "attempts": 0, "due": 0, "created": time.time()}
        await put(connection, self.table, row, replace=False)

    async def has_work(self, database: Database, *, by: float) -> bool:
        async with database.glance() as connection:
            return await connection.scalar(self._any_ready, {"now": by}) is not None

    async def claim(self, database: Database, limit: int, seconds: float, held: Collection[int] = ()) -> list[Job]:
        """Lease up to `limit` jobs, each the first of its lane. `held` are still at work here, whatever their lease."""
        # Looking first keeps an idle worker out of the line for SQLite's one writer.
        if not await self.has_work(database, by=time.time()):
            return []
        async with database.transaction(brief=True) as connection:
            now = time.time()
            ready = await connection.scalars(self._lock_ready, {"now": now, "limit": limit})
            ids = [id_ for id_ in ready if id_ not in held]
            rows = await connection.execute(self._lease, {"jobs": ids, "lease": uuid.uuid4().hex, "due": now + seconds})
            return [Job(self, database, **row) for row in rows.mappings()]

    async def renew(self, database: Database, jobs: Collection[Job], seconds: float) -> None:
        table = self.table
        held = sa.and_(table.c.id.in_([job.id for job in jobs]), table.c.lease.in_({job.lease for job in jobs}))
        async with database.transaction() as connection:
            await connection.execute(table.update().where(held).values(due=time.time() + seconds))

    async def break_leases(self, database: Database) -> None:
        """For a process that knows it is alone, and need not wait for a dead one's leases to run out."""
        leased = sa.and_(self.table.c.state == "open", self.table.c.lease.is_not(None))
        async with database.transaction() as connection:
            await connection.execute(self.table.update().where(leased).values(lease=None, due=0))

    async def forget_done(self, database: Database, *, before: float) -> None:
        old = sa.and_(self.table.c.state == "done", self.table.c.created < before)
        async with database.transaction() as connection:
            await connection.execute(self.table.delete().where(old))

    async def backlog(self, connection: Connection) -> Backlog:
        table, now = self.table, time.time()
        counted = sa.select(table.c.state, sa.func.count(), sa.func.min(table.c.created)).group_by(table.c.state)
        rows = await connection.execute(counted.where(table.c.state.in_(["open", "failed"])))
        states = {"open": (0, now), "failed": (0, now)} | {state: (count, oldest) for state, count, oldest in rows}
        return Backlog(states["open"][0], states["failed"][0], round(now - states["open"][1], 1))


def _ready(table: sa.Table) -> sa.Select[int]:
    other, now = table.alias("other"), sa.bindparam("now", type_=sa.Double)
    in_the_way = sa.exists().where(
        other.c.state == "open",
        other.c.lane == table.c.lane,
        other.c.id != table.c.id,
        sa.or_(
            sa.tuple_(other.c.position, other.c.id) < sa.tuple_(table.c.position, table.c.id),
            # A message may arrive after a later one was taken up.
            sa.and_(other.c.lease.is_not(None), other.c.due > now),
        ),
    )
    loads = sa.select(other.c.person, sa.func.count().label("load")).where(other.c.state == "open")
    load = loads.group_by(other.c.person).subquery()
    return (
        sa.select(table.c.id)
        .join(load, load.c.person == table.c.person)
        .where(table.c.state == "open", table.c.due <= now, ~in_the_way)
        .order_by(load.c.load, table.c.id)
    )

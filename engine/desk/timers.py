"""Chases reviews and actions that have waited too long. Each row is its own timer, so any process may poll."""

from typing import Literal

import sqlalchemy as sa

from engine.actions.action import Action
from engine.actions.machine import awaiting_supervisor
from engine.desk.queue import unfinished
from engine.desk.report import DAY
from engine.desk.review import Review
from engine.desk.settings import DeskSettings
from engine.store.database import Database
from engine.store.outbox import enqueue
from engine.store.tables import actions, reviews

CHASE = "review_chase"
ACTION_CHASE = "action_chase"

Whom = Literal["supervisors", "owner", "asker", "backup"]

# Who hears the first and the second chase. After that, the second is repeated daily.
_LADDER: dict[str, tuple[Whom, Whom]] = {
    "open": ("supervisors", "backup"),
    "claimed": ("owner", "backup"),
    "waiting": ("asker", "owner"),
}


async def chase_overdue(database: Database, settings: DeskSettings, now: float) -> None:
    """Nobody claims an action, so it is chased like an open review."""
    async with database.reading() as connection:
        open_reviews, open_actions = await unfinished(connection), await awaiting_supervisor(connection)
    for review in open_reviews:
        unclaimed = settings.danger_minutes if review.urgent else settings.unclaimed_minutes
        if _is_due(review, unclaimed if review.state == "open" else settings.stale_minutes, now):
            await _chase(database, reviews, review, _LADDER[review.state], now)
    for action in open_actions:
        if _is_due(action, settings.unclaimed_minutes, now):
            await _chase(database, actions, action, _LADDER["open"], now)


def _is_due(waiting: Review | Action, minutes: float, now: float) -> bool:
    return waiting.changed + (DAY if waiting.chases >= 2 else 60 * minutes) <= now


async def _chase(
    database: Database, table: sa.Table, waiting: Review | Action, ladder: tuple[Whom, Whom], now: float
) -> None:
    name, kind = ("review", CHASE) if isinstance(waiting, Review) else ("action", ACTION_CHASE)
    unchanged = (table.c.id == waiting.id, table.c.chases == waiting.chases, table.c.changed == waiting.changed)
    whom = ladder[min(waiting.chases, 1)]
    payload = {name: waiting.id, "state": waiting.state, "whom": whom, "person": waiting.person}
    async with database.transaction() as connection:
        won = await connection.execute(table.update().where(*unchanged).values(chases=waiting.chases + 1, changed=now))
        if won.rowcount:
            await enqueue(connection, kind, f"{name}:{waiting.id}", payload, f"{kind}:{waiting.id}:{waiting.changed}")

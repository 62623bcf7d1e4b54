"""Chases reviews that have waited too long. A review's row is its own timer, so any process may poll."""

from typing import Literal

from engine.desk.queue import unfinished
from engine.desk.review import Review
from engine.desk.settings import DeskSettings
from engine.store.database import Database
from engine.store.outbox import enqueue
from engine.store.tables.reviews import reviews

CHASE = "review_chase"

Whom = Literal["supervisors", "owner", "asker", "backup"]

_DAY = 86_400
# Who hears the first and the second chase. After that, the second is repeated daily.
_LADDER: dict[str, tuple[Whom, Whom]] = {
    "open": ("supervisors", "backup"),
    "claimed": ("owner", "backup"),
    "waiting": ("asker", "owner"),
}


async def chase_overdue(database: Database, settings: DeskSettings, now: float) -> None:
    async with database.reading() as connection:
        overdue = [review for review in await unfinished(connection) if _due(review, settings) <= now]
    for review in overdue:
        unchanged = (reviews.c.id == review.id, reviews.c.chases == review.chases, reviews.c.changed == review.changed)
        whom = _LADDER[review.state][min(review.chases, 1)]
        payload = {"review": review.id, "state": review.state, "whom": whom, "person": review.person}
        async with database.transaction() as connection:
            won = await connection.execute(
                reviews.update().where(*unchanged).values(chases=review.chases + 1, changed=now)
            )
            if won.rowcount:
                await enqueue(
                    connection, CHASE, f"review:{review.id}", payload, f"{CHASE}:{review.id}:{review.changed}"
                )


def _due(review: Review, settings: DeskSettings) -> float:
    if review.chases >= 2:
        return review.changed + _DAY
    unclaimed = settings.danger_minutes if review.urgent else settings.unclaimed_minutes
    return review.changed + 60 * (unclaimed if review.state == "open" else settings.stale_minutes)

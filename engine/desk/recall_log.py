"""The record of every recall check."""

import datetime
import time

import sqlalchemy as sa

from engine.answer.reply import Reply
from engine.documents.access import Groups
from engine.store.database import Connection, insert
from engine.store.tables.recall_checks import recall_checks

COLUMNS = ("checked", "person", "product", "part", "serial", "result", "notices", "later_result", "reply")


async def record_checks(connection: Connection, reply: Reply, person: str, groups: Groups) -> None:
    common = {"reply": reply.id, "person": person, "groups": sorted(groups), "created": time.time()}
    rows = [
        {**common, **verdict.model_dump(), "position": position, "told_person": "", "told_supervisors": ""}
        | {"context": verdict.context | {"asked": reply.question}}
        for position, verdict in enumerate(reply.verdicts)
    ]
    if rows:
        await connection.execute(insert(connection, recall_checks).on_conflict_do_nothing(), rows)


async def check_rows(connection: Connection) -> list[tuple[str, ...]]:
    """Every check, oldest first, under COLUMNS."""
    rows = await connection.execute(sa.select(recall_checks).order_by("created", "reply", "position"))
    return [
        (
            datetime.datetime.fromtimestamp(row.created, datetime.UTC).isoformat(timespec="seconds"),
            row.person,
            row.context.get("product", ""),
            row.part,
            row.serial,
            row.result,
            " ".join(row.context.get("notices", [])),
            row.told_supervisors,
            row.reply,
        )
        for row in rows
    ]
